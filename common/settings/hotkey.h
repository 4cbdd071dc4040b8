/* A key with modifiers, as the user writes it: Ctrl+Shift+End. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum hotkey_modifier {
    HOTKEY_SHIFT = 1,
    HOTKEY_CTRL = 2,
    HOTKEY_ALT = 4,
    HOTKEY_SUPER = 8,
};

struct hotkey {
    unsigned modifiers;
    uint32_t symbol; /* numbered as X11's keysyms are, with letters in lower case; 0 for none */
};

#define HOTKEY_SYNTAX                                                                             \
    "off, or any of Ctrl+, Shift+, Alt+ and Super+ before a letter, a digit, F1 to F24, Insert, " \
    "Delete, Home, End, PageUp, PageDown, Pause, ScrollLock, Print, Menu, Backspace, Tab or Space"

/* The symbol is 0 if the text names no key. */
struct hotkey hotkey_parse(const char *text);
