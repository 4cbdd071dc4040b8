/* A current GL context with a small surface that is not on the screen. There is one at a time. */
#pragma once

#include <stdbool.h>

typedef void *look_up_function(const char *name);

struct gl_route {
    look_up_function *look_up;
    void (*swap)(void);
    void (*close)(void);
    bool is_es;
};

/* False if this system has no route of that name. Gives up if it does not work. */
bool gl_route_open(struct gl_route *route, const char *name);
