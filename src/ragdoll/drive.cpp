#include <lope/ragdoll/module.hpp>

#include "ragdoll/attached.hpp"
#include "ragdoll/mapping.hpp"
#include "ragdoll/scratch.hpp"

#include <algorithm>

// From an animated pose to the orders for one physics step.
namespace lope {
namespace {

/// A limp joint keeps these shares of its drive's damping and torque, as friction that brings it to rest.
/// With less damping, a body that lies off balance creeps for seconds.
constexpr float limp_damping = 0.4F;
constexpr float limp_torque = 0.02F;
/// Below this strength, damping turns from the drive's into that friction.
constexpr float least_driven_strength = 0.1F;
/// Below this strength a body starts to look limp, and it takes this many seconds to.
constexpr float least_toned_strength = 0.25F;
constexpr float tone_time = 0.2F;

/// An animated pose, as bodies and joints can take it.
struct Twin {
    Twin(const Rig& rig, const PlacedPose& given)
        : place{given.place.position, normalized(given.place.rotation)},
          root(animated_root(rig, given.pose)),
          targets(rig.bodies().size(), Quaternionf::Identity()),
          finite(is_finite(given.place) && is_finite(root)) {
        for (std::size_t i = 1; i < rig.bodies().size(); ++i) {
            targets[i] = joint_target(rig, given.pose, i);
            finite = finite && std::isfinite(targets[i].w());
        }
    }

    /// The first of the bodies, in the world.
    void hang(const Rig& rig, std::span<Transform> poses) const {
        if (!poses.empty()) poses[0] = compose(place, root);
        for (std::size_t i = 1; i < poses.size(); ++i) {
            poses[i] = hang_body(rig, i, poses[rig.bodies()[i].parent], targets[i]);
        }
    }

    void remember(const Rig& rig, State state) const {
        core_memory(state).place = place;
        core_memory(state).root = root;
        const std::span<BodyMemory> memories = body_memories(rig, state);
        for (std::size_t i = 0; i < memories.size(); ++i) memories[i].target = targets[i];
    }

    Transform place;
    Transform root;  ///< In model space.
    PerBody<Quaternionf> targets;
    bool finite;
};

bool is_duration(float dt) {
    return dt > 1e-6F && std::isfinite(dt);
}

bool is_usable(const Pin& pin) {
    const auto sound = [](const Spring& spring) {
        return spring.stiffness >= 0 && spring.damping >= 0 &&
               std::isfinite(spring.stiffness + spring.damping);
    };
    return is_finite(pin.target.pose) && is_finite(pin.target.velocity) &&
           is_finite(pin.target.angular_velocity) && sound(pin.pull) && sound(pin.turn);
}

/// One tick of one ragdoll.
class Driver {
public:
    Driver(Ragdoll& ragdoll, State state, const RagdollInput& input, const Twin& twin, float dt)
        : ragdoll_(ragdoll),
          rig_(ragdoll.rig()),
          state_(state),
          core_(core_memory(state)),
          memories_(body_memories(rig_, state)),
          input_(input),
          twin_(twin),
          seconds_(dt),
          count_(memories_.size()),
          acts_(any_module_has(rig_, state, &RagdollModule::act)),
          now_(acts_ || RigTables::of(rig_).compensates_gravity ? count_ : 0),
          animated_(acts_ ? count_
                          : std::min(count_, static_cast<std::size_t>(std::bit_width(input.kinematic)))),
          drive_strength_(count_, std::clamp(input.strength, 0.0F, 1.0F)),
          pin_strength_(count_, 1),
          orders_(count_) {}

