#include <lope/motion/behaviours/feed.hpp>

namespace lope {

const FieldTable& FeedBehaviour::fields() {
    static constexpr Field list[] = {
        LOPE_FIELD(FeedBehaviour, speed, .help = "The float that takes the level speed over the ground"),
        LOPE_FIELD(FeedBehaviour, vertical_speed, .help = "The float that takes the upward speed"),
        LOPE_FIELD(FeedBehaviour, grounded, .help = "The switch that says whether it stands on the ground"),
    };
    static constexpr auto table = make_table<FeedBehaviour>(list);
    return table;
}

Errors FeedBehaviour::prepare(const Parameters& /*parameters*/) const {
    Errors errors;
    expect_type(speed, ParameterType::real, "speed", errors);
    expect_type(vertical_speed, ParameterType::real, "vertical_speed", errors);
    expect_type(grounded, ParameterType::toggle, "grounded", errors);
    return errors;
}

void FeedBehaviour::update(MotionTick& tick) const {
    const ControllerState& body = tick.body();
    const Vector3f up = up_direction(body);
    Vector3f velocity = body.velocity;
    if (body.grounded) velocity -= body.ground.velocity;
    set_float(tick.parameters(), speed.handle, length(flatten(velocity, up)));
    set_float(tick.parameters(), vertical_speed.handle, dot(velocity, up));
    set_bool(tick.parameters(), grounded.handle, body.grounded || body.ground.air_time == 0);
}

}  // namespace lope
