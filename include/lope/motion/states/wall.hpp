#pragma once

#include <lope/core/api.hpp>
#include <lope/motion/places.hpp>
#include <lope/motion/states/air.hpp>
#include <lope/motion/states/handling.hpp>

/// A wall is within 20° of upright, and beside the middle of the capsule. So that no one climbs for ever,
/// each of these states refuses the wall that it last used, until the character has landed. That takes a
/// `TickScene::tick` that counts.
namespace lope {

struct WallMemory {
    /// Level. Zero before the first wall.
    Vector3f normal = Vector3f::Zero();
    /// The tick in which the flight to that wall began.
    std::uint32_t take_off = 0;

    LOPE_API static const FieldTable& fields();
};

/// It completes when its time is up, the wall ends or turns sharply, it lands or is stopped, or the stick
/// pulls away from the wall.
struct WallRunState {
    static constexpr std::string_view type_name = "wall_run";
    static constexpr std::string_view help = "Runs along a wall, in an arc";

    Selector walls{};
    /// m from the capsule.
    Number reach = 0.3F;
    /// m/s along the wall, and downwards, that entry takes and allows.
    Number min_speed = 3.0F;
    Number max_fall = 8.0F;
    /// m/s that a stick held along the wall brings it to, at `acceleration` m/s². It keeps a higher speed.
    Number speed = 7.0F;
    Number acceleration = 8.0F;
    /// m/s² that it loses without the stick.
    Number friction = 4.0F;
    /// m/s upwards that it starts with.
    Number lift = 2.0F;
    /// s.
    Number duration = 1.6F;
    /// Allows the same wall again.
    bool repeat = false;
    /// A float that it sets: 1 for a wall on the right, -1 on the left, and 0 on exit.
    ParameterName side{};
    Handling handling{.gravity_scale = 0.3F};

    using Memory = WallMemory;

    LOPE_API static const FieldTable& fields();
    LOPE_API Errors prepare(const Parameters& parameters) const;
    LOPE_API bool can_enter(const MotionTick& tick, const Memory& memory) const;
    LOPE_API std::string explain(const MotionTick& tick, const Memory& memory) const;
    LOPE_API void enter(MotionTick& tick, Memory& memory) const;
    LOPE_API void steer(MotionTick& tick, Memory& memory) const;
    LOPE_API void exit(MotionTick& tick) const;
};

/// It keeps its speed along the wall.
struct WallPushOffState {
    static constexpr std::string_view type_name = "wall_push_off";
    static constexpr std::string_view help = "Jumps away from a wall, and completes when it stops rising";

    Selector walls{};
    /// m from the capsule.
    Number reach = 0.4F;
    /// m that the feet rise.
    Number height = 1.0F;
    /// m/s from the wall.
    Number away = 4.5F;
    /// s for which the stick does nothing, since it mostly still points at the wall.
    Number lock = 0.2F;
    /// Allows the same wall again.
    bool repeat = false;
    FallState air{};

    using Memory = WallMemory;

    LOPE_API static const FieldTable& fields();
    LOPE_API Errors prepare(const Parameters& parameters) const;
    LOPE_API bool can_enter(const MotionTick& tick, const Memory& memory) const;
    LOPE_API std::string explain(const MotionTick& tick, const Memory& memory) const;
    LOPE_API void enter(MotionTick& tick, Memory& memory) const;
    LOPE_API void steer(MotionTick& tick) const;
    LOPE_API static void update(MotionTick& tick);
};

}  // namespace lope
