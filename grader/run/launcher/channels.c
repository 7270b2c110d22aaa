/* Gives a workspace's processes sockets and terminals that lead only to each other, as Python's
 * multiprocessing and pexpect need. Landlock cannot tell theirs from the machine's other ones.
 */
#include "sandbox.h"

#ifdef HAS_SANDBOX

#include <sys/socket.h>
#include <sys/un.h>

enum { AT_WANTED_NUMBER = 1, MAX_TERMINALS = 32 };

/* Returns the flags of a descriptor of the caller's, or -1. */
static int callers_flags(const struct request *r, int fd)
{
    char path[64];
    int flags = -1;
    snprintf(path, sizeof path, "/proc/%d/fdinfo/%d", r->call.pid, fd);
    FILE *info = fopen(path, "r");
    if (info) {
        fscanf(info, "pos: %*d flags: %o", &flags);
        fclose(info);
    }
    return flags;
}

/* The launcher's own Landlock rules keep the new file inside the workspace. */
static long bind_as_caller(const struct request *r, int socket, const struct sockaddr_un *address)
{
    char folder[40];
    snprintf(folder, sizeof folder, "/proc/%d/cwd", r->call.pid);
    return chdir(folder) || bind(socket, (void *)address, sizeof *address) ? -errno : 0;
}

static long connect_inside(const struct request *r, int socket, const char *path)
{
    struct sockaddr_un checked = {AF_UNIX, ""};
    int file = find_path(r, AT_FDCWD, path, 0);
    if (file < 0)
        return file;
    long result = -EPERM;
    strcpy(checked.sun_path, path_to(file));
    if (name_in_workspace(r, file))
        result = connect(socket, (void *)&checked, sizeof checked) ? -errno : 0;
    close(file);
    return result;
}

/* Binds or connects a socket of our own, which never blocks, and puts it in place of the caller's. */
long answer_socket_call(const struct request *r)
{
    const __u64 *a = r->call.data.args;
    struct sockaddr_un address = {0};
    socklen_t size = a[2];
    int flags = callers_flags(r, a[0]);
    /* An address with no path is an abstract one, which the whole machine shares. */
    if (flags < 0 || size > sizeof address || copy_in(r, a[1], &address, size) != size ||
        address.sun_family != AF_UNIX || !*address.sun_path || address.sun_path[sizeof address.sun_path - 1])
        return -EPERM;
    int ours = socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0);
    if (ours < 0)
        return -errno;
    long result = r->call.data.nr == SYS_bind ? bind_as_caller(r, ours, &address)
                                              : connect_inside(r, ours, address.sun_path);
    struct added_fd added = {r->call.id, AT_WANTED_NUMBER, ours, a[0], flags & O_CLOEXEC};
    if (!result && (fcntl(ours, F_SETFL, flags & O_NONBLOCK) || ioctl(r->listener, ADD_FD, &added) < 0))
        result = -errno;
    close(ours);
    return result;
}

/* The terminals made for the command. A handle goes dead with its terminal, whoever gets the name. */
static struct terminal { char name[32]; int handle; } terminals[MAX_TERMINALS];

static struct terminal *unused_terminal(void)
{
    for (struct terminal *one = terminals; one < terminals + MAX_TERMINALS; one++) {
        struct stat status;
        if (*one->name && fstat(one->handle, &status) == 0 && status.st_nlink == 0) {
            close(one->handle);
            *one->name = 0;
        }
    }
    for (struct terminal *one = terminals; one < terminals + MAX_TERMINALS; one++)
        if (!*one->name)
            return one;
    return NULL;
}

long open_terminal(const struct request *r, const char *path, int flags)
{
    int ours = (flags & (O_ACCMODE | O_NONBLOCK)) | O_NOCTTY;
    if (strcmp(path, "/dev/ptmx")) {
        for (struct terminal *one = terminals; one < terminals + MAX_TERMINALS; one++)
            if (!strcmp(one->name, path))
                return hand_over(r, open(path_to(one->handle), ours), flags);
        return KERNEL_DECIDES;
    }
    struct terminal *made = unused_terminal();
    if (!made)
        return -ENOSPC;
    int master = open(path, ours);
    if (master < 0 || ptsname_r(master, made->name, sizeof made->name) ||
        (made->handle = open(made->name, O_PATH)) < 0)
        *made->name = 0;
    return hand_over(r, master, flags);
}

#endif
