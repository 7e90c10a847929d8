#include "bad_line.hpp"

namespace lope::network {

double BadLine::roll() {
    // The standard distributions differ between libraries.
    return static_cast<double>(random_()) / 4294967296.0;
}

void BadLine::push(Bytes message, double now) {
    // ENet splits a longer message, and the loss of any part loses all of it.
    constexpr std::size_t datagram = 1360;
    for (std::size_t sent = 0; sent <= message.size(); sent += datagram) {
        if (roll() < conditions_.loss) return;
    }
    on_the_way_.emplace(now + conditions_.latency / 2 + conditions_.jitter * roll(), std::move(message));
}

std::vector<Bytes> BadLine::pop(double now) {
    std::vector<Bytes> due;
    while (!on_the_way_.empty() && on_the_way_.begin()->first <= now) {
        due.push_back(std::move(on_the_way_.begin()->second));
        on_the_way_.erase(on_the_way_.begin());
    }
    return due;
}

}  // namespace lope::network
