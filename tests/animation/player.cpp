#include "animation/player.hpp"

#include <array>

namespace lope::test {

Player::Player(const StateMachineDescription& description, const Model& model, const Registry& registry)
    : machine(must(StateMachine::create(description, model, registry))), state(machine.layout()) {
    machine.initialise(state);
    previous = state;
}

void Player::set(Key name, float value) {
    set_float(machine.parameter_state(state), machine.parameters().find(name), value);
}

bool Player::is_set(Key name) const {
    return get_bool(machine.parameter_state(state), machine.parameters().find(name));
}

void Player::tick(int count, float dt) {
    std::array<Event, 32> storage;
    for (int i = 0; i < count; ++i) {
        EventBuffer buffer(storage);
        previous = state;
        motion = machine.advance(state, {.dt = dt, .place = placement, .events = &buffer, .trace = trace});
        placement = compose(placement, {motion.translation, axis_angle(Vector3f::UnitY(), motion.yaw)});
        placement.rotation = normalized(placement.rotation);
        listen(buffer);
    }
}

bool Player::play(Key name, const Crossfade& fade, Key layer) {
    std::array<Event, 32> storage;
    EventBuffer buffer(storage);
    const bool played = machine.play(state, name, fade, layer, {.events = &buffer});
    listen(buffer);
    return played;
}

void Player::listen(const EventBuffer& buffer) {
    if (buffer.dropped() > 0) FAIL("events were dropped");
    for (const Event& event : buffer.events()) {
        const std::string name(machine.name_of(event.subject));
        if (event.type == events::clip_event) heard.push_back(name);
        if (event.type == events::clip_range_begin) heard.push_back("+" + name);
        if (event.type == events::clip_range_end) heard.push_back("-" + name);
    }
}

std::vector<JointTransform> Player::pose(float fraction) const {
    std::vector<JointTransform> local(machine.joint_count());
    std::vector<JointTransform> scratch(machine.scratch_size());
    machine.pose({previous, state, fraction}, local, scratch);
    return local;
}

PlayingClip Player::clip(std::string_view name) const {
    std::array<PlayingClip, 16> all;
    for (const PlayingClip& each : std::span(all).first(machine.clips(state, all))) {
        if (each.clip->name() == name) return each;
    }
    return {};
}

std::string Player::story() const {
    std::string text;
    for (const std::string& each : heard) text += (text.empty() ? "" : " ") + each;
    return text;
}

}  // namespace lope::test
