#include <lope/core/origin.hpp>
#include <lope/motion/conditions/casts.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace lope {
namespace {

constexpr const char* cast_form_names[] = {"ray", "sphere", "capsule"};

float wanted_height(const HeadroomCondition& self, const MotionTick& tick) {
    const float height = tick.value(self.height);
    return height > 0 ? height : tick.settings().height;
}

bool has_room(const MotionTick& tick, float height) {
    const ControllerState& body = tick.body();
    if (height <= body.height) return true;
    const Vector3f up = up_direction(body);
    const bool downwards = body.anchor == Anchor::head && !body.grounded;
    const Vector3f end = body.position + up * (downwards ? body.radius : body.height - body.radius);
    // The controller grows once nine tenths of its skin are clear.
    const Capsule growth{end, end + up * (downwards ? body.height - height : height - body.height),
                         body.radius + tick.settings().skin * 0.9F};
    return overlap(tick.world(), growth, {}, tick.query()) == 0;
}

std::optional<Hit> first_hit(const CastCondition& self, const MotionTick& tick) {
    const ControllerState& body = tick.body();
    const Vector3f up = up_direction(body);
    const Vector3f move = self.aim.in_world(tick) * tick.value(self.distance);
    const float radius = tick.value(self.radius) > 0 ? tick.value(self.radius) : body.radius;
    Query query = tick.query();
    query.filter.layers &= self.layers;
    query.triggers = self.triggers;
    if (self.shape == CastCondition::Form::capsule) {
        const Capsule capsule{body.position + up * radius,
                              body.position + up * std::max(body.height - radius, radius), radius};
        return cast_capsule(tick.world(), capsule, move, query);
    }
    const Vector3f from = body.position + up * (body.height * tick.value(self.start));
    return self.shape == CastCondition::Form::ray ? cast_ray(tick.world(), from, move, query)
                                                  : cast_sphere(tick.world(), from, radius, move, query);
}

float slope_of_hit(const Hit& hit, const MotionTick& tick) {
    const Vector3f up = up_direction(tick.body());
    return atan2(length(flatten(hit.normal, up)), dot(hit.normal, up));
}

bool hit_counts(const CastCondition& self, const Hit& hit, const MotionTick& tick) {
    constexpr float margin = 1e-4F;
    const float slope = slope_of_hit(hit, tick);
    return slope >= tick.value(self.min_slope) - margin && slope <= tick.value(self.max_slope) + margin;
}

bool stores_hit(const CastCondition& self) {
    return self.hit_point.handle || self.hit_normal.handle || self.hit_distance.handle ||
           self.hit_collider.handle || self.hit_surface.handle;
}

}  // namespace

const FieldTable& HeadroomCondition::fields() {
    static constexpr Field list[] = {
        LOPE_FIELD(HeadroomCondition, height, .unit = "m", .min = 0, .max = 100,
                   .help = "The height to grow to. Zero is the standing height"),
        LOPE_FIELD(HeadroomCondition, is, .help = "False asks the opposite"),
    };
    static constexpr auto table = make_table<HeadroomCondition>(list);
    return table;
}

bool HeadroomCondition::holds(const MotionTick& tick) const {
    return has_room(tick, wanted_height(*this, tick)) == is;
}

std::string HeadroomCondition::explain(const MotionTick& tick) const {
    return fmt::format("there is {}room for a height of {:.2f} m", is ? "no " : "",
                       wanted_height(*this, tick));
}

