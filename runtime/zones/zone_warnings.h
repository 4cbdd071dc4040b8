/*
 * Warnings about the use of drawprof.h, each given once. Raising one takes no lock, because it may
 * happen in an exit that was called from a signal handler. `name` is copied, and may be NULL.
 */
#pragma once

/* `what` is a literal that continues "The zone NAME". */
void zone_warn_unbalanced(const char *name, const char *what);

void zone_warn_too_deep(const char *name);
void zone_warn_too_many(const char *name);

/* Ticker only: puts the raised ones into the capture. */
void zone_warnings_send(void);
