#pragma once

#include <lope/ragdoll/rig.hpp>

#include <memory>

namespace lope::bench {

inline constexpr float ragdoll_tick = 1.0F / 60;

/// An animation for many ragdolls, sampled beforehand.
struct Routine {
    static constexpr int ticks = 180;
    /// Each ragdoll starts up to this many ticks into it.
    static constexpr int stagger = 47;

    Rig rig;
    /// For each tick, the local pose, and where that has each body in model space.
    std::vector<std::vector<JointTransform>> poses;
    std::vector<std::vector<Transform>> bodies;

    static std::size_t frame(std::size_t ragdoll, int tick) {
        return ragdoll * 13 % stagger + static_cast<std::size_t>(tick);
    }
    /// Far enough apart that none touches another.
    static Vector3f place(std::size_t ragdoll) {
        const std::size_t row = ragdoll / 10;
        return {3 * static_cast<float>(ragdoll % 10), 0, 3 * static_cast<float>(row)};
    }
};

/// Ragdolls in a world of their own, with the pelvis held. They start at rest in the pose of tick zero.
class Troupe {
public:
    virtual ~Troupe() = default;

    /// Drives each, and takes the physics step.
    virtual void step(int tick) = 0;
    /// Of one of the engine's own bodies.
    virtual Quaternionf rotation(std::size_t ragdoll, std::size_t body) const = 0;
};

/// Jolt's own Ragdoll, with its motors at `frequency`, or at their default for zero.
std::unique_ptr<Troupe> jolt_motor_troupe(const Routine& routine, std::size_t count, float frequency);

}  // namespace lope::bench
