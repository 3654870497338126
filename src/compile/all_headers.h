// This stands in for GCC's bits/stdc++.h where the standard library has none, as with Apple's clang.
#pragma once

#include <algorithm>
#include <array>
#include <bitset>
#include <cassert>
#include <cctype>
#include <cfloat>
#include <chrono>
#include <cinttypes>
#include <climits>
#include <cmath>
#include <complex>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <deque>
#include <exception>
#include <forward_list>
#include <fstream>
#include <functional>
#include <iomanip>
#include <iostream>
#include <iterator>
#include <limits>
#include <list>
#include <map>
#include <memory>
#include <numeric>
#include <queue>
#include <random>
#include <regex>
#include <set>
#include <sstream>
#include <stack>
#include <stdexcept>
#include <string>
#include <tuple>
#include <type_traits>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <valarray>
#include <vector>

#if __cplusplus >= 201703L
#include <any>
#include <charconv>
#include <optional>
#include <string_view>
#include <variant>
#endif

#if __cplusplus >= 202002L
#include <bit>
#include <compare>
#include <concepts>
#include <numbers>
#include <ranges>
#include <span>
#endif

// Contest code often calls these two helpers of GCC's library, which libc++ lacks or restricts to unsigned types.
#ifdef _LIBCPP_VERSION
namespace std {
template <class Integer>
constexpr Integer grader_gcd(Integer a, Integer b) { return b == 0 ? a : grader_gcd<Integer>(b, a % b); }
template <class Integer>
constexpr Integer grader_lg(Integer value) { return 63 - __builtin_clzll(value); }
}
#define __gcd grader_gcd
#define __lg grader_lg
#endif
