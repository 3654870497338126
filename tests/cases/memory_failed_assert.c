// RE | says SIGABRT | needs Unix
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>
#include <assert.h>
int main(void) {
    assert(getpid() == 0);
}
