#include <lope/ragdoll/rig.hpp>

#include "core/suggest.hpp"
#include "ragdoll/follow_state.hpp"
#include "ragdoll/reference.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace lope {
namespace {

/// Of a solid capsule along Y: a cylinder and two hemispheres.
Vector3f capsule_inertia(float mass, float radius, float half_length) {
    const float cylinder = mass * half_length / (half_length + radius * 2 / 3);
    const float ends = mass - cylinder;
    const float square = radius * radius;
    const float across = cylinder * (square / 4 + half_length * half_length / 3) +
                         ends * (square * 2 / 5 + half_length * (half_length + radius * 3 / 4));
    return {across, cylinder * square / 2 + ends * square * 2 / 5, across};
}

/// Where a body is in model space, in the reference pose.
Transform capsule_place(const BodyDefinition& body) {
    const Vector3f axis = normalized(body.to - body.from, Vector3f::UnitY());
    return {(body.from + body.to) / 2, rotation_between(Vector3f::UnitY(), axis)};
}

/// Gives each body its joint and its parent, or says what is wrong with the tree.
Errors link_bodies(const Skeleton& skeleton, std::span<const BodyDefinition> definitions,
                   std::vector<RigBody>& bodies) {
    Errors errors;
    for (const BodyDefinition& definition : definitions) {
        const std::string place = fmt::format("body \"{}\"", definition.name);
        const auto fail = [&](std::string cause) { errors.push_back({"", place, std::move(cause)}); };
        for (Error& error : located(validate(BodyDefinition::fields(), &definition), "", place)) {
            errors.push_back(std::move(error));
        }
        if (definition.limits.min_twist > definition.limits.max_twist) fail("min_twist is above max_twist");
        const Result<std::size_t> joint = joint_named(skeleton, definition.joint, place);
        if (!joint) {
            // Later bodies would only be blamed for lacking this one.
            errors.push_back(joint.errors().front());
            return errors;
        }
        std::optional<std::size_t> parent;
        for (std::size_t i = 0; i < bodies.size(); ++i) {
            const RigBody& other = bodies[i];
            if (other.name == definition.name) fail("another body has this name");
            if (other.joint == *joint) fail(fmt::format("\"{}\" has the same joint", other.name));
            if (is_ancestor(skeleton, *joint, other.joint)) {
                fail(fmt::format("it must come before \"{}\", which hangs from it", other.name));
            }
            if (is_ancestor(skeleton, other.joint, *joint)) parent = i;
        }
        if (!parent && !bodies.empty()) {
            fail(fmt::format("its joint is not below that of the root, \"{}\"", bodies[0].name));
        }
        bodies.push_back({.name = definition.name, .joint = *joint, .parent = parent.value_or(0)});
    }
    return errors;
}

void shape_body(RigBody& body, const BodyDefinition& definition, const BodyDefinition& parent,
                const JointTransform& joint) {
    const Transform place = capsule_place(definition);
    body.radius = definition.radius;
    body.half_length = length(Vector3f(definition.to - definition.from)) / 2;
    body.mass = definition.mass;
    body.inertia = capsule_inertia(body.mass, body.radius, body.half_length).cwiseMax(definition.min_inertia);
    body.in_joint = compose(inverse(Transform{joint.position, joint.rotation}), place);
    body.frame = compose(inverse(place), Transform{joint.position, normalized(definition.axes)});
    body.parent_frame =
        compose(inverse(capsule_place(parent)), Transform{joint.position, normalized(definition.centre)});
    body.limits = definition.limits;
}

/// Of a body and all that hangs from it, about its pivot in the reference pose. A ball joint takes its
/// heaviest axis, since a limb that bends carries as much about its twist axis as about the others.
float carried_inertia(const Skeleton& skeleton, std::span<const RigBody> bodies,
                      std::span<const BodyDefinition> definitions, std::size_t index) {
    const Transform pivot = compose(capsule_place(definitions[index]), bodies[index].frame);
    const int axes = index > 0 && bodies[index].limits.type == JointType::hinge ? 1 : 3;
    Vector3f sums = Vector3f::Zero();
    for (std::size_t i = index; i < bodies.size(); ++i) {
        if (i != index && !is_ancestor(skeleton, bodies[index].joint, bodies[i].joint)) continue;
        const Transform place = capsule_place(definitions[i]);
        for (int k = 0; k < axes; ++k) {
            const Vector3f axis = rotate(pivot.rotation, Vector3f::Unit(k));
            const Vector3f own = rotate(inverse(place.rotation), axis);
            sums[k] += dot(own, Vector3f(own.cwiseProduct(bodies[i].inertia))) +
                       bodies[i].mass * length_squared(flatten(place.position - pivot.position, axis));
        }
    }
    return std::max({sums.x(), sums.y(), sums.z()});
}

Spring spring_for(const DriveSettings& drive, float inertia, float limit) {
    const float rate = 2 * pi * drive.frequency;
    return {inertia * rate * rate, 2 * drive.damping_ratio * inertia * rate, limit};
}

Result<std::vector<std::uint64_t>> ignored_pairs(const Rig& rig, const RigDefinition& definition) {
    std::vector<std::uint64_t> ignored(rig.bodies().size());
    const auto ignore = [&](std::size_t a, std::size_t b) {
        ignored[a] |= std::uint64_t{1} << b;
        ignored[b] |= std::uint64_t{1} << a;
    };
    std::vector<std::string> names;
    for (std::size_t i = 0; i < ignored.size(); ++i) {
        ignore(i, i);
        ignore(i, rig.bodies()[i].parent);
        names.push_back(rig.bodies()[i].name);
    }
    for (const auto& [first, second] : definition.no_collision) {
        const std::optional<std::size_t> a = rig.find(first);
        const std::optional<std::size_t> b = rig.find(second);
        if (!a || !b) return Error{"", "no_collision", unknown_name("body", a ? second : first, names)};
        ignore(*a, *b);
    }
    return ignored;
}

}  // namespace

