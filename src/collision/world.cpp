#include <lope/collision/world.hpp>
#include <lope/core/fields.hpp>
#include <lope/core/state.hpp>

#include "collision/box_tree.hpp"
#include "collision/shape_data.hpp"
#include "collision/world_parts.hpp"
#include "core/hash.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <unordered_map>

namespace lope {

struct WorldBody {
    Collider collider;
    ColliderMotion motion;
    std::optional<Tick> moved_in;
    std::optional<Shape> shape;
    std::uint64_t shape_hash = 0;
    /// Around all that it passes through in the tick when it last moved.
    Aabb bounds;
    BoxTree::Handle leaf = 0;
    /// Whether it has ever moved, and so is listed in the tree of movers too.
    bool mover = false;
    BoxTree::Handle mover_leaf = 0;
    /// Where a mover was added.
    Transform home;
};

namespace {

/// Metres. A collider moves this far before the tree has to be changed.
constexpr float tree_slack = 0.25F;

std::uint64_t hash_of(const WorldBody& body) {
    const Collider& collider = body.collider;
    const Quaternionf& rotation = collider.pose.rotation;
    std::uint64_t hash =
        mix(mix(body.shape_hash, collider.pose.position), Vector3f(rotation.x(), rotation.y(), rotation.z()));
    hash = mix(hash, Vector3f(rotation.w(), collider.mass, collider.trigger ? 1.0F : 0.0F));
    hash = mix(mix(mix(hash, collider.id), collider.layers), collider.surface);
    return mix(hash, reinterpret_cast<std::uintptr_t>(collider.processor));
}

bool is_pose(const Transform& pose) {
    return in_range(pose.position) && std::abs(dot(pose.rotation, pose.rotation) - 1) <= 0.02F;
}

bool is_same(const Transform& a, const Transform& b) {
    return a.position == b.position && a.rotation.coeffs() == b.rotation.coeffs();
}

/// Nothing for one that stands where it was added.
std::optional<Mover> saved_mover(const WorldBody& body, Tick now) {
    const Collider& collider = body.collider;
    if (body.moved_in && *body.moved_in >= std::max<Tick>(now, 1))
        return Mover{body.motion.from, collider.pose, collider.id, *body.moved_in};
    if (is_same(collider.pose, body.home)) return std::nullopt;
    return Mover{collider.pose, collider.pose, collider.id};
}

/// Whether a box that moves by `sweep` ever touches another.
bool on_the_way(const Region& region, const Aabb& box) {
    float enter = 0;
    float leave = 1;
    for (int axis = 0; axis < 3; ++axis) {
        if (std::abs(region.sweep[axis]) < 1e-6F) continue;
        const float a = (box.min[axis] - region.box.max[axis]) / region.sweep[axis];
        const float b = (box.max[axis] - region.box.min[axis]) / region.sweep[axis];
        enter = std::max(enter, std::min(a, b));
        leave = std::min(leave, std::max(a, b));
    }
    return enter <= leave;
}

}  // namespace

struct World::Data {
    std::vector<WorldBody> bodies;
    std::vector<std::uint32_t> spare;
    std::unordered_map<ColliderId, std::uint32_t> index_of;
    BoxTree all;
    BoxTree movers;
    /// The movers' indices, by rising id.
    std::vector<std::uint32_t> mover_list;
    /// The sum of the hashes of the bodies that have never moved. Content, not a counter, so that a cache
    /// is right for whatever world it meets.
    std::uint64_t still_hash = 0;

    WorldBody* find(ColliderId id) {
        const auto found = index_of.find(id);
        return found == index_of.end() ? nullptr : &bodies[found->second];
    }

    auto mover_place(ColliderId id) {
        return std::ranges::lower_bound(mover_list, id, {},
                                        [&](std::uint32_t index) { return bodies[index].collider.id; });
    }

