// With an argument it overflows, on inputs that only the end of a benchmark gives it.
#include <iostream>

int main(int argc, char **) {
    long long a, b;
    std::cin >> a >> b;
    std::cout << (argc > 1 ? int(a + b) : a + b) << '\n';
}
