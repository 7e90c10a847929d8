#pragma once

#include <lope/collision/queries.hpp>
#include <lope/controller/controller.hpp>
#include <lope/core/parameters.hpp>
#include <lope/input/command.hpp>

#include <span>

namespace lope {

/// All that a motion graph reads in one tick, besides its own state. The caller owns it.
struct MotionContext {
    const Command& command;
    const ControllerSettings& settings;
    /// As the last tick left it.
    const ControllerState& body;
    /// The world, the time and the event buffer: what the controller's move will be given.
    const ControllerContext& scene;
    /// From this graph's `make_data`. Empty means the graph's own values.
    std::span<const float> data;
};

/// What a state, a condition or a behaviour is given. Through a const one, nothing can be changed.
class MotionTick {
public:
    MotionTick(const MotionTick&) = delete;
    MotionTick& operator=(const MotionTick&) = delete;

    float dt() const { return context_.scene.dt; }
    const Command& command() const { return context_.command; }
    const ControllerSettings& settings() const { return context_.settings; }
    /// As the last tick left it.
    const ControllerState& body() const { return context_.body; }
    /// For casts and overlaps: the world, and a query that sees what the character collides with.
    const CollisionWorld& world() const { return context_.scene.world; }
    Query query() const;

    /// A setting's literal, or this character's entry in the motion data.
    float value(const Number& number) const;
    /// The move stick in world space: level, relative to this tick's look, and no longer than 1.
    Vector3f stick() const;

    /// For `get_float`, `set_bool` and their like.
    ConstState parameters() const { return parameters_; }
    State parameters() { return parameters_; }
    /// Gives a parameter its initial value.
    void reset(Parameter parameter) { declared_.reset(parameters_, parameter); }
    /// What the controller will be told. It already holds the look, and what game code did.
    const ControllerInput& input() const { return input_; }
    ControllerInput& input() { return input_; }

    /// Seconds since the current state was entered: zero in that tick, and while a chain passes through it.
    float elapsed() const { return elapsed_; }
    bool completed() const { return completed_; }
    /// Says that the current state has done its work. Connections see this from the next tick on.
    void complete() { completed_ = true; }
    /// Adds an event to the tick's buffer, filling in its tick and character.
    void raise(Event event);

private:
    friend class MotionRun;
    MotionTick(const MotionContext& context, std::span<const float> data, const Parameters& declared,
               State parameters, ControllerInput& input)
        : context_(context), data_(data), declared_(declared), parameters_(parameters), input_(input) {}

    const MotionContext& context_;
    std::span<const float> data_;
    const Parameters& declared_;
    State parameters_;
    ControllerInput& input_;
    float elapsed_ = 0;
    bool completed_ = false;
};

}  // namespace lope