    bool relocate(ColliderId id, const Transform& pose, std::optional<Tick> tick) {
        WorldBody* body = find(id);
        if (!body || !is_pose(pose)) return false;
        if (!body->mover) {
            still_hash -= hash_of(*body);
            body->mover = true;
            body->home = body->collider.pose;
            mover_list.insert(mover_place(id), index_of[id]);
            body->mover_leaf = movers.insert(all.box(body->leaf), index_of[id]);
        }
        if (!tick || body->moved_in != tick) body->motion.from = tick ? body->collider.pose : pose;
        body->collider.pose = pose;
        body->moved_in = is_same(body->motion.from, pose) ? std::nullopt : tick;
        body->bounds = bounds_of(body->collider, body->motion);
        if (!encloses(all.box(body->leaf), body->bounds)) {
            all.update(body->leaf, grown(body->bounds, tree_slack));
            movers.update(body->mover_leaf, all.box(body->leaf));
        }
        return true;
    }
};

const FieldTable& Mover::fields() {
    static constexpr Field list[] = {LOPE_FIELD(Mover, from), LOPE_FIELD(Mover, pose), LOPE_FIELD(Mover, id),
                                     LOPE_FIELD(Mover, moved_in)};
    static constexpr auto table = make_table<Mover>(list);
    return table;
}

World::World() : data_(std::make_unique<Data>()) {}
World::World(World&& other) noexcept = default;
World& World::operator=(World&& other) noexcept = default;
World::~World() = default;

Status World::add(const Shape& shape, const Collider& collider) {
    const auto refusal = [&](const char* cause) {
        return Error{"", fmt::format("collider {}", collider.id), cause};
    };
    if (collider.id == no_collider) return refusal("this id stands for no collider");
    if (data_->find(collider.id)) return refusal("another collider has this id");
    if (!in_range(collider.pose.position)) return refusal("its position is not finite, or is too far away");
    if (!is_pose(collider.pose)) return refusal("its rotation is not a unit quaternion");
    if (!(collider.mass >= 0) || !std::isfinite(collider.mass))
        return refusal("its mass is below zero or not finite");

    if (data_->spare.empty()) {
        data_->spare.push_back(static_cast<std::uint32_t>(data_->bodies.size()));
        data_->bodies.emplace_back();
        data_->movers.reserve(data_->bodies.capacity());
        data_->mover_list.reserve(data_->bodies.capacity());
    }
    const std::uint32_t index = data_->spare.back();
    data_->spare.pop_back();
    WorldBody& body = data_->bodies[index];
    body = {collider, {collider.pose, shape.bounds()}, std::nullopt, shape, shape.data_->hash};
    body.bounds = bounds_of(collider, body.motion);
    body.leaf = data_->all.insert(body.bounds, index);
    data_->index_of.emplace(collider.id, index);
    data_->still_hash += hash_of(body);
    return success;
}

Status World::add(const Result<Shape>& shape, const Collider& collider) {
    if (!shape) return located(shape.errors(), "", fmt::format("collider {}", collider.id));
    return add(*shape, collider);
}

bool World::remove(ColliderId id) {
    WorldBody* body = data_->find(id);
    if (!body) return false;
    data_->all.remove(body->leaf);
    if (body->mover) {
        data_->movers.remove(body->mover_leaf);
        data_->mover_list.erase(data_->mover_place(id));
    } else {
        data_->still_hash -= hash_of(*body);
    }
    body->shape.reset();
    data_->spare.push_back(data_->index_of[id]);
    data_->index_of.erase(id);
    return true;
}

bool World::move(ColliderId id, const Transform& pose, Tick tick) {
    return data_->relocate(id, pose, tick);
}

bool World::place(ColliderId id, const Transform& pose) {
    return data_->relocate(id, pose, std::nullopt);
}

void World::save(std::vector<Mover>& movers, Tick now) const {
    movers.clear();
    movers.reserve(data_->mover_list.size());
    for (const std::uint32_t index : data_->mover_list) {
        if (const std::optional<Mover> mover = saved_mover(data_->bodies[index], now))
            movers.push_back(*mover);
    }
}

std::uint64_t WorldParts::hash_movers(const World& world, Tick now, std::uint64_t hash) {
    for (const std::uint32_t index : world.data_->mover_list) {
        if (const std::optional<Mover> mover = saved_mover(world.data_->bodies[index], now))
            hash = hash_fields(Mover::fields(), &*mover, hash);
    }
    return hash;
}

void World::restore(std::span<const Mover> movers) {
    for (const std::uint32_t index : data_->mover_list) {
        const WorldBody& body = data_->bodies[index];
        if (std::ranges::binary_search(movers, body.collider.id, {}, &Mover::id)) continue;
        if (body.moved_in || !is_same(body.collider.pose, body.home)) place(body.collider.id, body.home);
    }
    for (const Mover& mover : movers) {
        if (!is_pose(mover.from) || !is_pose(mover.pose)) continue;
        place(mover.id, mover.moved_in == 0 ? mover.pose : mover.from);
        if (mover.moved_in != 0) move(mover.id, mover.pose, mover.moved_in);
    }
}

const Collider* World::find(ColliderId id) const {
    const WorldBody* body = data_->find(id);
    return body ? &body->collider : nullptr;
}

void World::shift_origin(const Vector3f& offset) {
    if (!in_range(offset)) return;
    data_->still_hash = 0;
    for (WorldBody& body : data_->bodies) {
        if (!body.shape) continue;
        body.collider.pose.position += offset;
        body.motion.from.position += offset;
        body.home.position += offset;
        body.bounds = bounds_of(body.collider, body.motion);
        data_->all.update(body.leaf, body.bounds);
        if (body.mover) {
            data_->movers.update(body.mover_leaf, body.bounds);
        } else {
            data_->still_hash += hash_of(body);
        }
    }
}

void World::gather(const Region& region, Tick tick, ShapeSink& sink) const {
    const Aabb bounds = bounds_of(region);
    const bool sweeps = length_squared(region.sweep) > 0;
    const auto touches = [&](const Aabb& box) {
        return overlaps(box, bounds) && (!sweeps || on_the_way(region, box));
    };
    data_->all.search(touches, [&](std::uint32_t index) {
        const WorldBody& body = data_->bodies[index];
        if (!overlaps(body.bounds, bounds)) return;
        if (sink.begin(body.collider, body.moved_in == tick ? &body.motion : nullptr))
            body.shape->gather(sink);
    });
}

std::uint64_t World::revision(const Aabb& bounds, Tick tick) const {
    std::uint64_t hash = data_->still_hash;
    bool moving = false;
    data_->movers.search([&](const Aabb& box) { return overlaps(box, bounds); },
                         [&](std::uint32_t index) {
                             const WorldBody& body = data_->bodies[index];
                             if (!overlaps(body.bounds, bounds)) return;
                             moving = moving || body.moved_in == tick;
                             hash += hash_of(body);
                         });
    return moving ? 0 : hash | 1U;
}

}  // namespace lope
