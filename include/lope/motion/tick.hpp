#pragma once

#include <lope/collision/queries.hpp>
#include <lope/controller/controller.hpp>
#include <lope/core/api.hpp>
#include <lope/core/parameters.hpp>
#include <lope/core/trace.hpp>
#include <lope/input/command.hpp>
#include <lope/motion/data.hpp>
#include <lope/pose/tracks.hpp>

#include <optional>

namespace lope {

/// Answers what a graph asks about the game, such as "health". Like the world, it must have no side effects,
/// and give the same answer when a tick is replayed. It may be called from any thread.
class MotionHost {
public:
    virtual ~MotionHost() = default;
    /// Yes is 1 and no is 0. Nothing if it does not know the name.
    virtual std::optional<float> ask(Key name, CharacterId character, Tick tick) const = 0;
};

/// All that a motion graph reads in one tick, besides its own state. The caller owns it.
struct MotionContext {
    const Command& command;
    const ControllerSettings& settings;
    /// As the last tick left it.
    const ControllerState& body;
    /// The world, the time and the event buffer: what the controller's move will be given.
    const TickScene& scene;
    /// From this graph's `make_data`. Null means the graph's own.
    const MotionData* data = nullptr;
    const MotionHost* host = nullptr;
    /// Is told of every connection that is tested.
    Trace* trace = nullptr;
    /// For a prediction, which cannot know the animation: each state makes the move that it wishes.
    bool without_root_motion = false;
};

struct MotionDefinition;

/// What a state, a condition or a behaviour is given. Through a const one, nothing can be changed. It lasts
/// for the call.
class MotionTick {
public:
    MotionTick(const MotionTick&) = delete;
    MotionTick& operator=(const MotionTick&) = delete;

    /// s.
    float dt() const { return context_.scene.dt; }
    const Command& command() const { return context_.command; }
    const ControllerSettings& settings() const { return context_.settings; }
    /// As the last tick left it. While root motion is mixed in, a state sees its own move's kinematic
    /// velocity.
    const ControllerState& body() const { return *body_; }
    /// For casts and overlaps: the world, and a query that sees what the character collides with.
    const CollisionWorld& world() const { return context_.scene.world; }
    LOPE_API Query query() const;

    /// A setting's literal, or this character's entry in the motion data, with its overrides.
    float value(const Number& number) const {
        return number.slot == Number::literal ? number.value : data_value(number.slot);
    }
    /// The move stick in world space: level, relative to this tick's look, and no longer than 1.
    LOPE_API Vector3f stick() const;

    /// For `get_float`, `set_bool` and their like.
    ConstState parameter_state() const { return parameters_; }
    State parameter_state() { return parameters_; }
    /// Gives a parameter its initial value.
    LOPE_API void reset(Parameter parameter);
    /// What the controller will be told. It already holds the look, and what game code did.
    const ControllerInput& input() const { return input_; }
    ControllerInput& input() { return input_; }

    /// Seconds since the current state was entered: zero in that tick, and while a chain passes through it.
    float elapsed() const { return elapsed_; }
    bool is_completed() const { return completed_; }
    /// Says that the current state has done its work. Connections see this from the next tick on.
    void complete() { completed_ = true; }
    /// Adds an event to the tick's buffer, filling in its tick and character.
    LOPE_API void raise(Event event);
    /// The host's answer. If there is none, the tick reports `name`, which must be one of the settings.
    LOPE_API std::optional<float> ask_host(const std::string& name) const;

    /// The animation's move in this tick. It is known only in a state's `update`, and is zero before.
    const RootMotion& root_motion() const { return root_motion_; }
    /// The same as a velocity in world space.
    LOPE_API Vector3f root_velocity() const;
    /// For this tick, root motion replaces the state's velocity: its vertical part too, if the input flies.
    void move_by_root_motion() { moves_by_root_ = true; }
    /// For this tick, root motion replaces the state's turn.
    void turn_by_root_motion() { turns_by_root_ = true; }

    /// How much root motion to mix into a state's own move.
    struct RootMotionShare {
        /// From 0 to 1.
        float strength = 0;
        /// s from none to `strength`, and back. The way back goes on when no one asks any more.
        float fade_in = 0;
        float fade_out = 0;
        /// Whether the turn is mixed too.
        bool turn = true;
    };
    /// For a behaviour's `update` or a state's `steer`, in each tick that it is wanted. The last call counts.
    void mix_root_motion(const RootMotionShare& share) { share_ = share; }

private:
    friend class MotionRun;
    MotionTick(const MotionContext& context, const MotionDefinition& graph, State state,
               ControllerInput& input);
    LOPE_API float data_value(std::uint32_t slot) const;

    const MotionContext& context_;
    const MotionDefinition& graph_;
    const ControllerState* body_;
    State state_;
    State parameters_;
    ControllerInput& input_;
    RootMotion root_motion_;
    std::optional<RootMotionShare> share_;
    mutable const char* unanswered_ = nullptr;
    float elapsed_ = 0;
    bool completed_ = false;
    bool moves_by_root_ = false;
    bool turns_by_root_ = false;
};

}  // namespace lope
