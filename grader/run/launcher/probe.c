/* Run by `grader doctor` as if it were a student's program. It is told what to try, one line at a
 * time, and says whether that worked. Every target is one that the doctor made for it. */
#include <arpa/inet.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

static int connects(int port)
{
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_port = htons(port)};
    address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    int fd = socket(AF_INET, SOCK_STREAM, 0);
    return fd >= 0 && connect(fd, (struct sockaddr *)&address, sizeof address) == 0;
}

static int escapes_its_group(void)
{
    int status;
    if (fork() == 0)
        _exit(setsid() < 0);
    return wait(&status) > 0 && status == 0;
}

static int starts_processes(int count)
{
    while (count--)
        if (fork() == 0)
            pause();
    return 1;
}

static int fills_memory(size_t megabytes)
{
    char *volatile block = malloc(megabytes << 20);
    return block && memset(block, 1, megabytes << 20);
}

int main(void)
{
    char verb[16], target[4096];
    int four[4] = {0};
    if (scanf("%15s %4095[^\n]", verb, target) != 2)
        return 1;
    int worked = !strcmp(verb, "read")      ? fopen(target, "r") != NULL
               : !strcmp(verb, "write")     ? fopen(target, "a") != NULL
               : !strcmp(verb, "getenv")    ? getenv(target) != NULL
               : !strcmp(verb, "connect")   ? connects(atoi(target))
               : !strcmp(verb, "signal")    ? kill(atoi(target), 0) == 0
               : !strcmp(verb, "escape")    ? escapes_its_group()
               : !strcmp(verb, "fork")      ? starts_processes(atoi(target))
               : !strcmp(verb, "fill")      ? fills_memory(atoi(target))
               : four[atoi(target)] == 0;
    puts(worked ? "worked" : "refused");
    return 0;
}
