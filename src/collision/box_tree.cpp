#include "collision/box_tree.hpp"

namespace lope {

BoxTree::Handle BoxTree::insert(const Aabb& box, std::uint32_t item) {
    const Handle leaf = take_node();
    nodes_[leaf].box = box;
    nodes_[leaf].item = item;
    link(leaf);
    return leaf;
}

void BoxTree::remove(Handle leaf) {
    unlink(leaf);
    release_node(leaf);
}

void BoxTree::update(Handle leaf, const Aabb& box) {
    unlink(leaf);
    nodes_[leaf].box = box;
    link(leaf);
}

BoxTree::Handle BoxTree::take_node() {
    if (spare_ == none) {
        nodes_.emplace_back();
        return static_cast<Handle>(nodes_.size() - 1);
    }
    const Handle index = spare_;
    spare_ = nodes_[index].parent;
    nodes_[index] = {};
    return index;
}

void BoxTree::release_node(Handle index) {
    nodes_[index].parent = spare_;
    spare_ = index;
}

void BoxTree::link(Handle leaf) {
    if (root_ == none) {
        replace_child(none, none, leaf);
        return;
    }
    const Aabb box = nodes_[leaf].box;
    const auto cost = [&](Handle index) {
        const Node& node = nodes_[index];
        return area_of(merged(node.box, box)) - (node.height == 0 ? 0 : area_of(node.box));
    };
    Handle sibling = root_;
    while (nodes_[sibling].height > 0) {
        const auto [left, right] = nodes_[sibling].children;
        sibling = cost(left) <= cost(right) ? left : right;
    }
    const Handle fork = take_node();
    replace_child(nodes_[sibling].parent, sibling, fork);
    nodes_[fork].children = {sibling, leaf};
    nodes_[sibling].parent = nodes_[leaf].parent = fork;
    balance_upwards(fork);
}

void BoxTree::unlink(Handle leaf) {
    const Handle fork = nodes_[leaf].parent;
    if (fork == none) {
        root_ = none;
        return;
    }
    const auto [left, right] = nodes_[fork].children;
    const Handle above = nodes_[fork].parent;
    replace_child(above, fork, left == leaf ? right : left);
    release_node(fork);
    balance_upwards(above);
}

void BoxTree::replace_child(Handle parent, Handle old_child, Handle new_child) {
    nodes_[new_child].parent = parent;
    if (parent == none) {
        root_ = new_child;
        return;
    }
    auto& children = nodes_[parent].children;
    children[children[0] == old_child ? 0 : 1] = new_child;
}

void BoxTree::refit(Handle index) {
    const auto [left, right] = nodes_[index].children;
    nodes_[index].box = merged(nodes_[left].box, nodes_[right].box);
    nodes_[index].height = 1 + std::max(nodes_[left].height, nodes_[right].height);
}

void BoxTree::balance_upwards(Handle index) {
    const auto by_height = [&](Handle parent) {
        const auto [left, right] = nodes_[parent].children;
        return nodes_[left].height <= nodes_[right].height ? std::pair(left, right) : std::pair(right, left);
    };
    for (; index != none; index = nodes_[index].parent) {
        const auto [low, tall] = by_height(index);
        if (nodes_[tall].height - nodes_[low].height > 1) {
            const Handle raised = by_height(tall).second;
            replace_child(index, low, raised);
            replace_child(tall, raised, low);
            refit(tall);
        }
        refit(index);
    }
}

}  // namespace lope
