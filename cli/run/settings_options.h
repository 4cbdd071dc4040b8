/* The options of `run`, which are the settings. */
#pragma once

#include "common/settings/settings_load.h"
#include "common/util/array.h"

/*
 * The program that `run` starts may be a launcher. The library reads the settings file again in
 * each process, under that one's name, so nothing from the file is exported, and `run` is ready for
 * what any section asks for.
 */
struct run_settings {
    struct settings settings; /* of the program that was named */
    struct setting_origins origins;
    char problems[16384];  /* a line for each mistake in the file */
    enum api_setting api;  /* all that any process may profile */
    unsigned api_off_line; /* of the file, if a process may be left alone by it; or 0 */
    ARRAY(char *) outs;    /* from the file, unless an option or a variable overrides them */
};

/*
 * Exports the options for the program, and reads the settings. Returns the program's own
 * arguments, or NULL after printing the help.
 */
char **settings_options_read(int argc, char **argv, struct run_settings *run);
