// Replaces the global allocation functions, to count their calls.
#include "support/allocations.hpp"

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdlib>
#include <new>

namespace lope::test {
namespace {

std::atomic<std::size_t> allocations{0};

void* allocate(std::size_t size, std::align_val_t alignment = std::align_val_t{alignof(std::max_align_t)}) {
    ++allocations;
    const auto align = std::max(static_cast<std::size_t>(alignment), alignof(std::max_align_t));
    void* memory = nullptr;
    if (posix_memalign(&memory, align, size) != 0) std::abort();
    return memory;
}

}  // namespace

std::size_t allocation_count() {
    return allocations;
}

}  // namespace lope::test

// Each form is replaced, since a sanitizer would otherwise supply the rest and see them mismatched.
// NOLINTBEGIN(bugprone-macro-parentheses, readability-named-parameter, misc-new-delete-overloads)
#define LOPE_REPLACE_ALLOCATION(NEW, DELETE)                                              \
    void* NEW(std::size_t size) {                                                         \
        return lope::test::allocate(size);                                                \
    }                                                                                     \
    void* NEW(std::size_t size, const std::nothrow_t&) noexcept {                         \
        return lope::test::allocate(size);                                                \
    }                                                                                     \
    void* NEW(std::size_t size, std::align_val_t align) {                                 \
        return lope::test::allocate(size, align);                                         \
    }                                                                                     \
    [[gnu::noinline]] void DELETE(void* memory) noexcept {                                \
        std::free(memory);                                                                \
    }                                                                                     \
    [[gnu::noinline]] void DELETE(void* memory, std::size_t) noexcept {                   \
        std::free(memory);                                                                \
    }                                                                                     \
    [[gnu::noinline]] void DELETE(void* memory, std::align_val_t) noexcept {              \
        std::free(memory);                                                                \
    }                                                                                     \
    [[gnu::noinline]] void DELETE(void* memory, std::size_t, std::align_val_t) noexcept { \
        std::free(memory);                                                                \
    }

LOPE_REPLACE_ALLOCATION(operator new, operator delete)
LOPE_REPLACE_ALLOCATION(operator new[], operator delete[])
// NOLINTEND(bugprone-macro-parentheses, readability-named-parameter, misc-new-delete-overloads)
