/* How the reading of a capture went. */
#pragma once

enum capture_status {
    CAPTURE_OK,
    CAPTURE_NO_MORE,    /* for now: a later call sees what has been appended since */
    CAPTURE_UNREADABLE, /* errno says why */
    CAPTURE_UNSPOOLED,  /* from a pipe; errno says why */
    CAPTURE_EMPTY,
    CAPTURE_FOREIGN,
    CAPTURE_NEWER,
    CAPTURE_DAMAGED,
    CAPTURE_JOINED, /* a second capture begins here */
    CAPTURE_GZIP,
    CAPTURE_ZSTD,
    CAPTURE_XZ,
    CAPTURE_BZIP2,
    CAPTURE_ZIP,
    CAPTURE_7_ZIP,
};
