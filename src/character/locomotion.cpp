#include "character/locomotion.hpp"

#include <lope/character/character.hpp>
#include <lope/trajectory/path.hpp>

#include "core/sin_cos.hpp"

#include <algorithm>

namespace lope {
namespace {

/// What the last tick's state would have made of a full stick.
struct TopSpeed {
    static constexpr float unknown = 1e6F;
    /// A state that holds the character still must not make the generator let go of the stick.
    static constexpr float least = 0.1F;

    float value = unknown;

    static const FieldTable& fields() {
        static constexpr Field list[] = {LOPE_FIELD(TopSpeed, value, .unit = "m/s", .min = least)};
        static constexpr auto table = make_table<TopSpeed>(list);
        return table;
    }
};

Vector3f level_direction(const ControllerState& body, float yaw) {
    const SinCos turn = sin_cos(yaw);
    return rotate(body.frame, Vector3f(turn.sin, 0, turn.cos));
}

std::size_t waypoints_left(const TrajectoryGenerator& generator, ConstState state) {
    const PathFollower* follower = generator.path_follower();
    return follower ? follower->waypoints(state).size() : 0;
}

}  // namespace

Locomotion::Locomotion(MotionGraph motion_graph, std::shared_ptr<const TrajectoryGenerator> generator,
                       StateLayout& layout)
    : graph_(std::move(motion_graph)), generator_(std::move(generator)), steers_(generator_->steers()) {
    graph = {layout.add("graph", graph_.layout()), graph_.layout().size()};
    trajectory = {layout.add("trajectory", generator_->layout()), generator_->layout().size()};
    if (steers_) top_speed_offset_ = layout.add("top_speed", TopSpeed::fields());
    size_ = layout.size();
}

std::optional<float> Locomotion::steer(State state, Command& command, const ControllerInput& input,
                                       const TickScene& scene) const {
    const ControllerState& body = body_in(state);
    const Vector3f forward = level_direction(body, body.look_yaw + input.look_yaw + get_look(command).x());
    const Vector3f right = cross(forward, up_direction(body));
    const Vector2f move = get_move(command);
    TrajectoryInput told{.look = forward,
                         .stick = right * move.x() + forward * move.y(),
                         .top_speed = state_at<TopSpeed>(state, top_speed_offset_).value};
    take_body(told, body, false);
    const State own = trajectory.of(state);
    if (input.teleport) {
        told.place.position = input.destination;
        told.velocity.setZero();
        if (const PathFollower* follower = generator_->path_follower()) follower->restart(own);
    }

    std::size_t left = waypoints_left(*generator_, own);
    const std::optional<Vector3f> velocity = generator_->steer(own, told, scene.dt);
    while (scene.events != nullptr && left > waypoints_left(*generator_, own)) {
        scene.events->push({.type = events::waypoint,
                            .tick = scene.tick,
                            .character = scene.character,
                            .subject = static_cast<std::uint32_t>(--left),
                            .point = body.position});
    }
    if (!velocity || !is_finite(*velocity)) return std::nullopt;

    const Vector2f wished(dot(*velocity, right), dot(*velocity, forward));
    const float speed = length(wished);
    set_move(command, speed > 0 ? Vector2f(wished / speed) : wished);
    return speed > 0 ? std::optional(speed) : std::nullopt;
}

const char* Locomotion::decide(State state, Command& command, const MotionContext& context,
                               ControllerInput& input) const {
    if (!steers_) return graph_.decide(graph.of(state), context, input);
    const std::optional<float> limit = steer(state, command, input, context.scene);
    const char* unanswered = graph_.decide(graph.of(state), context, input);

    float& top_speed = state_at<TopSpeed>(state, top_speed_offset_).value;
    top_speed = TopSpeed::unknown;
    // A state that sets its velocity outright, as a dash or a ladder does, has worked out its own move.
    if (!limit || input.instant || !is_finite(input.velocity)) return unanswered;
    const Vector3f level = flatten(input.velocity, up_direction(context.body));
    const float speed = length(level);
    top_speed = std::clamp(speed, TopSpeed::least, TopSpeed::unknown);
    if (speed > *limit) input.velocity += level * (*limit / speed - 1);
    return unanswered;
}

TrajectoryInput Locomotion::wish(ConstState state, const ControllerInput& input) const {
    const auto& body = state_at<ControllerState>(state, 0);
    TrajectoryInput result;
    result.wished_velocity = input.fly ? input.velocity : flatten(input.velocity, up_direction(body));
    result.look = level_direction(body, body.look_yaw + input.look_yaw);
    if (input.face == ControllerFacing::look) result.wished_facing = result.look;
    if (input.face == ControllerFacing::travel) result.wished_facing = input.velocity;
    if (input.face == ControllerFacing::direction) result.wished_facing = input.face_direction;
    // The controller refuses what a game's own state got wrong; the trajectory must not keep it either.
    for (Vector3f* each : {&result.wished_velocity, &result.wished_facing, &result.look}) {
        if (!is_finite(*each)) each->setZero();
    }
    if (steers_) result.top_speed = state_at<TopSpeed>(state, top_speed_offset_).value;
    return result;
}

void take_body(TrajectoryInput& input, const ControllerState& body, bool flies) {
    input.place = {body.position, body_rotation(body)};
    input.velocity = body.velocity;
    if (body.grounded) input.velocity -= body.ground.velocity;
    if (!flies) input.velocity = flatten(input.velocity, up_direction(body));
}

}  // namespace lope
