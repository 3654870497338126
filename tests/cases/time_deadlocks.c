// TLE | -t 0.1 | says idle | needs measurements
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>
#include <pthread.h>
int main(void) {
    pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
#ifndef _WIN32
    alarm(20);
#endif
    pthread_mutex_lock(&lock);
    pthread_mutex_lock(&lock);
}
