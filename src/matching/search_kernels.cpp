#include "matching/search.hpp"

#include <algorithm>
#include <bit>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "matching/search_kernels.cpp"
#include "core/kernels.hpp"

HWY_BEFORE_NAMESPACE();
namespace lope::HWY_NAMESPACE {
namespace {

namespace hn = LOPE_LANES;

using Tag = hn::CappedTag<float, FrameIndex::lanes>;
using Row = FrameIndex::Row;
constexpr Tag tag;

struct Walk {
    const FrameIndex& index;
    FrameSearch& search;
    /// The query, along the index's axes.
    alignas(64) float place[FrameIndex::most_axes] = {};
};

void project_query(Walk& walk) {
    constexpr std::size_t rows = FrameIndex::most_axes / FrameIndex::lanes;
    const std::vector<Row>& projection = walk.index.projection;
    for (std::size_t axis = 0; axis < FrameIndex::most_axes; axis += hn::Lanes(tag)) {
        auto sum = hn::Zero(tag);
        for (std::size_t value = 0; value < projection.size() / rows; ++value) {
            const float* column =
                projection[value * rows + axis / FrameIndex::lanes].lane + axis % FrameIndex::lanes;
            sum = sum + hn::Load(tag, column) * hn::Set(tag, walk.search.query().values[value]);
        }
        hn::Store(sum, tag, walk.place + axis);
    }
}

/// The square of how far the query is from boxes, or from points, along one axis.
template <bool Boxes>
HWY_INLINE hn::Vec<Tag> squared_gap(const Walk& walk, const Row* rows, std::size_t lane, std::size_t axis) {
    const auto place = hn::Set(tag, walk.place[axis]);
    auto nearest = hn::Load(tag, rows[2 + (Boxes ? 2 : 1) * axis].lane + lane);
    if constexpr (Boxes)
        nearest = hn::Min(hn::Max(place, nearest), hn::Load(tag, rows[3 + 2 * axis].lane + lane));
    return (place - nearest) * (place - nearest);
}

/// A bit for each lane of a block that may hold a winner. `costs` gets the least that each of those can cost.
template <bool Boxes>
HWY_INLINE std::uint32_t hopeful_lanes(const Walk& walk, const Row* rows, Row& costs) {
    const auto limit = hn::Set(tag, walk.search.limit());
    const auto remaining = hn::Set(tag, walk.search.least_remaining());
    const auto never = hn::Set(tag, std::numeric_limits<float>::infinity());
    std::uint32_t found = 0;
    for (std::size_t lane = 0; lane < FrameIndex::lanes; lane += hn::Lanes(tag)) {
        auto sum = hn::IfThenElse(remaining <= hn::Load(tag, rows[0].lane + lane),
                                  hn::Load(tag, rows[1].lane + lane), never);
        for (std::size_t axis = 0; axis < walk.index.axes; axis += FrameIndex::axis_step) {
            sum = sum + ((squared_gap<Boxes>(walk, rows, lane, axis) +
                          squared_gap<Boxes>(walk, rows, lane, axis + 1)) +
                         (squared_gap<Boxes>(walk, rows, lane, axis + 2) +
                          squared_gap<Boxes>(walk, rows, lane, axis + 3)));
            // The first eight axes rule out most blocks. Asking oftener costs more in wrong guesses than it
            // saves.
            if (axis == FrameIndex::axis_step && hn::AllFalse(tag, sum <= limit)) break;
        }
        hn::Store(sum, tag, costs.lane + lane);
        std::uint8_t bytes[8] = {};
        hn::StoreMaskBits(tag, sum <= limit, bytes);
        found |= (bytes[0] | static_cast<std::uint32_t>(bytes[1]) << 8U) << lane;
    }
    return found;
}

/// Takes the cheapest of some lanes out of them.
HWY_INLINE std::size_t take_cheapest(std::uint32_t& lanes, const Row& costs) {
    int cheapest = std::countr_zero(lanes);
    float least = costs.lane[cheapest];
    for (std::uint32_t rest = lanes & (lanes - 1); rest != 0; rest &= rest - 1) {
        const int lane = std::countr_zero(rest);
        cheapest = costs.lane[lane] < least ? lane : cheapest;
        least = std::min(least, costs.lane[lane]);
    }
    lanes &= ~(1U << cheapest);
    return static_cast<std::size_t>(cheapest);
}

HWY_INLINE void visit_leaf(Walk& walk, std::size_t leaf) {
    Row costs;
    std::uint32_t lanes =
        hopeful_lanes<false>(walk, &walk.index.points[leaf * walk.index.point_rows()], costs);
    while (lanes != 0) {
        const std::size_t lane = take_cheapest(lanes, costs);
        if (costs.lane[lane] > walk.search.limit()) return;
        walk.search.offer(walk.index.frames[leaf][lane]);
    }
}

void visit_node(Walk& walk, std::size_t number) {
    const FrameIndex::Node& node = walk.index.nodes[number];
    Row costs;
    std::uint32_t lanes = hopeful_lanes<true>(walk, &walk.index.boxes[number * walk.index.box_rows()], costs);
    while (lanes != 0) {
        const std::size_t lane = take_cheapest(lanes, costs);
        if (costs.lane[lane] > walk.search.limit()) return;
        if (!walk.search.allows_tags(node.any_tags[lane], node.all_tags[lane])) continue;
        if ((node.child[lane] & FrameIndex::leaf_bit) != 0) {
            visit_leaf(walk, node.child[lane] & ~FrameIndex::leaf_bit);
        } else {
            visit_node(walk, node.child[lane]);
        }
    }
}

void walk_from_root(const FrameIndex& index, FrameSearch& search) {
    Walk walk{index, search};
    project_query(walk);
    visit_node(walk, 0);
}

}  // namespace
}  // namespace lope::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lope {

HWY_EXPORT(walk_from_root);

void walk_index(const FrameIndex& index, FrameSearch& search) {
    HWY_DYNAMIC_DISPATCH(walk_from_root)(index, search);
}

}  // namespace lope
#endif
