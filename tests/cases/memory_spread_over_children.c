// MLE | -m 64 | needs Unix
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>
#include <sys/wait.h>
static void touch(volatile char *memory, long mib) {
    for (long at = 0; at < mib << 20; at += 4096) memory[at] = 1;
}
int main(void) {
    for (int child = 0; child < 3; child++)
        if (fork() == 0) {
            touch(malloc(30 << 20), 30);
            sleep(2);
            return 0;
        }
    while (wait(NULL) > 0) {}
    puts("3");
}
