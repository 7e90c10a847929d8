#include "properties/watchdog.hpp"

#include <atomic>

namespace lope::test {
namespace {

std::atomic<std::size_t>& heartbeats() {
    static std::atomic<std::size_t> count = 0;
    return count;
}

}  // namespace

void heartbeat() {
    ++heartbeats();
}

Watchdog::Watchdog(std::chrono::milliseconds patience, std::function<void()> bark)
    : thread_([this, patience, alarm = std::move(bark)] {
          std::unique_lock lock(mutex_);
          for (std::size_t heard = heartbeats();
               !dismissal_.wait_for(lock, patience, [&] { return dismissed_; }); heard = heartbeats()) {
              if (heard == heartbeats()) alarm();
          }
      }) {}

Watchdog::~Watchdog() {
    {
        const std::scoped_lock lock(mutex_);
        dismissed_ = true;
    }
    dismissal_.notify_one();
    thread_.join();
}

}  // namespace lope::test
