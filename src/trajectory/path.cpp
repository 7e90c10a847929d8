#include <lope/core/origin.hpp>
#include <lope/trajectory/path.hpp>

#include "trajectory/easing.hpp"
#include "trajectory/walker.hpp"

#include <algorithm>
#include <cmath>

namespace lope {
namespace {

struct PathProgress {
    Vector3f from = Vector3f::Zero();
    /// What it last asked for.
    Vector3f velocity = Vector3f::Zero();
    std::uint32_t size = 0;
    /// Until then, `from` and `velocity` mean nothing.
    bool under_way = false;

    static const FieldTable& fields() {
        static constexpr Field list[] = {LOPE_FIELD(PathProgress, from, .unit = world_place),
                                         LOPE_FIELD(PathProgress, velocity, .unit = "m/s"),
                                         LOPE_FIELD(PathProgress, size, .max = 256),
                                         LOPE_FIELD(PathProgress, under_way)};
        static constexpr auto table = make_table<PathProgress>(list);
        return table;
    }
};

struct Waypoint {
    Vector3f point = Vector3f::Zero();

    static const FieldTable& fields() {
        static constexpr Field list[] = {LOPE_FIELD(Waypoint, point, .unit = world_place)};
        static constexpr auto table = make_table<Waypoint>(list);
        return table;
    }
};

static_assert(sizeof(Waypoint) == sizeof(Vector3f));

PathWalker walker_of(const PathSettings& settings, const PathProgress& progress,
                     std::span<const Vector3f> waypoints, const TrajectoryInput& input) {
    const Vector3f& position = input.place.position;
    return {settings,
            waypoints,
            rotate(input.place.rotation, Vector3f(0, 1, 0)),
            std::min(settings.speed, input.top_speed),
            progress.under_way ? progress.from : position,
            position,
            progress.under_way ? progress.velocity : input.velocity};
}

}  // namespace

const FieldTable& PathSettings::fields() {
    using S = PathSettings;
    static constexpr Field list[] = {
        LOPE_FIELD(S, speed, .unit = "m/s", .min = 0.01F, .max = 1000,
                   .help = "The speed on the straight, or the state's own if that is less"),
        LOPE_FIELD(S, acceleration, .unit = "m/s²", .min = 0.01F, .max = 1000,
                   .help = "In speeding up and in turning. Keep it under the controller's"),
        LOPE_FIELD(S, braking, .unit = "m/s²", .min = 0.01F, .max = 1000,
                   .help = "Ahead of a corner or the end. More than the acceleration counts as that"),
        LOPE_FIELD(S, corner, .unit = "m", .min = 0, .max = 1000,
                   .help = "The furthest from a corner that its turn may begin. It slows down to keep "
                           "within that"),
        LOPE_FIELD(S, tolerance, .unit = "m", .min = 0.001F, .max = 1000,
                   .help = "How near to a waypoint counts as there"),
        LOPE_FIELD(S, turn_half_life, .unit = "s", .min = 0, .max = 10,
                   .help = "How quickly the predicted facing turns"),
        LOPE_FIELD(S, capacity, .min = 1, .max = 256, .help = "How many waypoints can be ahead"),
        LOPE_FIELD(S, face,
                   .help = "The predicted facing: as the motion state wishes, the way of travel, or the "
                           "look, to strafe",
                   .choices = trajectory_facing_names),
    };
    static constexpr auto table = make_table<S>(list);
    return table;
}

PathFollower::PathFollower(const PathSettings& settings, TrajectorySampling sampling, InputProfile profile)
    : TrajectoryGenerator(std::move(sampling), std::move(profile)),
      settings_(settings),
      progress_offset_(add_state("path", PathProgress::fields())),
      waypoints_offset_(add_state("waypoints", Waypoint::fields(), settings.capacity)) {}

bool PathFollower::add_waypoint(State state, const Vector3f& point) const {
    std::uint32_t& size = state_at<PathProgress>(state, progress_offset_).size;
    // Further out, a squared distance could overflow.
    constexpr float furthest = 1e9F;
    if (size >= settings_.capacity || !(length(point) <= furthest)) return false;
    (&state_at<Vector3f>(state, waypoints_offset_))[size++] = point;
    return true;
}

void PathFollower::clear_path(State state) const {
    state_at<PathProgress>(state, progress_offset_) = {};
    std::fill_n(&state_at<Vector3f>(state, waypoints_offset_), settings_.capacity, Vector3f::Zero());
}

void PathFollower::restart(State state) const {
    auto& progress = state_at<PathProgress>(state, progress_offset_);
    progress = {.size = progress.size};
}

std::span<const Vector3f> PathFollower::waypoints(ConstState state) const {
    return {&state_at<Vector3f>(state, waypoints_offset_),
            std::min(state_at<PathProgress>(state, progress_offset_).size, settings_.capacity)};
}

std::optional<Vector3f> PathFollower::guide(State state, const TrajectoryInput& input, float dt) const {
    const std::span<const Vector3f> path = waypoints(state);
    if (path.empty()) return std::nullopt;
    auto& progress = state_at<PathProgress>(state, progress_offset_);
    PathWalker walker = walker_of(settings_, progress, path, input);
    if (!(dt > 0) || !is_finite(Vector3f(walker.position + walker.velocity + walker.up))) {
        return progress.velocity;
    }
    walker.steer(dt);

    const std::size_t left = walker.waypoints.size();
    progress = {walker.from, walker.velocity, static_cast<std::uint32_t>(left), true};
    if (left == 0) {
        clear_path(state);
    } else if (left < path.size()) {
        auto* points = &state_at<Vector3f>(state, waypoints_offset_);
        // What has gone must leave no mark on the hash.
        std::fill(std::ranges::copy(walker.waypoints, points).out, points + path.size(), Vector3f::Zero());
    }
    return walker.velocity;
}

void PathFollower::predict(const TrajectoryInput& input, std::span<TrajectoryPoint> future) const {
    const std::span<const Vector3f> path = waypoints(input.state);
    predict_spring({.turn_half_life = settings_.turn_half_life, .face = settings_.face}, input, future);
    if (path.empty()) return;

    constexpr float steps_a_second = 30;
    PathWalker walker =
        walker_of(settings_, state_at<PathProgress>(input.state, progress_offset_), path, input);
    const Quaternionf& body = input.place.rotation;
    Vector3f moved = Vector3f::Zero();
    float yaw = 0;
    float time = 0;
    for (TrajectoryPoint& point : future) {
        const int steps = static_cast<int>(std::floor((point.time - time) * steps_a_second + 0.5F)) + 1;
        const float dt = (point.time - time) / static_cast<float>(steps);
        const float turned = 1 - decay(settings_.turn_half_life, dt);
        for (int i = 0; i < steps && !walker.waypoints.empty(); ++i) {
            walker.steer(dt);
            moved += walker.velocity * dt;
            walker.position = input.place.position + moved;
            if (length_squared(walker.velocity) == 0) continue;
            yaw += wrap_angle(turn_towards(body, walker.velocity) - yaw) * turned;
        }
        time = point.time;
        point.position = moved;
        if (settings_.face == TrajectoryFacing::travel) point.facing = turned_facing(body, yaw);
    }
}

GeneratorResult make_path_follower(const PathSettings& settings, TrajectorySampling sampling,
                                   InputProfile profile) {
    if (Errors errors = check_fields(PathSettings::fields(), &settings); !errors.empty()) return errors;
    return std::shared_ptr<const TrajectoryGenerator>(
        new PathFollower(settings, std::move(sampling), std::move(profile)));
}

}  // namespace lope