    void run(bool first) {
        for (std::size_t i = 0; i < now_.span().size(); ++i) now_[i] = ragdoll_.bodies().body(i);
        find_animated_bodies();
        RagdollTick tick{.ragdoll = ragdoll_,
                         .dt = seconds_,
                         .place = twin_.place,
                         .place_velocity = Vector3f::Zero(),
                         .placed = core_.placed,
                         .cut = input_.cut,
                         .bodies = now_.span(),
                         .animated = animated_.span(),
                         .drive_strength = drive_strength_.span(),
                         .pin_strength = pin_strength_.span(),
                         .orders = orders_.span()};
        if (acts_) let_modules_act(tick);
        for (std::size_t i = 0; i < count_; ++i) order_body(i, first);
        if (RigTables::of(rig_).compensates_gravity) bear_weight();
        ragdoll_.bodies().prepare(orders_.span(), std::span(tick.grips).first(tick.grip_count), seconds_);
        for (std::size_t i = 0; i < count_; ++i) spend_impulses(i);
        twin_.remember(rig_, state_);
        core_.dt = seconds_;
        core_.placed = false;
    }

private:
    void find_animated_bodies() {
        const std::size_t count = animated_.span().size();
        PerBody<Transform> before(count);
        PerBody<Transform> after(count);
        ragdoll_.read_animated_bodies(before.span());
        twin_.hang(rig_, after.span());
        for (std::size_t i = 0; i < count; ++i) {
            animated_[i] = input_.cut ? BodyState{after[i]} : arriving(before[i], after[i], seconds_);
        }
    }

    void let_modules_act(RagdollTick& tick) {
        if (!input_.cut) tick.place_velocity = (twin_.place.position - core_.place.position) / seconds_;
        call_modules(rig_, state_, &RagdollModule::act, tick);
        for (std::size_t i = 0; i < count_; ++i) {
            Pin& pin = orders_[i].pin;
            pin.pull = weakened(pin.pull, pin_strength_[i]);
            pin.turn = weakened(pin.turn, pin_strength_[i]);
            // A module's fields are the game's to write, and a bad one must not reach the host's solver.
            if (!is_usable(pin)) pin = {.target = animated_[i]};
            if (!(drive_strength_[i] > 0)) drive_strength_[i] = 0;
        }
    }

    void order_body(std::size_t index, bool first) {
        BodyOrder& order = orders_[index];
        BodyMemory& memory = memories_[index];
        const float strength = drive_strength_[index] *= memory.strength;
        order.ghost = order.ghost || has_body(input_.ghosts, index);
        float tone = std::min(1.0F, strength / least_toned_strength);
        if (has_body(input_.kinematic, index)) {
            order.mode = BodyMode::kinematic;
            order.pin = {.target = animated_[index]};
            if (input_.cut) ragdoll_.bodies().place(index, animated_[index]);
            tone = 1;
        }
        const float step = first ? 1 : seconds_ / tone_time;
        memory.tone = std::clamp(tone, memory.tone - step, memory.tone + step);
        if (index == 0) return;

        const Spring& full = rig_.bodies()[index].drive;
        JointDrive& drive = order.drive;
        drive.rotation = twin_.targets[index];
        const float driven = std::min(1.0F, strength / least_driven_strength);
        const float damping = strength + limp_damping * (1 - driven);
        drive.spring = {full.stiffness * strength * strength, full.damping * damping,
                        full.limit * std::max(strength, limp_torque)};
        // The damping that is only friction must not drag the joint along with the animation.
        const float share = input_.cut ? 0 : strength / damping;
        drive.angular_velocity = turn_rate(memory.target, drive.rotation, seconds_) * share;
    }

    /// A torque is a target velocity times the damping, and so stays under the drive's limit.
    void bear_weight() {
        const Vector3f gravity = ragdoll_.bodies().gravity();
        PerBody<float> mass(count_);
        PerBody<Vector3f> moment(count_, Vector3f::Zero());
        for (std::size_t i = count_ - 1; i > 0; --i) {
            const RigBody& body = rig_.bodies()[i];
            const Vector3f centre = now_[i].pose.position - now_[0].pose.position;
            mass[body.parent] += mass[i] += body.mass;
            moment[body.parent] += moment[i] += centre * body.mass;
            const Vector3f pivot = centre + rotate(now_[i].pose.rotation, body.frame.position);
            const float share = body.gravity_compensation * std::min(drive_strength_[i], 1.0F);
            const Vector3f torque = cross(gravity, moment[i] - pivot * mass[i]) * share;
            if (share == 0 || !is_finite(torque)) continue;
            JointDrive& drive = orders_[i].drive;
            drive.spring.damping = std::max(drive.spring.damping, 1e-3F * body.inertia.x());
            const Quaternionf frame = compose(now_[body.parent].pose.rotation, body.parent_frame.rotation);
            drive.angular_velocity += rotate(inverse(frame), torque) / drive.spring.damping;
        }
    }

