#include <lope/motion/states/slide.hpp>

#include "motion/probes.hpp"
#include "motion/states/steering.hpp"
#include "motion/states/tables.hpp"

#include <algorithm>
#include <cmath>

namespace lope {
namespace {

/// The face's, so that a stair's edge is no slope.
Vector3f slope_normal(const MotionTick& tick) {
    const Vector3f up = up_direction(tick.body());
    const Vector3f& face = tick.body().ground.surface_normal;
    return dot(face, up) >= cos(tick.settings().max_slope) - 1e-3F ? face : up;
}

/// The upward speed that keeps a level velocity in a plane.
float rise_in_plane(const Vector3f& level, const Vector3f& normal, const Vector3f& up) {
    return -dot(level, normal) / std::max(dot(normal, up), 0.05F);
}

/// The controller leaves a slope on the level. This gives back the rise or the fall that it had there.
void leave_slope(MotionTick& tick, SlideState::Memory& memory) {
    if (tick.body().grounded || length_squared(memory.normal) == 0) return;
    const Vector3f up = up_direction(tick.body());
    tick.input().dynamic_change += up * rise_in_plane(flatten(kinematic_of(tick), up), memory.normal, up);
    memory.normal = Vector3f::Zero();
}

/// One tick of a slide or a ski.
class SlideStep {
public:
    SlideStep(MotionTick& tick, const SlideState& slide, SlideState::Memory& memory)
        : tick_(tick),
          slide_(slide),
          memory_(memory),
          up_(up_direction(tick.body())),
          stick_(tick.stick()),
          gravity_(gravity_of(tick, slide.handling)) {}

    void run(float push, float push_speed) {
        slide_.handling.apply(tick_);
        leave_slope(tick_, memory_);
        Vector3f level = flatten(kinematic_of(tick_), up_);
        if (!tick_.body().grounded) return coast(level);

        const Vector3f pushed = flatten(dynamic_of(tick_), up_);
        tick_.input().dynamic_change -= pushed;
        level += pushed;
        const bool landed = length_squared(memory_.normal) == 0;
        const float rise = landed ? memory_.rise - dot(tick_.body().ground.velocity, up_)
                                  : rise_in_plane(level, memory_.normal, up_);
        const Vector3f normal = slope_normal(tick_);
        const Vector3f velocity = level + up_ * rise;
        const float away = dot(velocity, normal);
        constexpr float least_hop = 0.5F;
        if (!landed && !slide_.handling.snap && away > least_hop) return hop(level, rise);

        // A dip takes what goes into it. Over a crest, the speed is kept.
        const Vector3f along = flatten(velocity, normal);
        const Vector3f start = away > 0 && !landed ? Vector3f(normalized(along) * length(velocity)) : along;
        const Vector3f end = accelerate(start, normal, push, push_speed);
        glide(tick_, flatten(start, up_), flatten(end, up_));
        tick_.input().snap = true;
        memory_.normal = normal;
        const float speed = length(end);
        // A slope speeds it up anew in each tick, even where a wall takes all of that.
        const bool gains = speed > length(start) && !tick_.body().hit_wall;
        if (speed < tick_.value(slide_.stop_speed) && !gains) tick_.complete();
    }

private:
    void coast(const Vector3f& level) {
        glide(tick_, level, turned(level, up_));
        memory_.rise = dot(dynamic_of(tick_), up_) - gravity_ * tick_.dt();
    }

    /// The ground lets go only of what rises, so a downward start is given in the next tick.
    void hop(const Vector3f& level, float rise) {
        const float least = gravity_ * tick_.dt();
        tick_.input().dynamic_change += up_ * std::max(rise, least);
        if (rise > 0) memory_.normal = Vector3f::Zero();
        coast(level);
    }

    Vector3f turned(const Vector3f& velocity, const Vector3f& normal) const {
        const float across = dot(stick_, cross(up_, normalized(flatten(velocity, up_))));
        if (across == 0) return velocity;
        return rotate(axis_angle(normal, across * tick_.value(slide_.steering) * tick_.dt()), velocity);
    }

    Vector3f accelerate(Vector3f velocity, const Vector3f& normal, float push, float push_speed) const {
        const float dt = tick_.dt();
        // Half before and half after, so that the top speed does not depend on the tick's length.
        const float kept = exp(-tick_.value(slide_.drag) * dt / 2);
        velocity = turned(velocity, normal) * kept + flatten(Vector3f(up_ * -gravity_), normal) * dt;
        const Vector3f way = normalized(flatten(stick_, normal));
        velocity += way * std::clamp(push_speed * length(stick_) - dot(velocity, way), 0.0F, push * dt);
        const float against = std::max(-dot(stick_, normalized(velocity)), 0.0F);
        const float loss = tick_.value(slide_.friction) * std::max(gravity_, 0.0F) * dot(normal, up_) +
                           tick_.value(slide_.brake) * against;
        return move_towards(velocity, Vector3f::Zero(), loss * dt) * kept;
    }

