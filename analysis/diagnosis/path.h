/* What some frames were waiting for, as a sum of parts. docs/report.md describes the walk. */
#pragma once

#include "analysis/model/model.h"

/* Shares of a frame. */
#define PATH_SATURATED 0.88
#define PATH_NOTABLE 0.2
#define PATH_SPARE 0.03

enum path_kind {
    PATH_APP, /* these three are a thread's work */
    PATH_DRIVER,
    PATH_PREEMPTED,
    PATH_GPU,
    PATH_DISPLAY, /* the walk gives neither of these two: see pacing.h */
    PATH_LIMITER,
    PATH_BLOCKED, /* asleep, or on a file */
    PATH_UNKNOWN,
    PATH_KIND_COUNT,
};

/* The strings are the model's. */
struct path_part {
    enum path_kind kind;
    enum stage stage;    /* of the work, or of the call that waited */
    enum wait_kind wait; /* outside the API */
    uint32_t tid;        /* that worked or waited */
    const char *thread;  /* its name, which may be shared */
    const char *rival;   /* another thread that it may as well have been, or waited for; or NULL */
    bool calls_api;
    bool spins;       /* it ran, but in a present, or to read the clock */
    bool is_inferred; /* the way to it rests on timing or load alone */
    double ms;
};

/* A wait on the path that another thread ended. Its time is in the parts of that one. */
struct path_handover {
    uint32_t tid; /* that waited */
    enum wait_kind wait;
    uint32_t waker_tid;
    const char *waker; /* NULL if there is no such wait */
    double ms;
    bool is_inferred;
    const char *thread; /* the name of the one that waited */
    bool waker_is_unsampled;
};

/* Where a path lay for a while. */
struct path_stretch {
    uint64_t start_ns, end_ns;
    uint32_t tid; /* 0 on the GPU */
    bool is_gpu;
    bool waits; /* for nothing that the walk could follow, as in a limiter */
};

typedef ARRAY(struct path_stretch) path_route;

/* All zero is empty. */
struct path {
    ARRAY(struct path_part) parts;
    double ms;         /* of them all */
    double busiest_ms; /* the work, on the path or not, of the busiest thread that frames need */
};

/* Parts that differ only in time, rival and inference become one. */
void path_add(struct path *path, struct path_part part);
void path_add_all(struct path *path, const struct path *other, double weight);
void path_finish(struct path *path);

/* Of the part that `like` would become one with, or 0. */
double path_part_ms(const struct path *path, const struct path_part *like);

double path_kind_ms(const struct path *path, enum path_kind kind);

bool path_has_thread(const struct path *path, uint32_t tid);

/* The longest of a kind, or NULL. */
const struct path_part *path_longest(const struct path *path, enum path_kind kind);

/*
 * One part for each kind of wait, and for each thread's program, driver and wait for a core,
 * longest first. Each is otherwise like the longest that went into it. The caller finishes it.
 */
struct path path_summarise(const struct path *path);

static inline bool path_kind_is_work(enum path_kind kind)
{
    return kind <= PATH_PREEMPTED;
}
