/* A C program may have its own functions under the names in <stdlib.h>, so that is not included. */
#ifdef __cplusplus
#include <cstdlib>
#else
char *getenv(const char *);
#endif

static long grader_mutant;
static long long grader_steps_left;

static long grader_variable(const char *grader_name) {
    const char *grader_digit = getenv(grader_name);
    long grader_value = 0;
    for (; *grader_digit; grader_digit++) {
        if (*grader_digit == '-') return -1;
        grader_value = 10 * grader_value + (*grader_digit - '0');
    }
    return grader_value;
}

/* It runs before the constructors of the program's own globals. */
__attribute__((constructor(101))) static void grader_start(void) {
    grader_mutant = grader_variable("GRADER_MUTANT");
    /* A clock would need <time.h>, so steps stand in for milliseconds. */
    grader_steps_left = grader_variable("GRADER_PATIENCE") * 100000LL;
}

static void grader_tick(void) {
    if (--grader_steps_left == 0) __builtin_trap();
}
