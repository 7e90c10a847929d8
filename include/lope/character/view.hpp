#pragma once

#include <lope/character/character.hpp>
#include <lope/core/api.hpp>
#include <lope/pose/feet.hpp>

#include <memory>
#include <optional>
#include <span>

namespace lope {

struct ViewSettings {
    /// s. How quickly a correction fades. Too long, and the character is drawn far from where it is.
    float correction_half_life = 0.05F;
    /// m. A larger correction is a cut.
    float max_correction = 2;

    LOPE_API static const FieldTable& fields();
};

/// What a frame asks of a CharacterView.
struct ViewInput {
    /// `Frame::fraction`. For states that come less often than each tick, give the next one, and take off 1
    /// for each tick by which it is early.
    float fraction = 1;
    /// For the local character, `InputAccumulator::pending()`: it is then predicted. Others are interpolated.
    std::optional<Command> pending{};
    /// Answers the graph's `host` conditions in a prediction. `correct` asks it too, so it must last until
    /// the next `update`.
    const MotionHost* host = nullptr;
    /// Clips are sampled once in this many ticks, staggered by the character's id, and blended in between.
    /// At 1 they are sampled in each frame. Zero makes no pose.
    std::uint32_t pose_interval = 1;
    bool place_feet = true;
};

/// What to draw. Its spans are the view's, and last until that is next called.
struct Appearance {
    /// Takes model space to the world.
    Transform place{};
    /// Takes +Z to where the character looks.
    Quaternionf look = Quaternionf::Identity();
    /// rad, as in ControllerState.
    float look_yaw = 0;
    float look_pitch = 0;
    /// m, of the capsule.
    float height = 0;
    /// Local, inertialised, and with its feet placed; the host may go on to change it. Empty with no model.
    std::span<JointTransform> pose{};
    /// The time shown, for the state machine's `curve`, `clips` and `layer_weight`.
    Moment animation = ConstState();
    /// It has just appeared here, so cameras, trails and motion blur should start again.
    bool cut = false;
};

/// Shows one character smoothly at any frame rate. It is cosmetic: it keeps copies of the states that it is
/// shown, and no tick reads it. Only `create` allocates. Views may be updated on any threads.
class CharacterView {
public:
    /// With no `feet`, it uses `make_foot_rig`'s, or warns that the model has no legs that it knows.
    LOPE_API static Result<CharacterView> create(const Character& character,
                                                 const ViewSettings& settings = {},
                                                 std::optional<FootRig> feet = {});
    LOPE_API CharacterView(CharacterView&& other) noexcept;
    LOPE_API CharacterView& operator=(CharacterView&& other) noexcept;
    LOPE_API ~CharacterView();

    /// Call it once a frame, after the ticks. `scene` is that of the tick that made `state`; its cache and
    /// events are left alone. A state that is too short changes nothing, and gives the last appearance.
    LOPE_API const Appearance& update(ConstState state, const TickScene& scene, const ViewInput& input = {});
    /// Call it when a rollback has changed the last tick's state, before any further tick. The difference
    /// then fades out.
    LOPE_API void correct(ConstState state, const TickScene& scene);
    /// Makes the next frame a cut, as after `shift_origin`. Teleports and spawns need no such call.
    LOPE_API void cut();

    /// As of the last `update`.
    LOPE_API const Appearance& appearance() const;
    LOPE_API const FeetState& feet() const;

private:
    class Data;
    explicit CharacterView(std::unique_ptr<Data> data);

    std::unique_ptr<Data> data_;
};

}  // namespace lope
