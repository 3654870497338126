// RE | says threads | needs Unix
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>
#include <pthread.h>
static void *rest(void *unused) {
    sleep(3);
    return unused;
}
int main(void) {
    pthread_attr_t small;
    pthread_t thread;
    pthread_attr_init(&small);
    pthread_attr_setstacksize(&small, 1 << 16);
    for (int count = 0; count < 3000; count++) pthread_create(&thread, &small, rest, NULL);
    sleep(3);
}
