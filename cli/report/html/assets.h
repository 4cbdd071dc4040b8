/* The page's source files, embedded by embed.cmake. */
#pragma once

extern const char html_page[], html_style[], html_script[];
