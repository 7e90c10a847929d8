#pragma once

#include "collision/boxes.hpp"

#include <array>
#include <vector>

namespace lope {

/// A balanced binary tree of boxes that come, go and move.
class BoxTree {
public:
    using Handle = std::uint32_t;

    Handle insert(const Aabb& box, std::uint32_t item);
    void remove(Handle leaf);
    /// Allocates nothing.
    void update(Handle leaf, const Aabb& box);
    /// Makes room for this many leaves, so that inserting them allocates nothing.
    void reserve(std::size_t leaves) { nodes_.reserve(2 * leaves); }
    const Aabb& box(Handle leaf) const { return nodes_[leaf].box; }

    /// Calls `visit(item)` for each leaf whose box passes `test`, as must all boxes around it.
    template <typename Test, typename Visit>
    void search(const Test& test, const Visit& visit) const {
        if (root_ != none) search_from(root_, test, visit);
    }

private:
    static constexpr Handle none = ~0U;

    struct Node {
        Aabb box;
        Handle parent = none;  ///< For a spare node, the next spare one.
        std::array<Handle, 2> children{none, none};
        std::uint32_t item = 0;
        int height = 0;
    };

    template <typename Test, typename Visit>
    void search_from(Handle index, const Test& test, const Visit& visit) const {
        const Node& node = nodes_[index];
        if (!test(node.box)) return;
        if (node.height == 0) return visit(node.item);
        for (const Handle child : node.children) search_from(child, test, visit);
    }

    Handle take_node();
    void release_node(Handle index);
    void link(Handle leaf);
    void unlink(Handle leaf);
    void replace_child(Handle parent, Handle old_child, Handle new_child);
    void refit(Handle index);
    void balance_upwards(Handle index);

    std::vector<Node> nodes_;
    Handle root_ = none;
    Handle spare_ = none;
};

}  // namespace lope
