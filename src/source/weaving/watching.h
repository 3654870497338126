/* `watching.rs` describes the reports. A C program may have its own functions under the names in <stdlib.h>. */
#include <stdio.h>
#ifdef __cplusplus
#include <cstdlib>
#include <iostream>
#else
char *getenv(const char *);
#endif

static long grader_wanted(void) {
    static long grader_value = -2;
    if (grader_value == -2) sscanf(getenv("GRADER_WATCH"), "%ld", &grader_value);
    return grader_value;
}

static void grader_report(char grader_kind, long grader_line) {
    printf("\1%c%ld\2", grader_kind, grader_line);
    fflush(stdout);
}

static void grader_reach(long grader_line) {
    static char grader_reached[1 << 16];
    static long grader_steps;
    if (grader_wanted() >= 0) return;
    if (!grader_reached[grader_line & 0xffff]) grader_report('R', grader_line);
    grader_reached[grader_line & 0xffff] = 1;
    if (++grader_steps % 100003 == 0) grader_report('S', grader_line);
}

static char grader_point(long grader_line) {
    static long grader_visits;
    if (grader_wanted() < 0) return 0;
#ifdef __cplusplus
    std::cout.flush();
#endif
    grader_report('P', grader_line);
    if (++grader_visits != grader_wanted()) return 0;
    /* The program may be about to crash. */
    setvbuf(stdout, 0, _IONBF, 0);
    return 1;
}

static void grader_name(const char *grader_text) { printf("\1V%s=", grader_text); }
static unsigned long grader_width(long grader_depth) { return grader_depth < 2 ? 400 : grader_depth < 3 ? 40 : 12; }
static void grader_close(char grader_has_more) { fputs(grader_has_more ? "~]" : "]", stdout); }
static void grader_put_whole(long grader_depth, long long grader_value) { printf("%lld\3", grader_value); }
static void grader_put_unsigned(long grader_depth, unsigned long long grader_value) { printf("%llu\3", grader_value); }
static void grader_put_real(long grader_depth, double grader_value) { printf("%.10g\3", grader_value); }

static void grader_put_char(long grader_depth, char grader_value) {
    printf(grader_value >= ' ' && grader_value < 127 ? "\"%c\3" : "%d\3", grader_value);
}

#ifdef __cplusplus
/* Of the overloads that suit a type, the one with the highest rank is chosen. */
template <unsigned Rank> struct grader_rank : grader_rank<Rank - 1> {};
template <> struct grader_rank<0> {};
template <class T> void grader_put(const T &grader_value, long grader_depth);

template <class T> void grader_put_as(const T &, long, grader_rank<0>) { fputs("?\3", stdout); }

template <class T>
typename std::enable_if<std::is_arithmetic<T>::value>::type grader_put_as(const T &grader_value, long, grader_rank<1>) {
    if (std::is_same<T, char>::value) grader_put_char(0, grader_value);
    else if (std::is_floating_point<T>::value) grader_put_real(0, grader_value);
    else if (std::is_unsigned<T>::value) grader_put_unsigned(0, grader_value);
    else grader_put_whole(0, grader_value);
}

template <class First, class Second>
void grader_put_as(const std::pair<First, Second> &grader_value, long grader_depth, grader_rank<2>) {
    putchar('[');
    grader_put(grader_value.first, grader_depth);
    grader_put(grader_value.second, grader_depth);
    grader_close(0);
}

template <class T>
auto grader_put_as(const T &grader_value, long grader_depth, grader_rank<3>) -> decltype(void(grader_value.begin())) {
    unsigned long grader_count = 0;
    auto grader_item = grader_value.begin();
    putchar('[');
    for (; grader_item != grader_value.end() && grader_count++ < grader_width(grader_depth + 1); ++grader_item) {
        grader_put(*grader_item, grader_depth + 1);
    }
    grader_close(grader_item != grader_value.end());
}

template <class T> void grader_put(const T &grader_value, long grader_depth) {
    grader_put_as(grader_value, grader_depth, grader_rank<3>());
}

#define GRADER_PUT(value, depth) grader_put(value, depth)
#else
static void grader_put_other(long grader_depth, ...) { fputs("?\3", stdout); }

#define GRADER_PUT(value, depth)                                                                                     \
    _Generic((value), char: grader_put_char, _Bool: grader_put_whole, short: grader_put_whole, signed: grader_put_whole, \
        unsigned: grader_put_whole, long: grader_put_whole, long long: grader_put_whole,                             \
        unsigned long: grader_put_unsigned, unsigned long long: grader_put_unsigned, float: grader_put_real,         \
        double: grader_put_real, long double: grader_put_real, default: grader_put_other)(depth, value)
#endif
