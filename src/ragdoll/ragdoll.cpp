#include <lope/ragdoll/module.hpp>
#include <lope/ragdoll/ragdoll.hpp>

#include "ragdoll/attached.hpp"
#include "ragdoll/mapping.hpp"
#include "ragdoll/scratch.hpp"

#include <algorithm>
#include <cassert>

namespace lope {
namespace {

/// The first body that is not finite, is impossibly fast, or has come off its parent.
std::optional<std::size_t> find_lost(const Rig& rig, std::span<const BodyState> bodies) {
    constexpr float fastest = 1e4F;
    const float widest = rig.description().max_joint_gap;
    for (std::size_t i = 0; i < bodies.size(); ++i) {
        const RigBody& body = rig.bodies()[i];
        const Vector3f gap = transform_point(bodies[i].pose, body.frame.position) -
                             transform_point(bodies[body.parent].pose, body.parent_frame.position);
        const float speeds = length_squared(bodies[i].velocity) + length_squared(bodies[i].angular_velocity);
        const bool whole = length_squared(gap) < widest * widest && speeds < fastest * fastest;
        if (!whole) return i;
    }
    return std::nullopt;
}

std::optional<std::size_t> module_index(const Rig& rig, const FieldTable& table) {
    const std::span<const RagdollModule> modules = rig.description().modules;
    for (std::size_t i = 0; i < modules.size(); ++i) {
        if (modules[i].table == &table) return i;
    }
    return std::nullopt;
}

}  // namespace

Ragdoll::Ragdoll(const Rig& rig, State state, RagdollBodies& bodies)
    : rig_(&rig), state_(state), bodies_(&bodies) {
    assert(state.size() >= rig.layout().size());
}

bool Ragdoll::sense(EventBuffer* events, CharacterId character, Tick tick) {
    CoreMemory& core = core_memory(state_);
    if (!core.started) return true;
    const std::size_t count = rig_->bodies().size();
    PerBody<BodyState> now(count);
    for (std::size_t i = 0; i < count; ++i) now[i] = bodies_->body(i);
    RagdollSenses senses{*this, core.dt, now.span(), {}, events, tick, character};

    if (const std::optional<std::size_t> lost = find_lost(*rig_, now.span())) {
        PerBody<Transform> poses(count);
        read_animated_bodies(poses.span());
        for (std::size_t i = 0; i < count; ++i) bodies_->place(i, {poses[i]});
        core.placed = true;
        senses.raise({.type = events::ragdoll_reset,
                      .subject = static_cast<std::uint32_t>(*lost),
                      .point = poses[0].position});
        return false;
    }
    if (any_module_has(*rig_, state_, &RagdollModule::sense)) {
        std::array<BodyContact, 64> contacts;
        senses.contacts = std::span(contacts).first(bodies_->contacts(contacts));
        call_modules(*rig_, state_, &RagdollModule::sense, senses);
    }
    return true;
}

Transform Ragdoll::followed_place() const {
    const CoreMemory& core = core_memory(state_);
    return core.started ? compose(bodies_->body(0).pose, inverse(core.root)) : core.place;
}

void Ragdoll::read_animated_bodies(std::span<Transform> poses) const {
    const std::span<const BodyMemory> memories = body_memories(*rig_, state_);
    if (!poses.empty()) poses[0] = compose(core_memory(state_).place, core_memory(state_).root);
    for (std::size_t i = 1; i < std::min(poses.size(), memories.size()); ++i) {
        poses[i] = hang_body(*rig_, i, poses[rig_->bodies()[i].parent], memories[i].target);
    }
}

void Ragdoll::set_strength(BodySet bodies, float strength) {
    if (std::isnan(strength)) return;
    const std::span<BodyMemory> memories = body_memories(*rig_, state_);
    for (std::size_t i = 0; i < memories.size(); ++i) {
        if (has_body(bodies, i)) memories[i].strength = std::clamp(strength, 0.0F, 10.0F);
    }
}

float Ragdoll::strength(std::size_t body) const {
    return body < rig_->bodies().size() ? body_memories(*rig_, state_)[body].strength : 0;
}

void Ragdoll::add_impulse(std::size_t body, const Vector3f& impulse) {
    if (body < rig_->bodies().size() && is_finite(impulse))
        body_memories(*rig_, state_)[body].impulse += impulse;
}

void Ragdoll::add_impulse(std::size_t body, const Vector3f& impulse, const Vector3f& point) {
    if (body >= rig_->bodies().size() || !is_finite(point)) return;
    add_impulse(body, impulse);
    if (!core_memory(state_).started) return;
    add_angular_impulse(body, cross(point - bodies_->body(body).pose.position, impulse));
}

void Ragdoll::add_angular_impulse(std::size_t body, const Vector3f& impulse) {
    if (body >= rig_->bodies().size() || !is_finite(impulse)) return;
    body_memories(*rig_, state_)[body].angular_impulse += impulse;
}

void Ragdoll::teleport(const Transform& from, const Transform& to) {
    CoreMemory& core = core_memory(state_);
    if (!core.started || !is_finite(from) || !is_finite(to)) return;
    const Quaternionf turn = normalized(compose(to.rotation, inverse(from.rotation)));
    const auto moved = [&](const Transform& pose) -> Transform {
        return {to.position + rotate(turn, pose.position - from.position),
                normalized(compose(turn, pose.rotation))};
    };
    for (std::size_t i = 0; i < rig_->bodies().size(); ++i) {
        const BodyState body = bodies_->body(i);
        bodies_->place(i,
                       {moved(body.pose), rotate(turn, body.velocity), rotate(turn, body.angular_velocity)});
    }
    core.place = moved(core.place);
    core.placed = true;
}

void Ragdoll::shift_origin(const Vector3f& offset) {
    core_memory(state_).place.position += offset;
    call_modules(*rig_, state_, &RagdollModule::shift_origin, offset);
}

void* Ragdoll::attach(const FieldTable& table, const void* source) {
    const std::optional<std::size_t> index = module_index(*rig_, table);
    if (!index) return nullptr;
    void* memory = state_.data() + RigTables::of(*rig_).module_offsets[*index];
    if (memory != source) table.construct(memory, source);
    core_memory(state_).attached |= 1U << *index;
    return memory;
}

void Ragdoll::detach(const FieldTable& table) {
    if (const std::optional<std::size_t> index = module_index(*rig_, table)) {
        core_memory(state_).attached &= ~(1U << *index);
    }
}

void* Ragdoll::find(const FieldTable& table) const {
    const std::optional<std::size_t> index = module_index(*rig_, table);
    if (!index || (core_memory(state_).attached >> *index & 1U) == 0) return nullptr;
    return state_.data() + RigTables::of(*rig_).module_offsets[*index];
}

void draw_ragdoll(DebugDraw& draw, const Rig& rig, const RagdollBodies& bodies, Colour colour) {
    for (std::size_t i = 0; i < rig.bodies().size(); ++i) {
        const RigBody& body = rig.bodies()[i];
        const Transform pose = bodies.body(i).pose;
        const Vector3f end = Vector3f::UnitY() * body.half_length;
        draw_capsule(draw, transform_point(pose, -end), transform_point(pose, end), body.radius, colour);
    }
}

}  // namespace lope
