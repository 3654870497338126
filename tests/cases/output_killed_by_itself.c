// RE | says SIGKILL | needs Unix
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>
#include <signal.h>
int main(void) {
    raise(SIGKILL);
}
