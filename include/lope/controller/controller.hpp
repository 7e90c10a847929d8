#pragma once

#include <lope/collision/collision_world.hpp>
#include <lope/controller/input.hpp>
#include <lope/controller/settings.hpp>
#include <lope/controller/state.hpp>
#include <lope/core/api.hpp>
#include <lope/core/debug_draw.hpp>
#include <lope/core/error.hpp>
#include <lope/core/events.hpp>

#include <memory>
#include <span>

namespace lope {

namespace events {

/// `subject` is the collider. Each tick gives one of the three for each that is, or just was, touched.
/// For the first two, `point` and `vector` are where, and the normal.
inline constexpr Key contact_enter = "lope.contact_enter";
inline constexpr Key contact_stay = "lope.contact_stay";
inline constexpr Key contact_exit = "lope.contact_exit";
/// `subject` is the trigger. One that is crossed within a tick gives an enter and an exit.
inline constexpr Key trigger_enter = "lope.trigger_enter";
inline constexpr Key trigger_stay = "lope.trigger_stay";
inline constexpr Key trigger_exit = "lope.trigger_exit";
/// It came down on the collider `subject` at `point`, falling at `value` m/s.
inline constexpr Key land = "lope.land";
/// The host should give the dynamic body `subject` the impulse `vector` (N·s) at `point`.
inline constexpr Key push = "lope.push";
/// The collider `subject` leaves it nowhere to go, and reaches `value` metres into it. Each tick it lasts.
inline constexpr Key crush = "lope.crush";
/// It ran into the character `subject`. `vector` points away from that one.
inline constexpr Key bump = "lope.bump";

}  // namespace events

class Crowd;
class Surroundings;

/// Keeps the geometry around one character from tick to tick. It makes moves several times faster and never
/// different, so it is no part of a snapshot. It allocates once, when it is made. It is used by the
/// thread that moves its character.
class ControllerCache {
public:
    LOPE_API ControllerCache();
    LOPE_API ControllerCache(ControllerCache&& other) noexcept;
    LOPE_API ControllerCache& operator=(ControllerCache&& other) noexcept;
    LOPE_API ~ControllerCache();

private:
    friend class Controller;
    std::unique_ptr<Surroundings> surroundings_;
    std::size_t packets_in_use_ = 0;
};

/// Where and when one character's tick happens. The host owns all that it points to; only `world` and `dt`
/// are needed.
struct TickScene {
    const CollisionWorld& world;
    float dt = 1.0F / 60;  ///< s.
    Tick tick = 0;
    CharacterId character = 0;
    ControllerCache* cache = nullptr;
    EventBuffer* events = nullptr;
    /// The other characters, if they block this one.
    const Crowd* crowd = nullptr;
    /// Applies on top of ControllerSettings::collides_with.
    Filter filter{};
    /// This character's own. Those of the colliders that it touches join them.
    std::span<const Processor* const> processors{};
    DebugDraw* debug = nullptr;
    /// The cache of the character which this thread moves next. Its memory is fetched meanwhile, which pays
    /// once there are more than a few hundred characters.
    const ControllerCache* next_cache = nullptr;
};

/// What went wrong in a move, if anything.
struct MoveReport {
    /// The first input that was not finite or out of range, by name. Such inputs count as their defaults;
    /// with a bad `dt`, nothing happens. The text lasts as long as the definition that refused.
    const char* refused = nullptr;
    /// More contacts, triggers, neighbours or processors than there is room for, or over 500 m to go.
    bool overflow = false;
    /// If what was refused is a Change, its `name`, such as a misspelt parameter's.
    Key name{};
};

/// A kinematic capsule. It is constant: any number of characters share one, on any number of threads.
class Controller {
public:
    LOPE_API static Result<Controller> create(const ControllerSettings& settings = {});

    const ControllerSettings& settings() const { return settings_; }

    /// A character at rest with its feet at `position`, looking and facing along `yaw`, in radians.
    /// What is not finite counts as zero.
    LOPE_API ControllerState spawn(const Vector3f& position, float yaw = 0) const;

    /// One tick. It allocates nothing, and changes only the state, the cache and the events.
    LOPE_API MoveReport move(ControllerState& state, const ControllerInput& input,
                             const TickScene& scene) const;

private:
    Controller() = default;

    ControllerSettings settings_;
    float walkable_cos_ = 0;
    float walkable_tan_ = 0;
};

}  // namespace lope
