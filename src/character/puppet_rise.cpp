#include <lope/pose/ik.hpp>
#include <lope/ragdoll/pins.hpp>

#include "character/puppet.hpp"

#include <algorithm>

// How a puppet gets up. The clip is laid where the body lies, tilted to the ground there, and slides to the
// capsule as the body comes upright. The pose that it lay in gives way to the clip's meanwhile.
namespace lope {
namespace {

/// Seconds.
constexpr float clipless_time = 1.4F;
constexpr float least_gather_time = 0.8F;
constexpr float firming_time = 0.3F;
/// m/s: of the limb that is furthest from the clip's pose, and of a body that drags itself.
constexpr float gather_speed = 0.7F;
constexpr float drag_speed = 0.6F;
/// Of the drives. The pins do the work, and a stiff limb that was caught on something would whip free.
constexpr float rising_strength = 0.15F;
/// The share of the clip after which the player has control.
constexpr float release_share = 0.95F;

float smooth_between(float from, float to, float value) {
    const float share = std::clamp((value - from) / (to - from), 0.0F, 1.0F);
    return share * share * (3 - 2 * share);
}

const GetUp& chosen(const PuppetView& puppet) {
    return puppet.definition.get_ups[puppet.state.face_down ? 1 : 0];
}

/// Where the trunk's front points, with a length of at most 1.
Vector3f front_of(const PuppetView& puppet) {
    Vector3f sum = Vector3f::Zero();
    float count = 0;
    for (std::size_t i = 0; i < puppet.rig.bodies().size(); ++i) {
        if (!has_body(puppet.definition.trunk, i)) continue;
        sum += rotate(puppet.actor.bodies.body(i).pose.rotation, puppet.definition.fronts[i]);
        ++count;
    }
    return sum / count;
}

/// The yaw that best lays the clip's first pose on the bodies, by least squares about the root.
float fitted_yaw(const PuppetView& puppet, const GetUp& get_up) {
    const Vector3f root = puppet.actor.bodies.body(0).pose.position;
    float along = 0;
    float across = 0;
    for (std::size_t i = 1; i < get_up.bodies.size(); ++i) {
        const Vector3f is =
            rotate(inverse(puppet.capsule.frame), puppet.actor.bodies.body(i).pose.position - root);
        const Vector3f wanted = (get_up.bodies[i] - get_up.bodies[0]) * puppet.rig.bodies()[i].mass;
        along += wanted.x() * is.x() + wanted.z() * is.z();
        across += wanted.z() * is.x() - wanted.x() * is.z();
    }
    return atan2(across, along);
}

/// With no clip, the yaw that is the least turn from how the root lies.
float nearest_yaw(const PuppetView& puppet) {
    const Quaternionf lying =
        compose(inverse(puppet.capsule.frame), puppet.ragdoll.followed_place().rotation);
    return wrap_angle(2 * atan2(lying.y(), lying.w()));
}

Query query_for(const PuppetView& puppet, const TickScene& scene) {
    return capsule_query(puppet.definition.character.controller_settings(puppet.actor.state), scene);
}

/// How the ground rises along a level `way`, from probes either side of a point. Walls and drops do not
/// count.
float ground_slope(const PuppetView& puppet, const TickScene& scene, const Vector3f& point,
                   const Vector3f& way) {
    const Vector3f up = up_direction(puppet.capsule);
    const float reach = puppet.capsule.wished_height / 4;
    const Query query = query_for(puppet, scene);
    std::array<std::optional<float>, 3> heights;
    for (std::size_t i = 0; i < heights.size(); ++i) {
        const Vector3f from = point + way * (reach * (static_cast<float>(i) - 1)) + up * reach;
        const std::optional<Hit> hit = cast_sphere(scene.world, from, reach / 4, up * (-2.5F * reach), query);
        if (hit && hit->distance > 0) heights[i] = -hit->distance;
    }
    const auto slope = [&](std::size_t a, std::size_t b) -> std::optional<float> {
        if (!heights[a] || !heights[b]) return std::nullopt;
        return (*heights[b] - *heights[a]) / (reach * static_cast<float>(b - a));
    };
    return std::clamp(slope(0, 2).value_or(slope(0, 1).value_or(slope(1, 2).value_or(0))), -1.0F, 1.0F);
}

/// The place at which the clip's first pose lies on the body.
Transform fitted_place(const PuppetView& puppet, const TickScene& scene, const GetUp& get_up) {
    const Vector3f root = puppet.actor.bodies.body(0).pose.position;
    const Quaternionf level = compose(puppet.capsule.frame, axis_angle(Vector3f::UnitY(), puppet.state.yaw));
    const Vector3f normal(-ground_slope(puppet, scene, root, rotate(level, Vector3f::UnitX())), 1,
                          -ground_slope(puppet, scene, root, rotate(level, Vector3f::UnitZ())));
    const Quaternionf tilted = compose(level, rotation_between(Vector3f::UnitY(), normalized(normal)));
    return {root - rotate(tilted, get_up.bodies[0]), tilted};
}

/// If the clip, laid at a place, has its trunk or head under something that it would sit up into: the level
/// way from there to the clip's origin, which leads out.
std::optional<Vector3f> way_from_cover(const PuppetView& puppet, const TickScene& scene,
                                       const Transform& place) {
    const Vector3f up = up_direction(puppet.capsule);
    const float height = puppet.capsule.wished_height;
    const Query query = query_for(puppet, scene);
    const std::vector<Vector3f>& bodies = chosen(puppet).bodies;
    const BodySet upper = puppet.definition.trunk | puppet.rig.part("head");
    for (std::size_t i = 0; i < bodies.size(); ++i) {
        if (!has_body(upper, i)) continue;
        const Vector3f point = transform_point(place, bodies[i]);
        const std::optional<Hit> hit =
            cast_sphere(scene.world, point + up * (height / 10), height / 12, up * (0.6F * height), query);
        if (hit && hit->distance > 0 && dot(hit->normal, up) < -0.1F)
            return normalized(flatten(place.position - point, up));
    }
    return std::nullopt;
}

/// Room for the capsule is not enough, since the clip starts with its head a body's length from there. This
/// drags the puppet on until the clip has room too, if that can be had.
void clear_cover(PuppetView& puppet, const TickScene& scene, Vector3f& feet) {
    PuppetState& state = puppet.state;
    const std::optional<Vector3f> way =
        way_from_cover(puppet, scene, {state.dragging ? feet : state.lie.position, state.lie.rotation});
    if (!way) return;
    const Vector3f root = puppet.actor.bodies.body(0).pose.position;
    const float stride = puppet.capsule.wished_height / 6;
    for (int strides = 0; strides <= 6; ++strides) {
        const Vector3f wanted = feet + *way * (stride * static_cast<float>(strides));
        const std::optional<Vector3f> further =
            find_standing_room(puppet.definition.character, puppet.actor.state, scene, {root, wanted});
        if (!further || way_from_cover(puppet, scene, {*further, state.lie.rotation})) continue;
        feet = *further;
        state.dragging = true;
        return;
    }
}

/// In the first tick, once the capsule is in place. `input` has the pose that the rise starts towards.
void read_lying_pose(PuppetView& puppet, float seconds, const RagdollInput& input) {
    PuppetState& state = puppet.state;
    const std::span<const RigBody> bodies = puppet.rig.bodies();
    Transform lie{state.escort.destination + state.lie.position, state.lie.rotation};
    if (!chosen(puppet).has_clip) lie.rotation = input.place.rotation;
    // The bodies are a tick behind the capsule, which matters on ground that moves.
    const Vector3f carried = puppet.capsule.velocity * seconds;
    state.lie = compose(inverse(input.place), Transform{lie.position + carried, lie.rotation});

    float furthest = 0;
    for (std::size_t i = 0; i < chosen(puppet).bodies.size(); ++i) {
        const Vector3f wanted = transform_point(lie, chosen(puppet).bodies[i]);
        furthest = std::max(furthest, length(Vector3f(wanted - puppet.actor.bodies.body(i).pose.position)));
    }
    state.gather_time =
        chosen(puppet).has_clip
            ? std::min(std::max(furthest / gather_speed, least_gather_time), rise_time(puppet))
            : clipless_time;
    puppet.ragdoll.read_pose(lie, input.pose);
    for (std::size_t i = 0; i < bodies.size(); ++i)
        state.lying_rotations[i] = input.pose[bodies[i].joint].rotation;
    state.lying_root = input.pose[bodies[0].joint].position;
    state.lying_read = true;
}

void blend_from_lying(const PuppetView& puppet, float share, std::span<JointTransform> pose) {
    const std::span<const RigBody> bodies = puppet.rig.bodies();
    for (std::size_t joint = 0; joint < puppet.rig.skeleton().size(); ++joint) {
        JointTransform lying = puppet.rig.reference_pose()[joint];
        const auto body = std::ranges::find(bodies, joint, &RigBody::joint);
        if (body != bodies.end())
            lying.rotation = puppet.state.lying_rotations[static_cast<std::size_t>(body - bodies.begin())];
        if (body == bodies.begin()) lying.position = puppet.state.lying_root;
        pose[joint].rotation = slerp(lying.rotation, pose[joint].rotation, share);
        pose[joint].position = lying.position + (pose[joint].position - lying.position) * share;
    }
}

}  // namespace

float rise_time(const PuppetView& puppet) {
    return chosen(puppet).has_clip ? release_share * chosen(puppet).duration : clipless_time;
}

bool try_to_rise(PuppetView& puppet, const TickScene& scene) {
    PuppetState& state = puppet.state;
    const Vector3f up = up_direction(puppet.capsule);
    const Vector3f root = puppet.actor.bodies.body(0).pose.position;
    // One who sits against a wall is nearer to lying face up, even if slumped a little forwards.
    state.face_down = dot(front_of(puppet), up) < -0.1F;
    const GetUp& get_up = chosen(puppet);
    state.yaw = get_up.has_clip ? fitted_yaw(puppet, get_up) : nearest_yaw(puppet);
    state.lie = get_up.has_clip ? fitted_place(puppet, scene, get_up) : Transform{root};
    std::optional<Vector3f> feet = find_standing_room(puppet.definition.character, puppet.actor.state, scene,
                                                      {root, state.lie.position, puppet.settings.room_range});
    if (!feet) return false;
    if (!get_up.has_clip) state.lie.position += up * dot(*feet - root, up);

    state.dragging = length(flatten(*feet - state.lie.position, up)) > 0.45F * puppet.capsule.wished_height;
    clear_cover(puppet, scene, *feet);
    state.lie.position -= *feet;
    state.escort.destination = *feet;
    state.escort.moves = true;
    state.lying_read = false;
    state.calm_time = puppet.settings.recover_time;
    puppet.enter(PuppetPhase::rising);
    return true;
}

void lead_rise(PuppetView& puppet, float seconds, RagdollInput& input) {
    PuppetState& state = puppet.state;
    const bool first = !state.lying_read;
    if (first) read_lying_pose(puppet, seconds, input);
    if (state.dragging) {
        state.lie.position = move_towards(state.lie.position, Vector3f::Zero(), drag_speed * seconds);
        state.dragging = length_squared(state.lie.position) > 0;
    }
    if (state.time < state.gather_time) {
        blend_from_lying(puppet, smooth_between(0, state.gather_time, state.time), input.pose);
    }
    const float progress = state.time / rise_time(puppet);
    const float left = 1 - smooth_between(0.3F, 0.9F, progress);
    input.place = compose(input.place, Transform{state.lie.position * left,
                                                 slerp(Quaternionf::Identity(), state.lie.rotation, left)});
    input.cut = first;
    const float firmness = 0.1F + 0.9F * smooth_between(0, firming_time, state.time);
    input.strength = rising_strength * firmness;
    // Fingers that must turn over would dig into the ground, and then flick free.
    input.ghosts = puppet.rig.part("hands") | (progress > 0.4F ? puppet.definition.legs : 0);
    if (auto* pins = puppet.ragdoll.find<PinModule>()) {
        pins->weight = first ? 0 : (state.dragging ? 0.5F : firmness);
    }
}

}  // namespace lope
