#pragma once

#include <cstddef>

namespace lope::test {

/// How often this program has called any form of `operator new`.
std::size_t allocation_count();

}  // namespace lope::test
