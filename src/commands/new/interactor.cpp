// An interactor, which plays the judge. Its first argument is the test's input, which the solution never sees.

#include <charconv>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <string>

[[noreturn]] void wrong(const std::string& reason) {
    std::cerr << "wrong answer " << reason << '\n';
    std::exit(1);
}

template <class Value>
void send(const Value& value) {
    std::cout << value << std::endl;
}

// Returns the solution's next word.
std::string receive() {
    std::string word;
    if (!(std::cin >> word)) wrong("the solution ended before the dialogue did");
    return word;
}

long long receive_integer(long long low, long long high) {
    std::string text = receive();
    long long value = 0;
    auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc() || end != text.data() + text.size()) wrong(text.substr(0, 40) + " is not an integer");
    if (value < low || value > high) wrong(text + " is outside " + std::to_string(low) + ".." + std::to_string(high));
    return value;
}

void interact(std::istream& test) {
    // Replace this game with the problem's own. The test holds n and a secret number from 1 to n. The solution is told
    // n. It may ask "? x" up to 30 times, to learn whether the secret is at most x, and ends with "! secret".
    long long n, secret;
    test >> n >> secret;
    send(n);
    for (int questions = 0; questions <= 30; questions++) {
        std::string kind = receive();
        if (kind != "?" && kind != "!") wrong("expected `? x` or `! x`");
        long long x = receive_integer(1, n);
        if (kind == "!") {
            if (x != secret) wrong("the secret is " + std::to_string(secret) + ", not " + std::to_string(x));
            return;
        }
        send(secret <= x ? "YES" : "NO");
    }
    wrong("too many questions");
}

int main(int, char** argv) {
    std::ifstream test(argv[1]);
    // A test that cannot be read then ends this program with an exception, which is not blamed on the solution.
    test.exceptions(std::ios::failbit);
    interact(test);
}
