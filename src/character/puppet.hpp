#pragma once

#include <lope/character/puppet.hpp>

#include "character/escort.hpp"

#include <vector>

namespace lope {

/// One way to get up.
struct GetUp {
    bool has_clip = false;
    float duration = 0;  ///< Seconds, as it plays.
    /// The centre of each body as the clip starts, in model space.
    std::vector<Vector3f> bodies;
};

struct PuppetDefinition {
    Character character;
    const Rig* rig = nullptr;  ///< The character's.
    PuppetSettings settings;
    std::uint32_t offset = 0;
    std::array<GetUp, 2> get_ups;  ///< Face up, then face down.
    Key fallen;
    Key get_up;
    BodySet trunk = 0;
    BodySet legs = 0;
    /// For each body, in its own space: what is +Z in the reference pose.
    std::vector<Vector3f> fronts;
};

struct PuppetState {
    Escort escort;
    /// While it rises: where the clip's first pose lies on the body. It is from the escort's destination
    /// until the first `drive`, and from then on in model space.
    Transform lie;
    /// The local pose that it rises from, of the joints that have bodies. The rest are as in the reference.
    std::array<Quaternionf, Rig::capacity> lying_rotations;
    Vector3f lying_root = Vector3f::Zero();

    float time = 0;         ///< Seconds in this phase. While it rises, they count from the clip's start.
    float calm_time = 0;    ///< Seconds since the last blow; when fallen, of lying still.
    float gather_time = 0;  ///< Seconds over which the lying pose gives way to the clip.
    float shock = 0;        ///< N·s of recent blows.
    float weight = 0;       ///< Of the physical pose in what is shown.
    float yaw = 0;          ///< That it rises with.
    PuppetPhase phase = PuppetPhase::animated;
    PuppetPhase reported = PuppetPhase::animated;
    bool face_down = false;
    bool lying_read = false;
    bool dragging = false;  ///< Towards room to stand, before the clip starts.
    bool limp = false;

    PuppetState() { lying_rotations.fill(Quaternionf::Identity()); }
    static const FieldTable& fields();
};

/// One character's puppet, for the length of a call.
struct PuppetView {
    PuppetView(const PuppetDefinition& shared, const RagdollActor& whose);

    void enter(PuppetPhase phase);
    /// Of the bodies that are not as the animation wants, the furthest, in metres.
    float stray(BodySet bodies) const;

    const PuppetDefinition& definition;
    const PuppetSettings& settings;
    const Rig& rig;
    const RagdollActor& actor;
    const ControllerState& capsule;
    PuppetState& state;
    Ragdoll ragdoll;
};

/// No body is given more than `speed` m/s: what it cannot take goes on to those that it hangs from.
void strike(PuppetView& puppet, std::size_t body, const Vector3f& impulse, const Vector3f& point,
            float speed);
/// Takes the blows of the last physics step.
void feel_contacts(PuppetView& puppet, const TickScene& scene);

/// Starts to rise, if there is room.
bool try_to_rise(PuppetView& puppet, const TickScene& scene);
/// Turns an input that has the animation at the capsule into the one that leads a rising body there.
void lead_rise(PuppetView& puppet, float seconds, RagdollInput& input);
/// Seconds, from the clip's start to the end of the rise.
float rise_time(const PuppetView& puppet);

}  // namespace lope
