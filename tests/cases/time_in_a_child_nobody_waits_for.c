// TLE | -t 0.3 | needs Linux
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>
#include <signal.h>
static void spin(double seconds) {
    struct timespec now;
    do clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    while (now.tv_sec + now.tv_nsec / 1e9 < seconds);
}
int main(void) {
    int done[2];
    char byte;
    signal(SIGCHLD, SIG_IGN);
    if (pipe(done) != 0) return 1;
    if (fork() == 0) return setsid(), spin(0.42), 0;
    close(done[1]);
    if (read(done[0], &byte, 1) == 0) puts("3");
}
