// TLE | -t 0.1 | says idle | needs measurements
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>
int main(void) {
    sleep(8);
    puts("3");
}
