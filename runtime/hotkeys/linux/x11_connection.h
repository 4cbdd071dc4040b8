/*
 * As much of the X11 protocol as hotkeys need, in this processor's byte order. Xlib ends the
 * process when a connection is lost, and libxcb reads the environment and cannot be interrupted
 * while it connects. Here a failure only makes this and all later calls return false.
 */
#pragma once

#include "runtime/hotkeys/linux/x11_display.h"

/* A reply or an event. What does not fit is skipped, and what was not sent is zero. */
union x11_message {
    uint8_t bytes[256];
    uint16_t halves[128];
    uint32_t words[64];
};

struct x11_connection {
    int socket;
    void (*on_event)(const union x11_message *event); /* also while a reply is awaited */
    uint32_t root;
    uint32_t id_base; /* of this client's resources */
    uint16_t sequence;
};

/* With `socket` and `on_event` set. False if the server refuses. */
bool x11_set_up(struct x11_connection *connection, const struct x11_display *display);

struct x11_request {
    uint8_t opcode, detail;
    const void *body;
    size_t size; /* a multiple of 4 */
};

/* For a request that has no reply. */
bool x11_send(struct x11_connection *connection, struct x11_request request);

/* Also false if the server answers with an error, as for a window that has just gone. */
bool x11_ask(struct x11_connection *connection, struct x11_request request,
             union x11_message *reply);

/* Sleeps until a message comes. */
bool x11_wait(struct x11_connection *connection);

struct x11_extension {
    uint8_t opcode; /* 0 if the server lacks it */
    uint8_t first_event;
};

struct x11_extension x11_find_extension(struct x11_connection *connection, const char *name);
