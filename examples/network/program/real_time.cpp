#include "real_time.hpp"

#include <chrono>
#include <csignal>
#include <thread>

namespace lope::network {
namespace {

volatile std::sig_atomic_t interrupted = 0;

}  // namespace

void run_in_real_time(double rate, double seconds, const std::function<bool(double)>& frame) {
    using Seconds = std::chrono::duration<double>;
    for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, [](int) { interrupted = 1; });
    const auto start = std::chrono::steady_clock::now();
    auto last = start;
    while (interrupted == 0 && (seconds == 0 || Seconds(last - start).count() < seconds)) {
        std::this_thread::sleep_until(last + Seconds(1 / rate));
        const auto now = std::chrono::steady_clock::now();
        if (!frame(Seconds(now - last).count())) return;
        last = now;
    }
}

}  // namespace lope::network
