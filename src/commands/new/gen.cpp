// A generator. It gets a seed as its argument, and prints one small valid input.

#include <iostream>
#include <random>
#include <string>

int main(int, char** arguments) {
    std::mt19937_64 random(std::stoull(arguments[1]));
    auto between = [&](long long low, long long high) { return low + (long long)(random() % (high - low + 1)); };

    // Delete the next line, and replace the rest with the problem's own input.
    return std::cerr << "this generator has yet to be filled in\n", 1;
    int n = between(1, 5);
    std::cout << n << '\n';
    for (int i = 1; i <= n; i++) std::cout << between(1, 9) << (i < n ? ' ' : '\n');
}
