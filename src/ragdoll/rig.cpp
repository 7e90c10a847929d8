#include <lope/ragdoll/module.hpp>
#include <lope/ragdoll/rig.hpp>

#include "ragdoll/checks.hpp"
#include "ragdoll/memory.hpp"
#include "ragdoll/reference.hpp"
#include "ragdoll/tables.hpp"

#include <fmt/format.h>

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
Transform capsule_place(const BodyDescription& body) {
    const Vector3f axis = normalized(body.to - body.from, Vector3f::UnitY());
    return {(body.from + body.to) / 2, rotation_between(Vector3f::UnitY(), axis)};
}

/// The last of some bodies whose joint is above `joint`.
std::optional<std::size_t> body_above(const Skeleton& skeleton, std::span<const RigBody> bodies,
                                      std::size_t joint) {
    for (std::size_t i = bodies.size(); i-- > 0;) {
        if (is_ancestor(skeleton, bodies[i].joint, joint)) return i;
    }
    return std::nullopt;
}

/// Gives each body its joint and its parent, or says what is wrong with the tree.
Errors link_bodies(const Skeleton& skeleton, std::span<const BodyDescription> definitions,
                   std::vector<RigBody>& bodies) {
    Errors errors;
    for (const BodyDescription& description : definitions) {
        const std::string place = body_place(description.name);
        const auto fail = [&](std::string cause) { errors.push_back({"", place, std::move(cause)}); };
        const Result<std::size_t> joint = joint_named(skeleton, description.joint, place);
        if (!joint) {
            // Later bodies would only be blamed for lacking this one.
            errors.push_back(joint.errors().front());
            return errors;
        }
        for (const RigBody& other : bodies) {
            if (is_ancestor(skeleton, *joint, other.joint)) {
                fail(fmt::format("it must come before \"{}\", which hangs from it", other.name));
            }
        }
        const std::optional<std::size_t> parent = body_above(skeleton, bodies, *joint);
        if (!parent && !bodies.empty()) {
            fail(fmt::format("its joint is not below that of the root, \"{}\"", bodies[0].name));
        }
        if (!description.parent.empty() && (!parent || bodies[*parent].name != description.parent)) {
            fail(fmt::format("its joint does not hang directly from that of \"{}\"", description.parent));
        }
        bodies.push_back({.name = description.name, .joint = *joint, .parent = parent.value_or(0)});
    }
    return errors;
}

void shape_body(RigBody& body, const BodyDescription& description, const BodyDescription& parent,
                const JointTransform& joint) {
    const Transform place = capsule_place(description);
    body.radius = description.radius;
    body.half_length = length(Vector3f(description.to - description.from)) / 2;
    body.mass = description.mass;
    body.inertia =
        capsule_inertia(body.mass, body.radius, body.half_length).cwiseMax(description.min_inertia);
    body.in_joint = compose(inverse(Transform{joint.position, joint.rotation}), place);
    body.frame = compose(inverse(place), Transform{joint.position, normalized(description.axes)});
    body.parent_frame =
        compose(inverse(capsule_place(parent)), Transform{joint.position, normalized(description.centre)});
    body.limits = description.limits;
    body.gravity_compensation = description.drive.gravity_compensation;
}