    void spend_impulses(std::size_t index) {
        BodyMemory& memory = memories_[index];
        if (length_squared(memory.impulse) + length_squared(memory.angular_impulse) == 0) return;
        const RigBody& body = rig_.bodies()[index];
        const Quaternionf rotation = ragdoll_.bodies().body(index).pose.rotation;
        const Vector3f own = rotate(inverse(rotation), memory.angular_impulse).cwiseQuotient(body.inertia);
        const BodyMode mode = orders_[index].mode;
        if (mode != BodyMode::kinematic) {
            ragdoll_.bodies().add_velocity(
                index, memory.impulse / body.mass,
                mode == BodyMode::frozen ? Vector3f(0, 0, 0) : rotate(rotation, own));
        }
        memory.impulse = memory.angular_impulse = Vector3f::Zero();
    }

    Ragdoll& ragdoll_;
    const Rig& rig_;
    State state_;
    CoreMemory& core_;
    std::span<BodyMemory> memories_;
    const RagdollInput& input_;
    const Twin& twin_;
    float seconds_;
    std::size_t count_;
    bool acts_;
    // These two have only as many bodies as this tick needs.
    PerBody<BodyState> now_;
    PerBody<BodyState> animated_;
    PerBody<float> drive_strength_;
    PerBody<float> pin_strength_;
    PerBody<BodyOrder> orders_;
};

}  // namespace

bool Ragdoll::start(const PlacedPose& now, const PlacedPose& before, float dt) {
    const Rig& rig = *rig_;
    if (!is_duration(dt) || std::min(now.pose.size(), before.pose.size()) < rig.skeleton().size()) {
        return false;
    }
    const Twin to(rig, now);
    const Twin from(rig, before);
    if (!to.finite || !from.finite) return false;
    PerBody<Transform> ends(rig.bodies().size());
    PerBody<Transform> starts(rig.bodies().size());
    to.hang(rig, ends.span());
    from.hang(rig, starts.span());
    for (std::size_t i = 0; i < rig.bodies().size(); ++i) {
        bodies_->place(i, arriving(starts[i], ends[i], dt));
        body_memories(rig, state_)[i].tone = 1;
    }
    to.remember(rig, state_);
    core_memory(state_).started = core_memory(state_).placed = true;
    return true;
}

bool Ragdoll::drive(const RagdollInput& input, float dt) {
    const Rig& rig = *rig_;
    if (!is_duration(dt) || !std::isfinite(input.strength) || input.pose.size() < rig.skeleton().size()) {
        return false;
    }
    const PlacedPose given{input.pose, input.place};
    const bool first = !core_memory(state_).started;
    if (first && !start(given, given, dt)) return false;
    if (any_module_has(rig, state_, &RagdollModule::animate)) {
        if (!Twin(rig, given).finite) return false;
        // A kinematic root will be where the animation is, and a dynamic one about where it is heading.
        Transform place = input.place;
        if (!has_body(input.kinematic, 0)) {
            BodyState root = bodies_->body(0);
            root.pose.position += root.velocity * dt;
            place = compose(root.pose, inverse(animated_root(rig, input.pose)));
        }
        const RagdollAnimation animation{rig, dt, input.pose, {place.position, normalized(place.rotation)}};
        call_modules(rig, state_, &RagdollModule::animate, animation);
    }
    const Twin twin(rig, given);
    if (!twin.finite) return false;
    Driver(*this, state_, input, twin, dt).run(first);
    return true;
}

}  // namespace lope
