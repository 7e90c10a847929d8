#include "collision/engine_colliders.hpp"

#include <fmt/format.h>

namespace lope {

Status EngineColliders::describe(Handle handle, const Collider& collider) {
    const auto refusal = [&](const char* cause) {
        return Error{"", fmt::format("collider {}", collider.id), cause};
    };
    if (collider.id >= unnamed) return refusal("ids from 2147483648 up are for bodies with no description");
    if (handle_of(collider.id).value_or(handle) != handle) return refusal("another collider has this id");
    forget(handle);
    described_[handle] = collider;
    handles_[collider.id] = handle;
    return success;
}

void EngineColliders::forget(Handle handle) {
    const auto found = described_.find(handle);
    if (found == described_.end()) return;
    handles_.erase(found->second.id);
    described_.erase(found);
}

Collider EngineColliders::description(Handle handle, std::uint32_t number) const {
    const auto found = described_.find(handle);
    return found == described_.end() ? Collider{.id = number | unnamed} : found->second;
}

std::optional<EngineColliders::Handle> EngineColliders::handle_of(ColliderId id) const {
    const auto found = handles_.find(id);
    return found == handles_.end() ? std::nullopt : std::optional(found->second);
}

void EngineColliders::begin_movers(Tick tick) {
    tick_ = tick;
    for (const BoxTree::Handle leaf : leaves_) tree_.remove(leaf);
    leaves_.clear();
    movers_.clear();
}

void EngineColliders::add_mover(const Mover& mover) {
    // One that has gone wrong would spoil the tree's boxes for all the others.
    const auto sound = [](const Transform& pose) {
        return in_range(pose.position) && is_finite(pose.rotation);
    };
    if (sound(mover.collider.pose) && sound(mover.motion.from)) movers_.push_back(mover);
}

void EngineColliders::end_movers() {
    std::sort(movers_.begin(), movers_.end(),
              [](const Mover& a, const Mover& b) { return a.handle < b.handle; });
    for (std::uint32_t i = 0; i < movers_.size(); ++i)
        leaves_.push_back(tree_.insert(bounds_of(movers_[i].collider, movers_[i].motion), i));
}

bool EngineColliders::moves(Handle handle, Tick tick) const {
    if (tick != tick_) return false;
    const auto found = std::partition_point(movers_.begin(), movers_.end(),
                                            [&](const Mover& mover) { return mover.handle < handle; });
    return found != movers_.end() && found->handle == handle;
}

void add_round_solid(ShapeSink& sink, const Transform& place, std::span<const Ring> rings) {
    constexpr std::uint32_t sides = 32;
    const auto count = static_cast<std::uint32_t>(std::min(rings.size(), most_rings));
    std::array<Vector3f, most_rings * sides> vertices;
    std::array<Triangle, 2 * most_rings * sides> triangles;
    std::size_t used = 0;
    for (std::uint32_t side = 0; side < sides; ++side) {
        const float angle = 2 * pi * static_cast<float>(side) / sides;
        const Vector3f out(sin(angle), 0, cos(angle));
        const std::uint32_t here = side * count;
        const std::uint32_t next = (side + 1) % sides * count;
        for (std::uint32_t i = 0; i < count; ++i) {
            vertices[here + i] = transform_point(place, out * rings[i].radius + Vector3f(0, rings[i].y, 0));
            if (i == 0) continue;
            if (rings[i - 1].radius > 0) triangles[used++] = {here + i - 1, next + i - 1, next + i};
            if (rings[i].radius > 0) triangles[used++] = {here + i - 1, next + i, here + i};
        }
        if (side == 0 || next == 0) continue;
        const std::uint32_t top = count - 1;
        if (rings[0].radius > 0) triangles[used++] = {0, next, here};
        if (rings[top].radius > 0) triangles[used++] = {top, here + top, next + top};
    }
    sink.add_hull(std::span(vertices).first(std::size_t{count} * sides), std::span(triangles).first(used));
}

}  // namespace lope
