/*
 * A plug-in that is opened with RTLD_DEEPBIND finds libGL and libc before the preloaded shim. Its
 * imports are led to the wrappers when the program first looks something up in it. A hook on
 * dlopen would come too early for that, or else change whose search path is used.
 */
#pragma once

/* For any handle that dlsym is given. It does nothing until the process has been set up. */
void plugins_rebind(void *handle);
