#pragma once

#include <lope/core/error.hpp>
#include <lope/pose/skeleton.hpp>

#include <cstdint>
#include <string_view>
#include <vector>

// The syntax of BVH. What the numbers mean is for bvh.cpp.
namespace lope {

struct BvhChannel {
    enum Kind : std::uint8_t { position, rotation, scale };

    std::size_t joint = 0;
    Kind kind = position;
    int axis = 0;
};

struct BvhContents {
    /// Each has a name of its own, and its offset as its rest position.
    std::vector<Joint> joints;
    /// In the order of a row's columns.
    std::vector<BvhChannel> channels;
    std::size_t frame_count = 0;
    double frame_time = 0;
    /// Row after row.
    std::vector<float> values;
    Errors warnings;
};

/// Its errors and warnings name a line, but no file.
Result<BvhContents> parse_bvh_syntax(std::string_view text);

}  // namespace lope
