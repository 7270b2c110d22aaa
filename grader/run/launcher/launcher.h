/* What the launcher and its sandbox share. */
#define _GNU_SOURCE
#include <sys/types.h>

struct options {
    int sandbox, terminal, own_tmp, processes, user;
    long long cpu_seconds, file_bytes, data_bytes;
    const char *folder;
    char *name, **readable, **listable, **writable, **command;
    char **workspace; /* Its folders, if there is one. The first is for temporary files. */
};

enum answer { ANSWERED, TOO_MANY, NO_ONE_LEFT };

void fail(const char *what);

/* confine.c */
void confine_launcher(const struct options *o);
void confine(const struct options *o, int to_parent);
int receive_listener(const struct options *o, int from_child);

/* own_tmp.c */
void mount_own_tmp(const struct options *o);
int is_in_own_tmp(int file);

/* requests.c */
enum answer answer_request(const struct options *o, int listener, pid_t command);

/* family.c */
pid_t process_of(pid_t task);
int is_descendant(pid_t task);
int is_descendants_group(pid_t group);
int count_tasks(pid_t group);
int kill_descendants(void);
