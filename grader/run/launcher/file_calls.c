/* Makes those file calls for a command in a workspace that Landlock cannot confine to it:
 *
 *   - changing the mode, owner, times or length of a file in the workspace;
 *   - reading /proc/PID of its own processes, which do not exist when the rules are made;
 *   - the files that the C library puts in /tmp and /dev/shm, whatever TMPDIR says.
 *
 * A path is copied once, the file is opened, and that very file is checked and used. So changing the
 * path or a link meanwhile gains nothing. KERNEL_DECIDES is given only where Landlock then does.
 */
#include "sandbox.h"

#ifdef HAS_SANDBOX

#include <limits.h>

enum { PROC_PATH_BYTES = PATH_MAX + 64 };

static long result_of(long returned) { return returned < 0 ? -errno : returned; }

long copy_in(const struct request *r, uint64_t address, void *copy, size_t size)
{
    int memory = open_memory(r, O_RDONLY);
    if (memory < 0)
        return -1;
    long count = pread(memory, copy, size, address);
    close(memory);
    return count;
}

static int copy_path(const struct request *r, uint64_t address, char path[PATH_MAX])
{
    long count = copy_in(r, address, path, PATH_MAX);
    return count > 0 && memchr(path, 0, count);
}

/* Returns the rest of a path that is this folder or lies in it, and otherwise NULL. */
static const char *below(const char *path, const char *folder)
{
    size_t length = strlen(folder);
    if (strncmp(path, folder, length))
        return NULL;
    return path[length] == '/' ? path + length + 1 : path[length] ? NULL : "";
}

/* Returns the path that means to us what this one means to the caller. */
static const char *as_callers(const struct request *r, const char *path)
{
    static char changed[PROC_PATH_BYTES];
    const char *rest;
    if ((rest = below(path, "/proc/self")))
        snprintf(changed, sizeof changed, "/proc/%d/%s", process_of(r->call.pid), rest);
    else if ((rest = below(path, "/proc/thread-self")))
        snprintf(changed, sizeof changed, "/proc/%d/%s", r->call.pid, rest);
    else if ((rest = below(path, "/dev/fd")))
        snprintf(changed, sizeof changed, "/proc/%d/fd/%s", r->call.pid, rest);
    return rest ? changed : path;
}

/* Returns a path that leads to an open file, and no further if that is a link. */
const char *path_to(int file)
{
    static char path[40];
    snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    return path;
}

/* Returns where an open file really lies; empty if that is not known. */
static const char *place_of(int file)
{
    static char place[PATH_MAX];
    long length = readlink(path_to(file), place, sizeof place - 1);
    place[length < 0 ? 0 : length] = 0;
    return place;
}

/* Changing a file */

/* Opens what the caller's path names, with O_PATH. An empty one names `folder` itself. */
int find_path(const struct request *r, int folder, const char *path, int flags)
{
    char start[64];
    if (folder == AT_FDCWD || *path == '/')
        snprintf(start, sizeof start, "/proc/%d/cwd", r->call.pid);
    else
        snprintf(start, sizeof start, "/proc/%d/fd/%d", r->call.pid, folder);
    int base = open(start, O_PATH);
    if (base < 0 || !*path)
        return base < 0 ? -EBADF : base;
    int last_link = flags & AT_SYMLINK_NOFOLLOW ? O_NOFOLLOW : 0;
    int file = result_of(openat(base, as_callers(r, path), O_PATH | last_link));
    close(base);
    return file;
}

/* The same, for a path in the caller's memory, or none. */
static int find(const struct request *r, int folder, uint64_t address, int flags)
{
    char path[PATH_MAX] = "";
    if (address && !copy_path(r, address, path))
        return -EPERM;
    if (address && !*path && !(flags & AT_EMPTY_PATH))
        return -ENOENT;
    return find_path(r, folder, path, flags);
}

/* Returns the file's name within a folder of the workspace. If there is none, it is not ours. */
const char *name_in_workspace(const struct request *r, int file)
{
    const char *place = place_of(file), *name = NULL;
    for (char **folder = r->options->workspace; *folder && !name; folder++)
        name = below(place, *folder);
    return !name && is_in_own_tmp(file) ? below(place, "/tmp") : name;
}

enum change { MODE, OWNER, TIMES, LENGTH };

/* `values` are the call's arguments after those that name the file. */
static long change(const struct request *r, enum change what, int file, const __u64 *values)
{
    if (file < 0)
        return file;
    struct timespec times[2];
    const char *name = name_in_workspace(r, file), *path = path_to(file);
    long result = -EPERM;
    if (name && what == MODE) /* The next command must still be able to start in the workspace. */
        result = result_of(chmod(path, (values[0] & 01777) | (*name ? 0 : S_IRWXU)));
    else if (name && what == OWNER)
        result = result_of(chown(path, values[0], values[1]));
    else if (name && what == LENGTH)
        result = result_of(truncate(path, values[0]));
    else if (name && (!values[0] || copy_in(r, values[0], times, sizeof times) == sizeof times))
        result = result_of(utimensat(AT_FDCWD, path, values[0] ? times : NULL, 0));
    close(file);
    return result;
}

/* Opening a file */

/* Gives the caller a copy of an open file, and returns its number there. */
long hand_over(const struct request *r, int file, int flags)
{
    if (file < 0)
        return -errno;
    struct added_fd added = {.id = r->call.id, .source = file, .fd_flags = flags & O_CLOEXEC};
    long result = result_of(ioctl(r->listener, ADD_FD, &added));
    close(file);
    return result;
}

