#pragma once

#include <lope/matching/database.hpp>

#include <vector>

namespace lope {

/// A tree of boxes round the frames that can be chosen, sixteen children or frames to a block. It only rules
/// frames out, by costs that are never too high: what is left is costed from the values themselves. So
/// nothing about it can change a search's result, and it is not baked.
///
/// It works along the values' principal axes, where boxes are tight and the first few axes tell the most.
struct FrameIndex {
    static constexpr std::size_t lanes = 16;
    static constexpr std::size_t most_axes = 32;
    /// `axes` is a multiple of this.
    static constexpr std::size_t axis_step = 4;
    static constexpr std::uint32_t leaf_bit = 1U << 31U;

    struct alignas(64) Row {
        float lane[lanes] = {};
    };

    /// What is under each of a node's children.
    struct Node {
        /// A node's number, or a leaf's with `leaf_bit`.
        std::array<std::uint32_t, lanes> child = {};
        /// The tags that any frame has, and that all have.
        std::array<std::uint32_t, lanes> any_tags = {};
        std::array<std::uint32_t, lanes> all_tags = {};
    };

    std::size_t axes = 0;
    /// For each value, what it adds to each of `most_axes` axes. They are a little under unit length, which
    /// leaves room for all rounding that is in proportion to a distance.
    std::vector<Row> projection;
    /// The root is first; there is none if no frame can be chosen.
    std::vector<Node> nodes;
    /// For each node: the most time remaining, the least bias, then each axis's low and high. An empty lane
    /// has a time below zero.
    std::vector<Row> boxes;
    /// For each leaf: the time remaining, the bias, then each axis.
    std::vector<Row> points;
    /// For each leaf, its frames.
    std::vector<std::array<std::uint32_t, lanes>> frames;

    std::size_t box_rows() const { return 2 + 2 * axes; }
    std::size_t point_rows() const { return 2 + axes; }
};

FrameIndex make_frame_index(std::span<const MatchingFrame> frames, std::span<const float> values,
                            std::size_t width);

/// The eigenvectors of the values' covariance, widest spread first, as rows of `width`. They are orthonormal
/// to a double's precision whether or not they have converged.
std::vector<double> principal_axes(std::span<const float> values, std::size_t width);

}  // namespace lope
