// TLE | -t 0.3
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>
#include <pthread.h>
static void spin(double seconds) {
    struct timespec now;
    do clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    while (now.tv_sec + now.tv_nsec / 1e9 < seconds);
}
static void *work(void *unused) {
    spin(0.1);
    return unused;
}
int main(void) {
    pthread_t threads[4];
    for (int index = 0; index < 4; index++) pthread_create(&threads[index], NULL, work, NULL);
    for (int index = 0; index < 4; index++) pthread_join(threads[index], NULL);
    puts("3");
}
