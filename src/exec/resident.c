/* Preloaded into a program, so that it stays and forks a copy of itself for each run. See resident.rs. */
#define _GNU_SOURCE
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#ifndef __GLIBC__
#error "only glibc gives a constructor the arguments"
#endif

/* The constructor and the destructor of std::ios_base::Init, where libstdc++ is loaded. */
extern void open_streams(char *) __asm__("_ZNSt8ios_base4InitC1Ev") __attribute__((weak));
extern void close_streams(char *) __asm__("_ZNSt8ios_base4InitD1Ev") __attribute__((weak));

/* It runs after the libraries are loaded and before the program's own constructors, which each copy runs for itself. */
__attribute__((constructor)) static void stay(int argc, char **argv) {
    static char words[LONGEST_REQUEST + 1];
    unsetenv("LD_PRELOAD");
    unsetenv("LD_BIND_NOW");
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    /* Sets up cin, cout and the locale once. Undoing the count leaves the flush at exit to the program's own. */
    if (open_streams && close_streams) {
        open_streams(words);
        close_streams(words);
    }
    for (;;) {
        int streams[2], status;
        union {
            struct cmsghdr header;
            char bytes[CMSG_SPACE(sizeof streams)];
        } control;
        struct iovec body = {words, LONGEST_REQUEST};
        struct msghdr request = {0, 0, &body, 1, &control, sizeof control, 0};
        if (recvmsg(0, &request, 0) <= 0 || request.msg_controllen < CMSG_LEN(sizeof streams)) break;
        memcpy(streams, CMSG_DATA(&control.header), sizeof streams);
        pid_t copy = fork();
        for (int stream = 0; stream < 2; stream++) {
            if (copy == 0) dup2(streams[stream], stream);
            close(streams[stream]);
        }
        if (copy == 0) {
            for (int word = 0; word < argc; word++) argv[word] = word ? strchr(argv[word - 1], 0) + 1 : words;
            return;
        }
        struct rusage usage;
        if (copy < 0 || wait4(copy, &status, 0, &usage) != copy) break;
        /* The copy has left a process behind, which only the launcher can be sure to end. */
        if (waitpid(-1, NULL, WNOHANG | __WALL) >= 0) break;
        long long seconds = usage.ru_utime.tv_sec + usage.ru_stime.tv_sec;
        long long reply[] = {status, seconds * 1000000 + usage.ru_utime.tv_usec + usage.ru_stime.tv_usec, usage.ru_maxrss};
        if (write(0, reply, sizeof reply) < 0) break;
    }
    _exit(1);
}
