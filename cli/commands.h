/* The commands of drawprof. Each gets its own name as argv[0] and returns the exit status. */
#pragma once

int command_run(int argc, char **argv);
int command_report(int argc, char **argv);
int command_export(int argc, char **argv);
int command_top(int argc, char **argv);
int command_diff(int argc, char **argv);
int command_control(int argc, char **argv);
int command_doctor(int argc, char **argv);
int command_counters(int argc, char **argv);
int command_install(int argc, char **argv);
int command_uninstall(int argc, char **argv);