const FieldTable& CastCondition::fields() {
    using S = CastCondition;
    static constexpr Field list[] = {
        LOPE_FIELD(S, shape, .help = "What is cast", .choices = cast_form_names),
        LOPE_FIELD(S, aim, .help = "Which way it goes"),
        LOPE_FIELD(S, distance, .unit = "m", .min = 0, .max = 10000, .help = "How far it goes"),
        LOPE_FIELD(S, start, .min = -10, .max = 10,
                   .help = "Where a ray or a sphere starts: 0 is the feet, and 1 the top"),
        LOPE_FIELD(S, radius, .unit = "m", .min = 0, .max = 50,
                   .help = "Of a sphere or a capsule. Zero is the character's own"),
        LOPE_FIELD(S, min_slope, .unit = "rad", .min = 0, .max = pi,
                   .help = "A first hit on a flatter face is a miss"),
        LOPE_FIELD(S, max_slope, .unit = "rad", .min = 0, .max = pi,
                   .help = "A first hit on a steeper face is a miss. A wall's slope is 90°"),
        LOPE_FIELD(S, layers,
                   .help = "A bit for each layer that it sees, of those that the character collides with"),
        LOPE_FIELD(S, triggers, .help = "Whether it hits triggers too"),
        LOPE_FIELD(S, is, .help = "False asks the opposite"),
        LOPE_FIELD(S, hit_point, .unit = world_place, .help = "The vector that takes the point hit"),
        LOPE_FIELD(S, hit_normal, .help = "The vector that takes the normal there"),
        LOPE_FIELD(S, hit_distance, .help = "The float that takes how far the cast went"),
        LOPE_FIELD(S, hit_collider, .help = "The int that takes the collider's id"),
        LOPE_FIELD(S, hit_surface, .help = "The int that takes the surface's id"),
    };
    static constexpr auto table = make_table<S>(list);
    return table;
}

Errors CastCondition::prepare(const Parameters& /*parameters*/) const {
    Errors errors = aim.check_settings();
    expect_type(hit_point, ParameterType::vector, "hit_point", errors);
    expect_type(hit_normal, ParameterType::vector, "hit_normal", errors);
    expect_type(hit_distance, ParameterType::real, "hit_distance", errors);
    expect_type(hit_collider, ParameterType::integer, "hit_collider", errors);
    expect_type(hit_surface, ParameterType::integer, "hit_surface", errors);
    if (!is && stores_hit(*this)) errors.push_back({"", "is", "a cast that must miss has no hit to store"});
    if (shape == Form::ray && (radius.value != 0 || !radius.data.empty())) {
        errors.push_back({"", "radius", R"(has no effect on a ray; did you mean "shape": "sphere"?)"});
    }
    if (min_slope.data.empty() && max_slope.data.empty() && min_slope.value > max_slope.value) {
        errors.push_back({"", "min_slope_degrees", "is above max_slope_degrees"});
    }
    return errors;
}

bool CastCondition::holds(const MotionTick& tick) const {
    const std::optional<Hit> hit = first_hit(*this, tick);
    return (hit && hit_counts(*this, *hit, tick)) == is;
}

std::string CastCondition::explain(const MotionTick& tick) const {
    const char* form = cast_form_names[static_cast<std::size_t>(shape)];
    const std::optional<Hit> hit = first_hit(*this, tick);
    if (!hit) return fmt::format("the {} hits nothing within {:.2f} m", form, tick.value(distance));
    if (!is) return fmt::format("the {} hits collider {} at {:.2f} m", form, hit->collider, hit->distance);
    return fmt::format("the {} hits a slope of {:.1f} degrees, which is not from {:.1f} to {:.1f}", form,
                       slope_of_hit(*hit, tick) / degree, tick.value(min_slope) / degree,
                       tick.value(max_slope) / degree);
}

void CastCondition::taken(MotionTick& tick) const {
    // Testing has no side effects, so the hit was not kept.
    const std::optional<Hit> hit = stores_hit(*this) ? first_hit(*this, tick) : std::nullopt;
    if (!hit) return;
    set_vector(tick.parameter_state(), hit_point.handle, hit->point);
    set_vector(tick.parameter_state(), hit_normal.handle, hit->normal);
    set_float(tick.parameter_state(), hit_distance.handle, hit->distance);
    set_int(tick.parameter_state(), hit_collider.handle, static_cast<std::int32_t>(hit->collider));
    set_int(tick.parameter_state(), hit_surface.handle, static_cast<std::int32_t>(hit->surface));
}

}  // namespace lope
