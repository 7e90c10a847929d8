#pragma once

#include <cstddef>

namespace lope {

/// Work in numbered pieces that do not depend on each other. It lasts until `parallel_for` returns.
struct Job {
    void (*run)(const void* context, std::size_t index) = nullptr;
    const void* context = nullptr;

    void operator()(std::size_t index) const { run(context, index); }
};

/// The one hook through which Lope uses the host's threads.
class JobSystem {
public:
    virtual ~JobSystem() = default;

    /// Calls `job(index)` once for each index below `count`, in any order and on any threads, and returns
    /// when all have. A piece is 16 characters' work, and a lone piece never comes here. Neighbouring pieces
    /// run faster on one thread.
    virtual void parallel_for(std::size_t count, const Job& job) = 0;
};

}  // namespace lope
