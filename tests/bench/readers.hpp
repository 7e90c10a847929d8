#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace lope::bench {

/// An input that is ready, and the call that reads it. That throws if the reader does not do as it should.
struct ReaderInput {
    std::size_t bytes = 0;
    std::function<void()> read;
};

struct ReaderCase {
    /// With its usual size, such as "BVH, 600 frames".
    std::string name;
    /// `scale` is 1 or 10. Files go in `folder`, which is empty.
    std::function<ReaderInput(std::size_t scale, const std::filesystem::path& folder)> make;
};

std::vector<ReaderCase> text_reader_cases();
std::vector<ReaderCase> binary_reader_cases();

/// With glibc, and no sanitizer.
bool counts_heap();
/// The most bytes that were held through `new` at once during `work`, beyond those held before it.
std::size_t peak_heap(const std::function<void()>& work);

}  // namespace lope::bench
