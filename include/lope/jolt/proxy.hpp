#pragma once

#include <lope/controller/state.hpp>
#include <lope/core/api.hpp>
#include <lope/jolt/world.hpp>

#include <optional>

namespace lope {

struct JoltProxySettings {
    /// One of the host's object layers for moving bodies. It must be given.
    std::optional<std::uint32_t> layer{};
    /// Whether dynamic bodies bounce off it. If not it is a sensor. Ragdolls pass through either kind.
    bool solid = false;
};

/// A kinematic capsule where a character is, so that the host's own queries and sensors see it.
class JoltProxy {
public:
    /// The world must outlive it. Fails if Jolt has no room for a body.
    LOPE_JOLT_API static Result<std::unique_ptr<JoltProxy>> create(JoltWorld& world,
                                                                   const ControllerState& state,
                                                                   const JoltProxySettings& settings);
    JoltProxy(const JoltProxy&) = delete;
    JoltProxy& operator=(const JoltProxy&) = delete;
    LOPE_JOLT_API ~JoltProxy();

    /// Takes the character's place and size. A change of size allocates a shape.
    LOPE_JOLT_API void follow(const ControllerState& state);
    /// For the host's user data, and to know it in a hit.
    JPH::Body& rigid_body() const { return body_; }

private:
    JoltProxy(JoltWorld& world, JPH::Body& body) : world_(world), body_(body) {}

    JoltWorld& world_;
    JPH::Body& body_;
};

}  // namespace lope
