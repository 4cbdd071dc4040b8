/*
 * libdebuginfod is loaded when it is first needed, as libdw does it: it brings curl and thirty
 * other libraries, and most runs need none of them.
 */
#include "cli/captures/debug_download.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "cli/ui/format.h"
#include "cli/ui/messages.h"
#include "cli/ui/progress.h"
#include "common/util/string_set.h"

#define LIBRARY "libdebuginfod.so.1"

typedef struct debuginfod_client client;
typedef int progress_callback(client *, long done, long total);

static struct {
    client *(*begin)(void);
    void (*set_progressfn)(client *, progress_callback *);
    int (*find_debuginfo)(client *, const char *id, int id_size, char **path);
    int (*find_source)(client *, const char *id, int id_size, const char *source, char **path);
    client *client;
    bool has_given_up;
    struct string_set asked; /* build ids, so that a second pass over a capture asks for none */
} server;

static struct {
    const char *what, *name;
    struct progress progress;
    bool has_begun;
} download;

static int show_progress(client *asker, long done, long total)
{
    (void)asker;
    /* Before the first byte these count other things, such as the seconds of waiting. */
    if (!download.has_begun && done > 0 && total > 0) {
        progress_finish(&download.progress);
        tell("downloading %s %s (%s)", download.what, download.name,
             format_bytes((double)total).text);
        progress_init(&download.progress, "downloading", (uint64_t)total);
        download.has_begun = true;
    }
    progress_update(&download.progress, download.has_begun ? (uint64_t)done : 0);
    return 0;
}

static bool open_client(void)
{
    void *library = dlopen(LIBRARY, RTLD_NOW);
    if (!library) {
        tell("DEBUGINFOD_URLS is set, but its library cannot be loaded: %s", dlerror());
        return false;
    }
    server.begin = dlsym(library, "debuginfod_begin");
    server.set_progressfn = dlsym(library, "debuginfod_set_progressfn");
    server.find_debuginfo = dlsym(library, "debuginfod_find_debuginfo");
    server.find_source = dlsym(library, "debuginfod_find_source");
    if (server.begin && server.set_progressfn && server.find_debuginfo && server.find_source)
        server.client = server.begin();
    if (server.client)
        server.set_progressfn(server.client, show_progress);
    else
        tell("DEBUGINFOD_URLS is set, but " LIBRARY " does not start");
    return server.client;
}

/* A server that does not answer would make each module wait for it in turn. */
static void handle_failure(int error)
{
    if (error == EFBIG)
        tell("%s %s is larger than DEBUGINFOD_MAXSIZE", download.what, download.name);
    if (error == ENOENT && download.has_begun)
        tell("the download of %s %s broke off", download.what, download.name);
    if (error == ENOENT || error == EFBIG)
        return;
    tell("debuginfod failed on %s %s (%s), and is not asked again; see DEBUGINFOD_URLS",
         download.what, download.name, strerror(error));
    server.has_given_up = true;
}

bool debug_download(const char *name, const char *build_id, const char *source, char path[PATH_MAX])
{
    if (!source && string_set_find(&server.asked, build_id))
        return false;
    if (!server.client && !server.has_given_up)
        server.has_given_up = !open_client();
    if (server.has_given_up || (source && source[0] != '/'))
        return false;

    download.what = source ? "the source file" : "the debug file of";
    download.name = source ? source : name;
    download.has_begun = false;
    progress_init(&download.progress, "asking debuginfod", 1);
    char *copy = NULL;
    int fd = source ? server.find_source(server.client, build_id, 0, source, &copy)
                    : server.find_debuginfo(server.client, build_id, 0, &copy);
    progress_finish(&download.progress);
    if (fd < 0) {
        if (!source)
            string_set_add(&server.asked, build_id);
        handle_failure(-fd);
        return false;
    }
    snprintf(path, PATH_MAX, "%s", copy);
    free(copy);
    close(fd);
    return true;
}
