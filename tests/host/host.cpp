// A game in miniature. It prints hashes of all that Lope computed, which no compiler, flag, CPU or thread
// count may change, and one of its own arithmetic.

#include "host/story.hpp"

#ifdef LOPE_HOST_CHOOSES_TARGET
#include <hwy/targets.h>
#endif

#include <atomic>
#include <cinttypes>
#include <cstdio>
#include <cstdlib>
#include <string_view>
#include <thread>
#include <vector>

namespace {

class Threads final : public lope::JobSystem {
public:
    explicit Threads(int count) : count_(count) {}

    void parallel_for(std::size_t count, const lope::Job& job) override {
        std::atomic<std::size_t> next = 0;
        std::vector<std::jthread> threads;
        threads.reserve(static_cast<std::size_t>(count_));
        for (int i = 0; i < count_; ++i) {
            threads.emplace_back([&] {
                // Backwards, which is the order least like one thread's.
                for (std::size_t taken = next++; taken < count; taken = next++) job(count - 1 - taken);
            });
        }
    }

private:
    int count_;
};

/// Prints the names of the vector instruction sets that the library can use here, or keeps to the one named.
bool choose_target([[maybe_unused]] std::string_view name) {
#ifdef LOPE_HOST_CHOOSES_TARGET
    for (const auto target : hwy::SupportedAndGeneratedTargets()) {
        if (target == HWY_SSSE3) continue;
        if (name.empty()) std::puts(hwy::TargetName(target));
        if (name != hwy::TargetName(target)) continue;
        hwy::SetSupportedTargetsForTest(target | HWY_STATIC_TARGET);
        return true;
    }
#endif
    return name.empty();
}

bool can_run_fast() {
#if defined(__x86_64__) && defined(__GNUC__)
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
#else
    return false;
#endif
}

void print(const char* subject, const lope::test::Digest& digest) {
    std::printf("%s %016" PRIx64 "\n", subject, digest.value);
}

}  // namespace

int main(int argc, char** argv) {
    const std::vector<std::string_view> words(argv + 1, argv + argc);
    if (words.size() == 1 && words[0] == "--can-run-fast") return can_run_fast() ? 0 : 1;
    if (words.size() == 1 && words[0] == "--targets") return choose_target({}) ? 0 : 1;
    std::string_view assets;
    int thread_count = 1;
    bool understood = words.size() % 2 == 0;
    for (std::size_t i = 0; understood && i < words.size(); i += 2) {
        if (words[i] == "--assets") {
            assets = words[i + 1];
        } else if (words[i] == "--threads") {
            thread_count = static_cast<int>(std::strtol(argv[i + 2], nullptr, 10));
        } else {
            understood = words[i] == "--target" && choose_target(words[i + 1]);
        }
    }
    if (!understood || assets.empty() || thread_count < 1) {
        std::fputs("Usage: --assets FOLDER [--threads N] [--target NAME] | --targets | --can-run-fast\n",
                   stderr);
        return 2;
    }
    Threads threads(thread_count);
    const lope::test::Digests digests = lope::test::play_story(assets, thread_count > 1 ? &threads : nullptr);
    print("states", digests.states);
    print("events", digests.events);
    print("poses", digests.poses);
    print("views", digests.views);
    print("ragdolls", digests.ragdolls);
    print("bytes", digests.bytes);
    print("own", digests.own);
    return 0;
}
