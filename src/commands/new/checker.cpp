// A checker, for a problem with several right answers. It is run as `checker INPUT OUTPUT ANSWER`.

#include <charconv>
#include <climits>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <string>

[[noreturn]] void wrong(const std::string& reason) {
    std::cerr << "wrong answer " << reason << '\n';
    std::exit(1);
}

// Reports a mistake in the test or in this checker, for which the solution is not to blame.
[[noreturn]] void broken(const std::string& reason) {
    std::cerr << reason << '\n';
    std::exit(3);
}

// Reads a file token by token. If the solution's output is cut short or is not a number, that is a WA.
struct Tokens {
    std::ifstream file;
    std::string name;
    void (*fail)(const std::string&);

    bool has_more() { return (file >> std::ws).peek() != std::ifstream::traits_type::eof(); }

    std::string word() {
        std::string word;
        if (!(file >> word)) fail(name + " ends too early");
        return word;
    }

    long long integer(long long low = LLONG_MIN, long long high = LLONG_MAX) {
        std::string text = word();
        long long value = 0;
        auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
        if (error != std::errc() || end != text.data() + text.size())
            fail(name + " has " + text.substr(0, 40) + " where an integer should be");
        if (value < low || value > high)
            fail(name + " has " + text + ", outside " + std::to_string(low) + ".." + std::to_string(high));
        return value;
    }
};

void check([[maybe_unused]] Tokens& test, Tokens& output, Tokens& answer) {
    // Replace this comparison with the problem's own rules. For "print two positive numbers that add up to n":
    //
    //     long long n = test.integer(), a = output.integer(1, n), b = output.integer(1, n);
    //     if (a + b != n) wrong("the sum is " + std::to_string(a + b));
    while (answer.has_more()) {
        std::string expected = answer.word(), got = output.word();
        if (got != expected) wrong("expected " + expected + ", got " + got);
    }
}

int main(int argc, char** argv) {
    if (argc < 4) broken("run this as: checker INPUT OUTPUT ANSWER");
    Tokens test{std::ifstream(argv[1]), "the input", broken};
    Tokens output{std::ifstream(argv[2]), "the output", wrong};
    Tokens answer{std::ifstream(argv[3]), "the answer", broken};
    check(test, output, answer);
    if (output.has_more()) wrong("the output goes on after its end");
}