Result<Rig> Rig::create(const Skeleton& skeleton, std::span<const JointTransform> reference,
                        const RigDefinition& definition) {
    const std::vector<BodyDefinition>& bodies = definition.bodies;
    if (bodies.empty() || bodies.size() > capacity) {
        return Error{"", "bodies", fmt::format("a rig has 1 to {}, not {}", capacity, bodies.size())};
    }
    const Result<std::vector<JointTransform>> model = reference_in_model(skeleton, reference);
    if (!model) return model.errors();
    Rig rig;
    Errors errors = link_bodies(skeleton, bodies, rig.bodies_);
    for (Error& error : located(validate(FollowSettings::fields(), &definition.follow), "", "follow")) {
        errors.push_back(std::move(error));
    }
    if (!errors.empty()) return errors;
    Result<std::vector<std::uint64_t>> ignored = ignored_pairs(rig, definition);
    if (!ignored) return ignored.errors();

    for (std::size_t i = 0; i < bodies.size(); ++i) {
        RigBody& body = rig.bodies_[i];
        shape_body(body, bodies[i], bodies[body.parent], (*model)[body.joint]);
        rig.mass_ += body.mass;
    }
    for (std::size_t i = 0; i < bodies.size(); ++i) {
        const float inertia = carried_inertia(skeleton, rig.bodies_, bodies, i);
        rig.bodies_[i].drive = spring_for(bodies[i].drive, inertia, bodies[i].drive.max_torque);
    }
    rig.root_pull_ = spring_for(bodies[0].drive, rig.mass_, rig.mass_ * definition.follow.max_acceleration);
    rig.ignored_ = *std::move(ignored);
    rig.follow_ = definition.follow;
    rig.skeleton_ = skeleton;
    rig.reference_.assign(reference.begin(), reference.end());
    rig.layout_.add("follow", FollowState::fields());
    rig.layout_.add("joints", JointMemory::fields(), static_cast<std::uint32_t>(bodies.size()));
    return rig;
}

std::optional<std::size_t> Rig::find(std::string_view body) const {
    for (std::size_t i = 0; i < bodies_.size(); ++i) {
        if (bodies_[i].name == body) return i;
    }
    return std::nullopt;
}

bool Rig::collides(std::size_t a, std::size_t b) const {
    return (ignored_[a] >> b & 1U) == 0;
}

}  // namespace lope
