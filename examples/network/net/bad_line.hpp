#pragma once

#include "link.hpp"

#include <map>
#include <random>

namespace lope::network {

struct Conditions {
    /// s, there and back.
    double latency = 0;
    /// s. Each way, a message takes up to this much longer, so one can pass another.
    double jitter = 0;
    /// Each way, the share of datagrams that are lost.
    double loss = 0;
};

/// One direction of a bad network. A client puts all that it sends and receives through one.
class BadLine {
public:
    BadLine(const Conditions& conditions, std::uint32_t seed) : conditions_(conditions), random_(seed) {}

    void push(Bytes message, double now);
    /// The messages whose time has come.
    std::vector<Bytes> pop(double now);

private:
    double roll();

    Conditions conditions_;
    std::mt19937 random_;
    std::multimap<double, Bytes> on_the_way_;
};

}  // namespace lope::network
