#include "collision/boxes.hpp"
#include "collision/mesh_tree.hpp"
#include "core/prefetch.hpp"

#include <array>
#include <bit>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "collision/mesh_kernels.cpp"
#include "core/kernels.hpp"

HWY_BEFORE_NAMESPACE();
namespace lope::HWY_NAMESPACE {
namespace {

namespace hn = LOPE_LANES;

using Tag = hn::CappedTag<float, MeshNode::width>;
constexpr Tag tag;

struct Search {
    Aabb bounds;
    Aabb start;
    bool sweeps = false;
    Vector3f pace;  ///< The share of the sweep that a metre along each axis takes.
};

HWY_INLINE hn::Mask<Tag> on_the_way(const MeshNode& node, std::size_t lane, const Search& search) {
    auto enter = hn::Zero(tag);
    auto leave = hn::Set(tag, 1.0F);
    for (int axis = 0; axis < 3; ++axis) {
        const auto pace = hn::Set(tag, search.pace[axis]);
        const auto a = (hn::Load(tag, node.min[axis] + lane) - hn::Set(tag, search.start.max[axis])) * pace;
        const auto b = (hn::Load(tag, node.max[axis] + lane) - hn::Set(tag, search.start.min[axis])) * pace;
        enter = hn::Max(enter, hn::Min(a, b));
        leave = hn::Min(leave, hn::Max(a, b));
    }
    return enter <= leave;
}

/// A bit for each child that the search touches.
HWY_INLINE std::uint32_t touched_children(const MeshNode& node, const Search& search) {
    std::uint32_t found = 0;
    for (std::size_t lane = 0; lane < MeshNode::width; lane += hn::Lanes(tag)) {
        auto gap = hn::Zero(tag);
        for (int axis = 0; axis < 3; ++axis) {
            const auto past = hn::Load(tag, node.min[axis] + lane) - hn::Set(tag, search.bounds.max[axis]);
            const auto before = hn::Set(tag, search.bounds.min[axis]) - hn::Load(tag, node.max[axis] + lane);
            gap = hn::Max(gap, hn::Max(past, before));
        }
        auto touched = gap <= hn::Zero(tag);
        if (search.sweeps) touched = hn::And(touched, on_the_way(node, lane, search));
        std::uint8_t bytes[8] = {};
        hn::StoreMaskBits(tag, touched, bytes);
        found |= (bytes[0] | static_cast<std::uint32_t>(bytes[1]) << 8U) << lane;
    }
    return found;
}

void search_tree(const MeshTree& tree, const Region& region, ShapeSink& sink) {
    Search search{swept(region.box, region.sweep), region.box, length_squared(region.sweep) > 0,
                  Vector3f::Zero()};
    for (int axis = 0; axis < 3 && search.sweeps; ++axis) {
        search.pace[axis] = std::abs(region.sweep[axis]) > 1e-9F ? 1 / region.sweep[axis] : 1e9F;
    }
    std::uint32_t stack[MeshTree::deepest * MeshNode::width];
    std::size_t size = 0;
    stack[size++] = 0;
    // Triangles are seldom in the cache, so each waits its turn here while it is fetched.
    std::array<std::uint32_t, 32> found;
    std::size_t count = 0;
    const auto flush = [&] {
        for (const std::uint32_t index : std::span(found).first(std::exchange(count, 0))) {
            const auto& [a, b, c] = tree.triangles[index];
            sink.add_triangle(a, b, c);
        }
    };
    while (size > 0) {
        const MeshNode& node = tree.nodes[stack[--size]];
        for (std::uint32_t bits = touched_children(node, search); bits != 0; bits &= bits - 1) {
            const std::uint32_t child = node.child[std::countr_zero(bits)];
            if ((child & MeshNode::leaf) == 0) {
                stack[size++] = child;
                prefetch(&tree.nodes[child], sizeof(MeshNode));
                continue;
            }
            if (count == found.size()) flush();
            found[count] = child & ~MeshNode::leaf;
            prefetch(&tree.triangles[found[count++]], sizeof(tree.triangles[0]));
        }
    }
    flush();
}

}  // namespace
}  // namespace lope::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lope {

HWY_EXPORT(search_tree);

void gather_triangles(const MeshTree& tree, const Region& region, ShapeSink& sink) {
    HWY_DYNAMIC_DISPATCH(search_tree)(tree, region, sink);
}

}  // namespace lope
#endif