    MotionTick& tick_;
    const SlideState& slide_;
    SlideState::Memory& memory_;
    Vector3f up_;
    Vector3f stick_;
    float gravity_;
};

/// The normal of the steep face that the capsule rests on.
std::optional<Vector3f> find_steep_face(const MotionTick& tick, std::string* why) {
    const ControllerState& body = tick.body();
    if (body.grounded) return because(why, "it stands on the ground");
    if (body.contacts.size == 0) return because(why, "it touches nothing");
    const Vector3f up = up_direction(body);
    const Vector3f centre = body.position + up * body.radius;
    Hit hit;
    const Capsule foot{centre, centre, body.radius + 3 * tick.settings().skin};
    if (overlap(tick.world(), foot, {&hit, 1}, tick.query()) == 0)
        return because(why, "its feet touch nothing");
    // The contact with an edge leans too, but the face there is another.
    const std::optional<Hit> face = cast_at(tick, hit.collider, centre, hit.normal * (-2 * foot.radius));
    if (!face || dot(face->normal, hit.normal) < 0.99F) return because(why, "it touches an edge");
    const float slope = acos(dot(hit.normal, up));
    if (slope <= tick.settings().max_slope || slope > 85 * degree) {
        return because(why, "a slope of {:.0f} degrees is not between {:.0f} and 85", slope / degree,
                       tick.settings().max_slope / degree);
    }
    return hit.normal;
}

}  // namespace

const FieldTable& SlideState::Memory::fields() {
    static constexpr Field list[] = {LOPE_FIELD(Memory, normal), LOPE_FIELD(Memory, rise, .unit = "m/s")};
    static constexpr auto table = make_table<Memory>(list);
    return table;
}

const FieldTable& SlideState::fields() {
    using S = SlideState;
    static constexpr Field list[] = {
        LOPE_AMOUNT(S, friction, "",
                    "The coefficient of friction. It speeds up on slopes whose tangent is more"),
        LOPE_AMOUNT(S, drag, "1/s", "The share of the speed lost a second"),
        LOPE_AMOUNT(S, boost, "m/s", "The speed that it gains on entry"),
        LOPE_AMOUNT(S, boost_limit, "m/s", "The most that the boost brings it to"),
        LOPE_AMOUNT(S, steering, "rad/s", "How fast the stick turns it"),
        LOPE_AMOUNT(S, brake, "m/s²", "How fast a stick that is held against its way slows it"),
        LOPE_AMOUNT(S, stop_speed, "m/s", "It completes below this, unless a slope is speeding it up"),
    };
    return LOPE_FLAT_TABLE(S, list, handling);
}

Errors SlideState::prepare(const Parameters& /*parameters*/) const {
    return handling.check_settings();
}

void SlideState::enter(MotionTick& tick, Memory& memory) const {
    stop_flying(tick);
    memory = {};
    if (!tick.body().grounded) return;
    memory.normal = slope_normal(tick);
    const Vector3f level = kinematic_of(tick);
    const float gain = std::clamp(tick.value(boost_limit) - length(level), 0.0F, tick.value(boost));
    set_kinematic(tick, level + normalized(level) * gain);
}

void SlideState::steer(MotionTick& tick, Memory& memory) const {
    SlideStep(tick, *this, memory).run(0, 0);
}

void SlideState::exit(MotionTick& tick, Memory& memory) {
    leave_slope(tick, memory);
}

const FieldTable& SkiState::fields() {
    static constexpr Field list[] = {
        LOPE_AMOUNT(SkiState, push, "m/s²", "The acceleration that the stick gives at low speed"),
        LOPE_AMOUNT(SkiState, push_speed, "m/s", "The most that the stick brings it to"),
    };
    return LOPE_FLAT_TABLE(SkiState, list, slide);
}

Errors SkiState::prepare(const Parameters& parameters) const {
    return slide.prepare(parameters);
}

void SkiState::enter(MotionTick& tick, Memory& memory) const {
    slide.enter(tick, memory);
}

void SkiState::steer(MotionTick& tick, Memory& memory) const {
    SlideStep(tick, slide, memory).run(tick.value(push), tick.value(push_speed));
}

void SkiState::exit(MotionTick& tick, Memory& memory) {
    leave_slope(tick, memory);
}

const FieldTable& SteepSlideState::fields() {
    static constexpr Field list[] = {
        LOPE_AMOUNT(SteepSlideState, friction, "", "The coefficient of friction"),
        LOPE_AMOUNT(SteepSlideState, speed, "m/s", "How fast the stick steers it across the face"),
        LOPE_AMOUNT(SteepSlideState, acceleration, "m/s²", "How fast that speed is taken up"),
    };
    return LOPE_FLAT_TABLE(SteepSlideState, list, handling);
}

Errors SteepSlideState::prepare(const Parameters& /*parameters*/) const {
    return handling.check_settings();
}

bool SteepSlideState::can_enter(const MotionTick& tick) {
    return find_steep_face(tick, nullptr).has_value();
}

std::string SteepSlideState::explain(const MotionTick& tick) {
    std::string why;
    find_steep_face(tick, &why);
    return why;
}

void SteepSlideState::steer(MotionTick& tick) const {
    handling.apply(tick);
    stop_flying(tick);
    ControllerInput& input = tick.input();
    const std::optional<Vector3f> normal = find_steep_face(tick, nullptr);
    if (!normal) {
        input.velocity = kinematic_of(tick);
        tick.complete();
        return;
    }
    const Vector3f up = up_direction(tick.body());
    const Vector3f across = normalized(cross(up, *normal));
    const Vector3f downhill = cross(across, *normal);
    // What it came in with would otherwise carry it off the face again.
    const Vector3f carried = kinematic_of(tick);
    input.kinematic_change -= flatten(carried, across);
    input.dynamic_change += downhill * dot(carried, downhill);
    input.velocity = across * (dot(tick.stick(), across) * tick.value(speed));
    input.traction = tick.settings().air;
    input.traction.acceleration = input.traction.friction = tick.value(acceleration);
    input.own_traction = true;
    face_travel_as(tick, downhill);

    const float grip = std::min(tick.value(friction) * dot(*normal, up), -0.9F * dot(downhill, up));
    const float sign = dot(dynamic_of(tick), downhill) < -0.1F ? 1.0F : -1.0F;
    input.thrust += downhill * (sign * grip * gravity_of(tick, handling));
}

}  // namespace lope
