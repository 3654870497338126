/* A C program may have its own functions under the names in <stdlib.h>, so that is not included. */
#ifdef __cplusplus
#include <cstdlib>
#else
char *getenv(const char *);
#endif

static long grader_mutant = -1;

/* It runs before the constructors of the program's own globals. */
__attribute__((constructor(101))) static void grader_start(void) {
    const char *grader_digit = getenv("GRADER_MUTANT");
    if (*grader_digit != '-') {
        for (grader_mutant = 0; *grader_digit; grader_digit++) grader_mutant = 10 * grader_mutant + (*grader_digit - '0');
    }
}
