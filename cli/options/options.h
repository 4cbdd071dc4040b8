/* The one option parser. A command lists its options in a table, which also gives its help. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "analysis/outline/moment.h"
#include "common/stacks/stage_rules.h"

/* What the value must be, and the type of its destination. */
enum option_kind {
    OPTION_FLAG,        /* no value: bool */
    OPTION_TEXT,        /* const char * */
    OPTION_READABLE,    /* const char *, the path of something that can be read */
    OPTION_COUNT,       /* uint64_t */
    OPTION_MOMENT,      /* struct moment */
    OPTION_PERCENT,     /* double */
    OPTION_STAGE_RULES, /* const struct stage_rules * */
};

struct option_row {
    const char *name;
    const char *value_name; /* NULL for a flag */
    const char *help;
    enum option_kind kind;
    void *destination;
    bool *given;          /* optional: set if the option is there */
    char letter;          /* optional */
    const char *variable; /* optional: the help names it as another way to give the option */
};

/* The rows that several commands share. Each takes its destination. */
// clang-format off
#define ALL_OPTION(flag) {"all", NULL, "leave no row out", OPTION_FLAG, flag}
#define JSON_OPTION(flag) {"json", NULL, "print JSON, for scripts", OPTION_FLAG, flag}
#define FROM_OPTION(moment) {"from", "T", \
    "begin at T: 83, 1:23, -30 (before the end) or mark:TEXT", OPTION_MOMENT, moment}
#define TO_OPTION(moment) {"to", "T", "end at T", OPTION_MOMENT, moment}
#define STAGES_OPTION(rules) {"stages", "RULES", \
    "split `app` by these stage rules: a file or a preset", OPTION_STAGE_RULES, rules}
#define DEBUG_DIR_OPTION(path) {"debug-dir", "DIR", \
    "look here for the debug files of stripped code", OPTION_READABLE, path}
// clang-format on

/* Every command has -h and --help besides its rows. */
struct command_syntax {
    const char *usage; /* the help before the rows */
    const struct option_row *rows;
    size_t row_count;
    const char *epilogue;  /* optional: the help after them */
    bool stops_at_operand; /* what follows is another program's */
    bool reads_past_help;  /* so a bad option after --help is still an error */
};

/*
 * Fills the destinations, or ends in a usage_error. Returns the operands, which end in NULL, or
 * NULL if the user asks for help. argv[0] is the command's name.
 */
char **options_parse(const struct command_syntax *syntax, int argc, char **argv);

/* Returns the command's exit status. */
int options_print_help(const struct command_syntax *syntax);

/* These end in a usage_error. The first returns the one operand that is allowed, or NULL. */
const char *optional_operand(const char *command, char **operands);

/* Any is a usage error. */
void refuse_operands(const char *command, char **operands);
void check_range(const char *command, struct moment from, struct moment to);

/* As --stages does. The rules live until the next call. */
const struct stage_rules *load_stage_rules(const char *command, const char *source);
