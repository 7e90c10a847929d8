#pragma once

#include <lope/core/error.hpp>

#include "bench.hpp"

#include <optional>
#include <stdexcept>

namespace lope::bench {

template <typename T>
T value_of(Result<T> result) {
    if (!result) throw std::runtime_error(to_string(result.errors()));
    return *std::move(result);
}

struct Peer {
    /// A tick moves all the characters.
    Contender play;
    std::size_t characters = 0;
    int ticks = 0;
};

/// Jolt's part in the controller's benchmark. Nothing without Jolt, or without the data.
std::optional<Peer> jolt_on_level(const std::string& name, const Options& options);

}  // namespace lope::bench