static long open_in_proc(const struct request *r, const char *path, int flags)
{
    struct stat kind;
    int pid, file = open(as_callers(r, path), O_PATH);
    long result = KERNEL_DECIDES;
    if (file < 0)
        return result;
    if (sscanf(place_of(file), "/proc/%d/", &pid) == 1 && is_descendant(pid) &&
        fstat(file, &kind) == 0 && S_ISREG(kind.st_mode))
        result = hand_over(r, open(path_to(file), O_RDONLY), flags);
    close(file);
    return result;
}

static int temporary_folder(const struct request *r)
{
    static int folder = -1;
    if (folder < 0)
        folder = open(*r->options->workspace, O_PATH | O_DIRECTORY | O_NOFOLLOW);
    return folder;
}

/* Returns the name of what lies right in /tmp or /dev/shm, and otherwise NULL. */
static const char *shared_name(const char *path)
{
    const char *name = below(path, "/tmp") ?: below(path, "/dev/shm");
    return name && name[strspn(name, ".")] && !strchr(name, '/') ? name : NULL;
}

static int is_temporary_file(const struct request *r, const char *name)
{
    struct stat kind;
    return name && fstatat(temporary_folder(r), name, &kind, AT_SYMLINK_NOFOLLOW) == 0 &&
           S_ISREG(kind.st_mode);
}

/* Leaves the name of a file in /tmp that the kernel is about to refuse, for workspace.py to read. */
static void note_refusal(const struct request *r, const char *path)
{
    for (char **folder = r->options->workspace; *folder; folder++)
        if (below(path, *folder))
            return;
    int note = openat(temporary_folder(r), ".refused", O_WRONLY | O_CREAT | O_EXCL, 0644);
    if (note >= 0) {
        dprintf(note, "%s", path);
        close(note);
    }
}

static long open_file(const struct request *r, uint64_t address, int flags, int mode)
{
    char path[PATH_MAX];
    if (!copy_path(r, address, path))
        return KERNEL_DECIDES;
    if (below(path, "/proc") && (flags & O_ACCMODE) == O_RDONLY)
        return open_in_proc(r, path, flags);
    if (below(path, "/dev/ptmx") || below(path, "/dev/pts"))
        return open_terminal(r, path, flags);
    if (r->options->own_tmp && below(path, "/tmp"))
        return KERNEL_DECIDES;
    /* A script's own `> /tmp/out` stays refused, since `test -s` would not find the file. */
    const char *name = shared_name(path);
    if (!name || !(flags & O_EXCL || below(path, "/dev/shm") || is_temporary_file(r, name))) {
        if ((flags & (O_CREAT | O_EXCL)) == O_CREAT && below(path, "/tmp"))
            note_refusal(r, path);
        return KERNEL_DECIDES;
    }
    /* Neither a link nor a FIFO that has taken the name may lead us off or hold us up. */
    int safely = flags | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY;
    int file = openat(temporary_folder(r), name, safely, mode & 0777);
    if (file >= 0)
        fcntl(file, F_SETFL, flags);
    return hand_over(r, file, flags);
}

static long remove_file(const struct request *r, uint64_t address)
{
    char path[PATH_MAX];
    if (!copy_path(r, address, path) || !is_temporary_file(r, shared_name(path)))
        return KERNEL_DECIDES;
    return result_of(unlinkat(temporary_folder(r), shared_name(path), 0));
}

/* This is how a named semaphore is made. */
static long link_file(const struct request *r, uint64_t old_address, uint64_t new_address)
{
    char old[PATH_MAX], new[PATH_MAX];
    if (!copy_path(r, old_address, old) || !is_temporary_file(r, shared_name(old)) ||
        !copy_path(r, new_address, new) || !shared_name(new))
        return KERNEL_DECIDES;
    int folder = temporary_folder(r);
    return result_of(linkat(folder, shared_name(old), folder, shared_name(new), 0));
}

long answer_file_call(const struct request *r)
{
    const __u64 *a = r->call.data.args;
    switch (r->call.data.nr) {
    case SYS_openat: return open_file(r, a[1], a[2], a[3]);
    case SYS_unlinkat: return a[2] ? KERNEL_DECIDES : remove_file(r, a[1]);
    case SYS_linkat: return link_file(r, a[1], a[3]);
    case SYS_fchmod: return change(r, MODE, find(r, a[0], 0, 0), a + 1);
    case SYS_fchmodat: return change(r, MODE, find(r, a[0], a[1], 0), a + 2);
    case SYS_fchown: return change(r, OWNER, find(r, a[0], 0, 0), a + 1);
    case SYS_fchownat: return change(r, OWNER, find(r, a[0], a[1], a[4]), a + 2);
    case SYS_utimensat: return change(r, TIMES, find(r, a[0], a[1], a[3]), a + 2);
    case SYS_truncate: return change(r, LENGTH, find(r, AT_FDCWD, a[0], 0), a + 1);
#ifdef __x86_64__
    case SYS_open: return open_file(r, a[0], a[1], a[2]);
    case SYS_unlink: return remove_file(r, a[0]);
    case SYS_link: return link_file(r, a[0], a[1]);
    case SYS_chmod: return change(r, MODE, find(r, AT_FDCWD, a[0], 0), a + 1);
    case SYS_chown: return change(r, OWNER, find(r, AT_FDCWD, a[0], 0), a + 1);
    case SYS_lchown: return change(r, OWNER, find(r, AT_FDCWD, a[0], AT_SYMLINK_NOFOLLOW), a + 1);
#endif
    default: return -EPERM;
    }
}

#endif
