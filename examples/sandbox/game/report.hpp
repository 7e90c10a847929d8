#pragma once

#include <lope/core/key.hpp>
#include <lope/core/trace.hpp>
#include <lope/matching/trace.hpp>
#include <lope/ragdoll/bodies.hpp>

#include <memory>
#include <vector>

/// What the views are told of a tick, beyond the state that it left.
namespace lope::sandbox {

/// A TraceEntry that owns its text.
struct Verdict {
    std::string layer;
    std::string from;
    std::string to;
    std::uint32_t index = 0;
    bool taken = false;
    std::string reason;
};

/// A MatchTrace that owns its data.
struct MatchSearch {
    struct Candidate {
        /// Empty if there was no such frame.
        std::string clip;
        float time = 0;  ///< s
        float cost = 0;
        /// One for each of `features`.
        std::vector<float> costs;
    };

    Tick tick = 0;
    SearchCause cause = SearchCause::interval;
    bool jumped = false;
    /// How many the database has.
    std::size_t frames = 0;
    std::vector<std::string> features;
    Candidate playing;
    Candidate winner;
    Candidate runner_up;
};

/// Why the player did what it did in a tick. The timeline keeps a copy for each.
class Report final : public Trace {
public:
    void begin_tick(Tick tick);
    void add(const TraceEntry& entry) override;

    /// Of connections and transitions, in the order they were tested.
    const std::vector<Verdict>& verdicts() const { return verdicts_; }
    /// The latest, which may be of an earlier tick. Null before the first.
    const MatchSearch* search() const { return search_.get(); }

private:
    Tick tick_ = 0;
    std::vector<Verdict> verdicts_;
    std::shared_ptr<const MatchSearch> search_;
};

/// What one of a ragdoll's bodies was told to do in a tick.
struct BodyDrive {
    /// Where the animation wants it, in the world.
    Transform target;
    /// Of its joint's motor: 0 is limp, and 1 is as the rig says. The root has the mean of the rest.
    float strength = 0;
    bool kinematic = false;
};

/// Stands between a behaviour and a ragdoll's bodies for one `drive`, and notes the orders that go by.
class DriveTap final : public RagdollBodies {
public:
    explicit DriveTap(RagdollBodies& bodies) : bodies_(bodies) {}

    /// `state` is the character's `ragdoll_state`. Empty if no orders were given.
    std::vector<BodyDrive> drives(const Rig& rig, State state);

    void prepare(std::span<const BodyOrder> orders, std::span<const BodyGrip> grips, float seconds) override;
    Vector3f gravity() const override { return bodies_.gravity(); }
    BodyState body(std::size_t index) const override { return bodies_.body(index); }
    void place(std::size_t index, const BodyState& state) override { bodies_.place(index, state); }
    void add_velocity(std::size_t index, const Vector3f& linear, const Vector3f& angular) override {
        bodies_.add_velocity(index, linear, angular);
    }
    std::size_t contacts(std::span<BodyContact> found) const override { return bodies_.contacts(found); }
    std::optional<Vector3f> grip_force(std::size_t grip) const override { return bodies_.grip_force(grip); }

private:
    RagdollBodies& bodies_;
    std::vector<BodyOrder> orders_;
};

}  // namespace lope::sandbox
