#include "readers.hpp"

#include <algorithm>
#include <cstdlib>
#include <new>

#if defined(__GLIBC__) && !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
#define LOPE_COUNTS_HEAP
#include <malloc.h>
#endif

namespace lope::bench {
namespace {

struct HeapTally {
    std::ptrdiff_t held = 0;
    std::ptrdiff_t peak = 0;
};

/// Null but in `peak_heap`, so the other benchmarks pay only for this test.
thread_local HeapTally* heap_tally = nullptr;

#ifdef LOPE_COUNTS_HEAP

void* tally_new(void* memory) {
    if (memory == nullptr) throw std::bad_alloc();
    if (heap_tally == nullptr) return memory;
    heap_tally->held += static_cast<std::ptrdiff_t>(malloc_usable_size(memory));
    heap_tally->peak = std::max(heap_tally->peak, heap_tally->held);
    return memory;
}

[[gnu::noinline]] void tally_delete(void* memory) {
    if (heap_tally != nullptr) heap_tally->held -= static_cast<std::ptrdiff_t>(malloc_usable_size(memory));
    std::free(memory);
}

#endif

}  // namespace

bool counts_heap() {
#ifdef LOPE_COUNTS_HEAP
    return true;
#else
    return false;
#endif
}

std::size_t peak_heap(const std::function<void()>& work) {
    static thread_local HeapTally tally;
    tally = {};
    heap_tally = &tally;
    work();
    heap_tally = nullptr;
    return static_cast<std::size_t>(tally.peak);
}

}  // namespace lope::bench

#ifdef LOPE_COUNTS_HEAP

// The standard library's other forms call these.
// NOLINTBEGIN(readability-named-parameter, readability-inconsistent-declaration-parameter-name)
void* operator new(std::size_t size) {
    return lope::bench::tally_new(std::malloc(std::max<std::size_t>(size, 1)));
}

void* operator new(std::size_t size, std::align_val_t alignment) {
    return lope::bench::tally_new(
        memalign(static_cast<std::size_t>(alignment), std::max<std::size_t>(size, 1)));
}

void operator delete(void* memory) noexcept {
    lope::bench::tally_delete(memory);
}

void operator delete(void* memory, std::size_t) noexcept {
    lope::bench::tally_delete(memory);
}

void operator delete(void* memory, std::align_val_t) noexcept {
    lope::bench::tally_delete(memory);
}

void operator delete(void* memory, std::size_t, std::align_val_t) noexcept {
    lope::bench::tally_delete(memory);
}
// NOLINTEND(readability-named-parameter, readability-inconsistent-declaration-parameter-name)

#endif
