#pragma once

#include "client.hpp"

namespace lope::network {

/// Plays through a client, on what that knows. It roams, flies, fetches fuel, and shoots at whoever is near.
class Bot {
public:
    explicit Bot(std::uint32_t seed) : random_(seed) {}

    Controls operator()(const Client& client, double seconds);

private:
    float roll(float least, float most);
    void plan(const Client& client, const Vector3f& feet, float fuel);

    std::mt19937 random_;
    /// s until it plans again.
    double plan_left_ = 0;
    Vector3f goal_ = Vector3f::Zero();
    Vector3f aim_error_ = Vector3f::Zero();
    CharacterId foe_ = no_agent;
    Buttons held_ = 0;
};

/// Where the client sees another agent's feet.
Vector3f seen_place(const Client& client, CharacterId id);
/// The turn, left and up, that points a client's own agent at a place.
Vector2f turn_towards(const Client& client, const Vector3f& target);

}  // namespace lope::network
