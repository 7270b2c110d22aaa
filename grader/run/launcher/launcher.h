/* What the launcher and its sandbox share. */
#define _GNU_SOURCE
#include <sys/types.h>

struct options {
    int sandbox, terminal, processes, user;
    long long cpu_seconds, file_bytes, data_bytes;
    const char *folder;
    char *name, **readable, **listable, **writable, **command;
};

enum answer { ANSWERED, TOO_MANY, NO_ONE_LEFT };

void fail(const char *what);
void confine(const struct options *o, int to_parent);
int receive_listener(int from_child);
enum answer answer_request(int listener, pid_t group, int processes);
