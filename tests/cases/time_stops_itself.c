// TLE | -t 0.1 | says idle | needs Unix
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>
#include <signal.h>
int main(void) {
    if (fork() == 0) return sleep(20), kill(getppid(), SIGCONT);
    raise(SIGSTOP);
}
