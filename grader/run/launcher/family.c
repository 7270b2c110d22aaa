/* Finds the command's processes. In a workspace they may make groups and sessions of their own, so
 * they are known by descent: the launcher adopts every orphan, and none can get away from it.
 * Where there is no /proc, none is found.
 */
#include "launcher.h"

#include <dirent.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Returns a number from a task's status, or -1 if the task has gone. */
static int status_number(pid_t task, const char *label)
{
    char path[40], text[1024] = {0};
    snprintf(path, sizeof path, "/proc/%d/status", (int)task);
    int fd = open(path, O_RDONLY);
    if (fd < 0)
        return -1;
    char *found = read(fd, text, sizeof text - 1) > 0 ? strstr(text, label) : NULL;
    close(fd);
    return found ? atoi(found + strlen(label)) : -1;
}

static pid_t parent_of(pid_t task) { return status_number(task, "\nPPid:"); }

pid_t process_of(pid_t task) { return status_number(task, "\nTgid:"); }

/* Returns the next process in a listing of /proc. After the last, closes it and returns 0. */
static pid_t next_process(DIR *proc)
{
    for (struct dirent *entry; proc && (entry = readdir(proc));)
        if (atoi(entry->d_name) > 0)
            return atoi(entry->d_name);
    if (proc)
        closedir(proc);
    return 0;
}

int is_descendant(pid_t task)
{
    pid_t self = getpid();
    if (task <= 0 || task == self)
        return 0;
    if (getsid(task) == self)
        return 1;
    for (int tries = 0; tries < 3; tries++) { /* An ancestor may end on the way up. */
        pid_t above = task;
        while (above > 0 && above != self)
            above = parent_of(above);
        if (above >= 0)
            return above == self;
    }
    return 0;
}

/* One member tells, since a group lies within a session and no stranger can join ours. */
int is_descendants_group(pid_t group)
{
    int found = 0;
    DIR *proc = opendir("/proc");
    for (pid_t pid; (pid = next_process(proc));)
        found = found || (getpgid(pid) == group && is_descendant(pid));
    return found;
}

/* Counts the threads of a group, or with 0 those of all descendants. */
int count_tasks(pid_t group)
{
    int count = 0;
    DIR *proc = opendir("/proc");
    for (pid_t pid; (pid = next_process(proc));) {
        char path[40];
        struct stat tasks;
        if (group ? getpgid(pid) != group : !is_descendant(pid))
            continue;
        snprintf(path, sizeof path, "/proc/%d/task", (int)pid);
        count += stat(path, &tasks) == 0 && tasks.st_nlink > 2 ? tasks.st_nlink - 2 : 1;
    }
    return count;
}

/* Kills every descendant, and returns how many were found. */
int kill_descendants(void)
{
    int killed = 0;
    DIR *proc = opendir("/proc");
    for (pid_t pid; (pid = next_process(proc));) {
        if (is_descendant(pid)) {
            kill(-pid, SIGKILL);
            killed += kill(pid, SIGKILL) == 0;
        }
    }
    return killed;
}
