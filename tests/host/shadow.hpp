#pragma once

#include <lope/ragdoll/balance.hpp>
#include <lope/ragdoll/grip.hpp>
#include <lope/ragdoll/hits.hpp>
#include <lope/ragdoll/pins.hpp>
#include <lope/ragdoll/ragdoll.hpp>
#include <lope/ragdoll/reach.hpp>

#include "host/digest.hpp"

#include <vector>

namespace lope::test {

/// A ragdoll with every module and no physics engine. Its bodies trail the animation by a tick, and all that
/// they are told goes into a digest.
class Shadow final : public RagdollBodies {
public:
    Shadow(const Rig& rig, Digest& digest) : rig_(rig), digest_(digest), bodies_(rig.bodies().size()) {}

    bool tick(State state, std::span<JointTransform> pose, const Transform& place, Tick tick, float seconds) {
        Ragdoll ragdoll(rig_, state, *this);
        if (tick == 1) {
            ragdoll.attach(PinModule{});
            ragdoll.attach(HitModule{});
            ragdoll.attach(LookModule{.target = {0, 2, 0}});
            ragdoll.attach(ReachModule{.limbs = {{{"left_hand", {0, 1, 0}, 1}}}});
            ragdoll.attach(GripModule{.hands = {{{"right_hand", true}}}});
        }
        if (tick % 200 == 1) ragdoll.attach(BalanceModule{.mode = static_cast<BalanceMode>(tick / 200 % 5)});
        if (tick % 150 == 0) hit_ragdoll(ragdoll, tick / 150 % bodies_.size(), {8, 2, -4}, place.position);
        if (!ragdoll.drive({.pose = pose, .place = place}, seconds)) return false;
        for (std::size_t i = 0; i < animated_.size(); ++i) bodies_[i].pose = animated_[i];
        animated_.resize(bodies_.size());
        ragdoll.read_animated_bodies(animated_);
        touched_ = tick % bodies_.size();
        ragdoll.sense();
        ragdoll.read_pose(place, pose, 0.75F);
        digest_.add(pose);
        digest_.add(rig_.layout().hash(state));
        return true;
    }

    Vector3f gravity() const override { return {0, -9.75F, 0}; }
    BodyState body(std::size_t index) const override { return bodies_[index]; }
    void place(std::size_t index, const BodyState& state) override { bodies_[index] = state; }
    std::optional<Vector3f> grip_force(std::size_t /*grip*/) const override { return Vector3f(0, 64, 0); }

    void add_velocity(std::size_t /*index*/, const Vector3f& linear, const Vector3f& angular) override {
        digest_.add(linear);
        digest_.add(angular);
    }

    void prepare(std::span<const BodyOrder> orders, std::span<const BodyGrip> grips,
                 float /*seconds*/) override {
        for (const BodyOrder& order : orders) {
            digest_.add(order.drive.rotation);
            digest_.add(order.drive.angular_velocity);
            digest_.add(order.pin.target.pose);
            digest_.add(order.pin.target.velocity);
            for (const Spring& spring : {order.drive.spring, order.pin.pull, order.pin.turn})
                digest_.add(Vector3f(spring.stiffness, spring.damping, spring.limit));
        }
        for (const BodyGrip& grip : grips) digest_.add(grip.anchor);
    }

    std::size_t contacts(std::span<BodyContact> found) const override {
        if (found.empty()) return 0;
        found[0] = {static_cast<std::uint32_t>(touched_), 0, bodies_[touched_].pose.position, {0, 1, 0}, 1};
        return 1;
    }

private:
    const Rig& rig_;
    Digest& digest_;
    std::vector<BodyState> bodies_;
    std::vector<Transform> animated_;
    std::size_t touched_ = 0;
};

}  // namespace lope::test
