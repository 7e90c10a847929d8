#pragma once

#include <chrono>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

namespace lope::test {

/// Says that a tick has ended.
void heartbeat();

/// While it lives, it calls `bark` on a thread of its own whenever `patience` passes with no heartbeat.
class Watchdog {
public:
    Watchdog(std::chrono::milliseconds patience, std::function<void()> bark);
    Watchdog(const Watchdog&) = delete;
    Watchdog& operator=(const Watchdog&) = delete;
    ~Watchdog();

private:
    std::mutex mutex_;
    std::condition_variable dismissal_;
    bool dismissed_ = false;
    std::thread thread_;
};

}  // namespace lope::test
