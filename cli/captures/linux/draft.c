#include "cli/captures/draft.h"

#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/util/macros.h"

static const char *draft_path;

static void remove_and_end(int number)
{
    unlink(draft_path);
    raise(number);
}

void draft_remove_on_signal(const char *path)
{
    static const int numbers[] = {SIGHUP, SIGINT, SIGQUIT, SIGPIPE, SIGTERM, SIGXFSZ};
    struct sigaction action = {.sa_handler = remove_and_end, .sa_flags = (int)SA_RESETHAND}, old;
    draft_path = path;
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        if (sigaction(numbers[i], NULL, &old) == 0 && old.sa_handler == SIG_DFL)
            sigaction(numbers[i], &action, NULL);
    }
}

void draft_take_permissions(const char *path, const char *model)
{
    struct stat status;
    if (stat(model, &status) != 0) {
        mode_t mask = umask(0);
        umask(mask);
        status.st_mode = 0666 & ~mask;
    } else if (chown(path, status.st_uid, status.st_gid) != 0 &&
               chown(path, (uid_t)-1, status.st_gid) != 0) {
        status.st_mode &= ~(mode_t)S_IRWXG; /* they were meant for another group */
    }
    chmod(path, status.st_mode & 0777);
}
