#pragma once

#include <lope/core/error.hpp>

#include <cstdio>
#include <cstdlib>

// For programs with no test framework: each prints the fault, and exits with 1.
namespace lope::test {

template <typename T>
T need(Result<T> result) {
    if (result) return *std::move(result);
    std::fprintf(stderr, "%s\n", to_string(result.errors()).c_str());
    std::exit(1);
}

inline void need(bool holds, const char* what) {
    if (!holds) need(Status(Error{"", "", what}));
}

}  // namespace lope::test
