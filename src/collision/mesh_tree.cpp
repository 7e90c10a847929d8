#include "collision/mesh_tree.hpp"

#include "collision/boxes.hpp"

#include <algorithm>

namespace lope {
namespace {

struct MeshItem {
    Aabb box;
    std::uint32_t triangle = 0;
};

using MeshItems = std::span<MeshItem>;

Aabb box_around(MeshItems items) {
    Aabb box = empty_box();
    for (const MeshItem& item : items) box = merged(box, item.box);
    return box;
}

/// A cut between bins of the items' centres along one axis.
struct Cut {
    static constexpr std::size_t bins = 16;

    int axis = 0;
    float start = 0;
    float scale = 0;
    std::size_t first_right = 0;
    float cost = std::numeric_limits<float>::max();

    std::size_t bin_of(const MeshItem& item) const {
        return std::min(bins - 1, static_cast<std::size_t>((centre_of(item.box)[axis] - start) * scale));
    }
};

/// By the surface area heuristic.
Cut best_cut(MeshItems items, const Aabb& centres, int axis) {
    const float extent = centres.max[axis] - centres.min[axis];
    if (extent < 1e-6F) return {};
    Cut cut{axis, centres.min[axis], Cut::bins / extent};
    std::array<Aabb, Cut::bins> boxes;
    std::array<float, Cut::bins> counts{};
    boxes.fill(empty_box());
    for (const MeshItem& item : items) {
        const std::size_t bin = cut.bin_of(item);
        boxes[bin] = merged(boxes[bin], item.box);
        ++counts[bin];
    }
    // The first and last bins are never empty, so neither is a side.
    std::array<float, Cut::bins> right_cost{};
    Aabb side = empty_box();
    float count = 0;
    for (std::size_t bin = Cut::bins; bin-- > 1;) {
        side = merged(side, boxes[bin]);
        count += counts[bin];
        right_cost[bin] = area_of(side) * count;
    }
    side = empty_box();
    count = 0;
    for (std::size_t bin = 1; bin < Cut::bins; ++bin) {
        side = merged(side, boxes[bin - 1]);
        count += counts[bin - 1];
        if (const float cost = area_of(side) * count + right_cost[bin]; cost < cut.cost) {
            cut.cost = cost;
            cut.first_right = bin;
        }
    }
    return cut;
}

/// Reorders the items into two groups, and returns the size of the first.
std::size_t split_items(MeshItems items, bool evenly) {
    Aabb centres = empty_box();
    for (const MeshItem& item : items) centres = merged(centres, centre_of(item.box));
    Cut best;
    for (int axis = 0; axis < 3 && !evenly; ++axis) {
        if (const Cut cut = best_cut(items, centres, axis); cut.cost < best.cost) best = cut;
    }
    if (best.first_right > 0) {
        const auto left = [&](const MeshItem& item) { return best.bin_of(item) < best.first_right; };
        return static_cast<std::size_t>(std::partition(items.begin(), items.end(), left) - items.begin());
    }
    const Vector3f extent = centres.max - centres.min;
    const auto axis = std::max_element(extent.data(), extent.data() + 3) - extent.data();
    std::nth_element(items.begin(), items.begin() + std::ssize(items) / 2, items.end(),
                     [&](const MeshItem& a, const MeshItem& b) { return a.box.min[axis] < b.box.min[axis]; });
    return items.size() / 2;
}

std::vector<MeshItems> group_items(MeshItems items, std::size_t depth) {
    std::vector<MeshItems> groups;
    if (items.size() <= MeshNode::width) {
        for (std::size_t i = 0; i < items.size(); ++i) groups.push_back(items.subspan(i, 1));
        return groups;
    }
    groups.push_back(items);
    while (groups.size() < MeshNode::width) {
        const auto smaller = [](MeshItems a, MeshItems b) { return a.size() < b.size(); };
        MeshItems& largest = *std::max_element(groups.begin(), groups.end(), smaller);
        if (largest.size() <= MeshNode::width) break;
        // Even splits in the lower half of the tree bound its depth, whatever the mesh.
        const std::size_t size = split_items(largest, depth >= MeshTree::deepest / 2 - 1);
        const MeshItems rest = largest.subspan(size);
        largest = largest.first(size);
        groups.push_back(rest);
    }
    return groups;
}

std::uint32_t build_node(MeshTree& tree, const TriangleMesh& mesh, MeshItems items, std::size_t depth) {
    const auto index = static_cast<std::uint32_t>(tree.nodes.size());
    tree.nodes.emplace_back();
    const std::vector<MeshItems> groups = group_items(items, depth);
    MeshNode node{};
    for (std::size_t i = 0; i < MeshNode::width; ++i) {
        const Aabb box = i < groups.size() ? box_around(groups[i]) : empty_box();
        for (int axis = 0; axis < 3; ++axis) {
            node.min[axis][i] = box.min[axis];
            node.max[axis][i] = box.max[axis];
        }
    }
    for (std::size_t i = 0; i < groups.size(); ++i) {
        if (groups[i].size() > 1) {
            node.child[i] = build_node(tree, mesh, groups[i], depth + 1);
            continue;
        }
        const Triangle& corners = mesh.triangles[groups[i].front().triangle];
        node.child[i] = MeshNode::leaf | static_cast<std::uint32_t>(tree.triangles.size());
        tree.triangles.push_back(
            {mesh.vertices[corners[0]], mesh.vertices[corners[1]], mesh.vertices[corners[2]]});
    }
    tree.nodes[index] = node;
    return index;
}

}  // namespace

MeshTree build_mesh_tree(const TriangleMesh& mesh) {
    std::vector<MeshItem> items;
    items.reserve(mesh.triangles.size());
    for (const Triangle& triangle : mesh.triangles) {
        Aabb box = empty_box();
        for (const std::uint32_t corner : triangle) box = merged(box, mesh.vertices[corner]);
        items.push_back({box, static_cast<std::uint32_t>(items.size())});
    }
    MeshTree tree;
    tree.triangles.reserve(items.size());
    build_node(tree, mesh, items, 0);
    return tree;
}

}  // namespace lope
