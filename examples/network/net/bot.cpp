#include "bot.hpp"

#include <lope/collision/queries.hpp>

namespace lope::network {
namespace {

const ControllerState& own_body(const Client& client) {
    const Simulation& simulation = client.game().simulation;
    return simulation.character(client.agent())->body(simulation.state(client.agent()));
}

CharacterId nearest_in_sight(const Client& client, const Vector3f& feet) {
    CharacterId found = no_agent;
    float nearest = 50;
    for (const CharacterId id : client.others()->ids()) {
        const Vector3f way = seen_place(client, id) - feet;
        if (length(way) >= nearest || cast_ray(client.game().world, feet + Vector3f(0, 1.4F, 0), way))
            continue;
        nearest = length(way);
        found = id;
    }
    return found;
}

}  // namespace

Vector3f seen_place(const Client& client, CharacterId id) {
    const Snapshot& others = *client.others();
    const ControllerState& body = others.character(id)->body(others.state(id));
    return body.position -
           body.velocity * static_cast<float>((others.tick() - client.seen_time()) / tick_rate);
}

Vector2f turn_towards(const Client& client, const Vector3f& target) {
    const ControllerState& body = own_body(client);
    const Vector3f way = normalized(Vector3f(target - eye_of(body.position, body.height)), Vector3f::UnitZ());
    const Vector2f look = Vector2f(body.look_yaw, body.look_pitch) + client.pending_look();
    return {wrap_angle(atan2(way.x(), way.z()) - look.x()), asin(way.y()) - look.y()};
}

float Bot::roll(float least, float most) {
    return least + (most - least) * static_cast<float>(random_() % 1024) / 1023;
}

void Bot::plan(const Client& client, const Vector3f& feet, float fuel) {
    plan_left_ = roll(0.5F, 2);
    goal_ = feet * 0.7F;
    goal_.x() += roll(-20, 20);
    goal_.z() += roll(-20, 20);
    float nearest = fuel < 0.3F ? 25.0F : 0.0F;
    for (ColliderId can = 0; can < can_count; ++can) {
        const float distance = length(Vector3f(can_place(can) - feet));
        if (distance >= nearest || !has_can(client.game().world, can)) continue;
        nearest = distance;
        goal_ = can_place(can);
    }
    foe_ = roll(0, 1) < 0.4F ? nearest_in_sight(client, feet) : no_agent;
    for (float& error : aim_error_) error = roll(-0.4F, 0.4F);
    held_ = roll(0, 1) < 0.5F ? run_button : 0;
    if (roll(0, 1) < 0.15F) held_ |= jet_button;
}

Controls Bot::operator()(const Client& client, double seconds) {
    const CharacterId id = client.agent();
    if (id == no_agent) return {};
    const ControllerState& body = own_body(client);
    const Simulation& simulation = client.game().simulation;
    plan_left_ -= seconds;
    if (plan_left_ <= 0)
        plan(client, body.position, fuel_of(*simulation.character(id), simulation.state(id)));

    const Vector3f ahead(goal_.x(), body.position.y() + body.height, goal_.z());
    const float bearing = turn_towards(client, ahead).x();
    const bool fights = client.others()->character(foe_) != nullptr;
    const Vector2f turn = turn_towards(
        client, fights ? Vector3f(seen_place(client, foe_) + Vector3f(0, 1.2F, 0) + aim_error_) : ahead);
    const auto most = static_cast<float>(6 * seconds);
    Controls controls{{-sin(bearing), cos(bearing)}, turn.cwiseMax(-most).cwiseMin(most), held_};
    if (fights && length(turn) < 0.05F) controls.held |= fire_button;
    if (body.hit_wall && body.grounded) controls.held |= jump_button;
    return controls;
}

}  // namespace lope::network
