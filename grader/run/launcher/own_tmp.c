/* Gives a workspace a /tmp of its own, in a mount namespace: its folder for temporary files.
 *
 * The workspace itself, and some of what it may read, may lie in the real /tmp. So each folder there
 * that leads to such a path is covered by a frame, which holds those paths and nothing else.
 * Landlock's right to write in /tmp reaches all that is mounted below it. Hence the frames, and all
 * but the workspace's own folders in them, are mounted read-only.
 */
#include "sandbox.h"

#ifdef HAS_SANDBOX

#include <limits.h>
#include <sched.h>
#include <sys/mount.h>

/* Spelt out because distributions' headers are older than their kernels. */
enum { SET_MOUNT_ATTRIBUTES = 442, READ_ONLY = 1, WITH_ALL_BELOW = 0x8000 };

static const char TMP[] = "/tmp/";

static int is_in_tmp(const char *path) { return !strncmp(path, TMP, strlen(TMP)); }

static void write_setting(const char *path, const char *text)
{
    int file = open(path, O_WRONLY);
    if (file < 0 || write(file, text, strlen(text)) < 0)
        fail(path);
    close(file);
}

static void enter_namespaces(void)
{
    char user[40], group[40];
    snprintf(user, sizeof user, "%u %u 1", geteuid(), geteuid());
    snprintf(group, sizeof group, "%u %u 1", getegid(), getegid());
    if (unshare(CLONE_NEWUSER | CLONE_NEWNS))
        fail("unshare");
    write_setting("/proc/self/setgroups", "deny");
    write_setting("/proc/self/uid_map", user);
    write_setting("/proc/self/gid_map", group);
    if (mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL))
        fail("mount");
}

/* Returns the number of the mount that an open file lies on, or -1. */
static int mount_of(int file)
{
    char path[40];
    int number = -1;
    snprintf(path, sizeof path, "/proc/self/fdinfo/%d", file);
    FILE *info = fopen(path, "r");
    if (info) {
        fscanf(info, "pos: %*d flags: %*o mnt_id: %d", &number);
        fclose(info);
    }
    return number;
}

static int own_mount = -1;

int is_in_own_tmp(int file) { return own_mount >= 0 && mount_of(file) == own_mount; }

/* Returns the folder right in /tmp that a path starts with. */
static const char *frame_of(const char *path)
{
    static char frame[PATH_MAX];
    snprintf(frame, sizeof frame, "%.*s", (int)(strlen(TMP) + strcspn(path + strlen(TMP), "/")), path);
    return frame;
}

static void make_frame(const char *frame)
{
    unlink(frame); /* An earlier command may have left a link of that name. */
    mkdir(frame, 0755);
    int folder = open(frame, O_PATH | O_DIRECTORY | O_NOFOLLOW);
    if (folder < 0 || (is_in_own_tmp(folder) && mount("tmpfs", frame, "tmpfs", MS_NOSUID | MS_NODEV, "mode=755")))
        fail(frame);
    close(folder);
}

/* Makes a path of the real /tmp visible at its own place. */
static void show(int real_tmp, const char *path)
{
    char source[PATH_MAX + 40], place[PATH_MAX];
    struct stat kind;
    snprintf(source, sizeof source, "/proc/self/fd/%d/%s", real_tmp, path + strlen(TMP));
    make_frame(frame_of(path));
    if (stat(source, &kind))
        return;
    snprintf(place, sizeof place, "%s", path);
    for (char *slash = place + strlen(TMP); (slash = strchr(slash, '/')); *slash++ = '/') {
        *slash = 0;
        mkdir(place, 0755);
    }
    if (S_ISDIR(kind.st_mode))
        mkdir(path, 0755);
    else
        mknod(path, S_IFREG | 0644, 0);
    if (mount(source, path, NULL, MS_BIND | MS_REC, NULL))
        fail(path);
}

static void change_mount(const char *path, int flags, uint64_t set, uint64_t clear)
{
    struct { uint64_t set, clear, propagation, users; } change = {set, clear, 0, 0};
    if (syscall(SET_MOUNT_ATTRIBUTES, AT_FDCWD, path, flags, &change, sizeof change))
        fail(path);
}

static void close_frames(char **paths)
{
    for (; *paths; paths++)
        if (is_in_tmp(*paths))
            change_mount(frame_of(*paths), WITH_ALL_BELOW, READ_ONLY, 0);
}

/* Says whether a folder of the workspace needs a mount, which one within another does not. */
static int needs_mount(const struct options *o, const char *path)
{
    for (char **other = o->workspace; *other; other++)
        if (!strncmp(path, *other, strlen(*other)) && path[strlen(*other)] == '/')
            return 0;
    return is_in_tmp(path);
}

void mount_own_tmp(const struct options *o)
{
    enter_namespaces();
    int real_tmp = open(TMP, O_PATH | O_DIRECTORY);
    if (real_tmp < 0 || mount(*o->workspace, TMP, NULL, MS_BIND, NULL))
        fail(TMP);
    int own_tmp = open(TMP, O_PATH | O_DIRECTORY);
    if ((own_mount = mount_of(own_tmp)) < 0)
        fail(TMP);
    close(own_tmp);
    for (char **path = o->readable; *path; path++)
        if (is_in_tmp(*path))
            show(real_tmp, *path);
    for (char **path = o->workspace; *path; path++)
        if (needs_mount(o, *path))
            show(real_tmp, *path);
    close(real_tmp);
    close_frames(o->readable);
    close_frames(o->workspace);
    for (char **path = o->workspace; *path; path++)
        if (needs_mount(o, *path))
            change_mount(*path, 0, 0, READ_ONLY);
}

#else

void mount_own_tmp(const struct options *o) { (void)o; }

#endif