/// Of a body and all that hangs from it, about its pivot in the reference pose. A ball joint takes its
/// heaviest axis, since a limb that bends carries as much about its twist axis as about the others.
float carried_inertia(const Skeleton& skeleton, std::span<const RigBody> bodies,
                      std::span<const BodyDescription> definitions, std::size_t index) {
    const Transform pivot = compose(capsule_place(definitions[index]), bodies[index].frame);
    const int axes = bodies[index].limits.type == JointType::hinge ? 1 : 3;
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

Spring drive_spring(const DriveSettings& drive, float inertia) {
    if (drive.stiffness > 0 || drive.damping > 0) return {drive.stiffness, drive.damping, drive.max_torque};
    return spring_for(inertia, drive.frequency, drive.damping_ratio, drive.max_torque);
}

BodyTables tables_of(const Skeleton& skeleton, std::span<const RigBody> bodies, std::size_t index) {
    const RigBody& body = bodies[index];
    const RigBody& parent = bodies[body.parent];
    BodyTables tables{
        .into_parent_frame = inverse(compose(parent.in_joint.rotation, body.parent_frame.rotation)),
        .frame_in_joint = compose(body.in_joint.rotation, body.frame.rotation),
        .from_frame = inverse(body.frame),
        .sines = sines_of(body.limits),
        .name = body.name};
    for (auto joint = parent_joint(skeleton, body.joint); joint && *joint != parent.joint;
         joint = parent_joint(skeleton, *joint)) {
        tables.between.insert(tables.between.begin(), static_cast<std::uint16_t>(*joint));
    }
    return tables;
}

std::vector<std::uint8_t> carriers_of(const Skeleton& skeleton, std::span<const RigBody> bodies) {
    std::vector<std::uint8_t> carriers(skeleton.size(), RigTables::no_body);
    // Parents come first, so a nearer body overwrites a further one.
    for (std::size_t body = 0; body < bodies.size(); ++body) {
        for (std::size_t joint = 0; joint < carriers.size(); ++joint) {
            if (is_ancestor(skeleton, bodies[body].joint, joint))
                carriers[joint] = static_cast<std::uint8_t>(body);
        }
    }
    return carriers;
}

/// Fills in the pairs that do not collide, and the parts. Their names have been checked.
void resolve_names(std::span<const RigBody> bodies, const RigDescription& description, RigTables& tables) {
    const auto named = [&](const std::string& name) {
        return static_cast<std::size_t>(std::ranges::find(bodies, name, &RigBody::name) - bodies.begin());
    };
    const auto ignore = [&](std::size_t a, std::size_t b) {
        tables.bodies[a].ignored |= body_set(a) | body_set(b);
        tables.bodies[b].ignored |= body_set(a) | body_set(b);
    };
    for (std::size_t i = 0; i < bodies.size(); ++i) ignore(i, bodies[i].parent);
    for (const auto& [first, second] : description.no_collision) ignore(named(first), named(second));
    for (const BodyPart& part : description.parts) {
        BodySet set = 0;
        for (const std::string& body : part.bodies) set |= body_set(named(body));
        tables.parts.push_back({part.name, set});
    }
}

}  // namespace

Result<Rig> Rig::create(const Skeleton& skeleton, std::span<const JointTransform> reference,
                        const RigDescription& description) {
    if (Errors errors = check_definition(description); !errors.empty()) return errors;
    const Result<std::vector<JointTransform>> model = reference_in_model(skeleton, reference);
    if (!model) return model.errors();
    const std::vector<BodyDescription>& bodies = description.bodies;
    Rig rig;
    if (Errors errors = link_bodies(skeleton, bodies, rig.bodies_); !errors.empty()) return errors;

    RigTables tables{.carriers = carriers_of(skeleton, rig.bodies_)};
    for (std::size_t i = 0; i < bodies.size(); ++i) {
        RigBody& body = rig.bodies_[i];
        shape_body(body, bodies[i], bodies[body.parent], (*model)[body.joint]);
        rig.mass_ += body.mass;
        tables.bodies.push_back(tables_of(skeleton, rig.bodies_, i));
    }
    for (std::size_t i = 1; i < bodies.size(); ++i) {
        rig.bodies_[i].drive =
            drive_spring(bodies[i].drive, carried_inertia(skeleton, rig.bodies_, bodies, i));
        if (bodies[i].drive.gravity_compensation > 0) tables.compensates_gravity = true;
    }
    resolve_names(rig.bodies_, description, tables);

    rig.layout_.add("core", CoreMemory::fields());
    rig.layout_.add("bodies", BodyMemory::fields(), static_cast<std::uint32_t>(bodies.size()));
    for (const RagdollModule& module : description.modules) {
        tables.module_offsets.push_back(rig.layout_.add(module.name, *module.table));
    }
    rig.description_ = description;
    rig.skeleton_ = skeleton;
    rig.reference_.assign(reference.begin(), reference.end());
    rig.tables_ = std::make_shared<const RigTables>(std::move(tables));
    return rig;
}

std::optional<std::size_t> Rig::find(Key body) const {
    for (std::size_t i = 0; i < bodies_.size(); ++i) {
        if (tables_->bodies[i].name == body) return i;
    }
    return std::nullopt;
}

BodySet Rig::part(Key name) const {
    for (const RigTables::Part& part : tables_->parts) {
        if (part.name == name) return part.bodies;
    }
    const std::optional<std::size_t> body = find(name);
    return body ? body_set(*body) : 0;
}

bool Rig::collides(std::size_t a, std::size_t b) const {
    return !has_body(tables_->bodies[a].ignored, b);
}

}  // namespace lope
