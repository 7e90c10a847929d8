#include <lope/trajectory/spring.hpp>

#include "core/sin_cos.hpp"
#include "trajectory/easing.hpp"

#include <cmath>

namespace lope {
namespace {

class SpringGenerator final : public TrajectoryGenerator {
public:
    SpringGenerator(const SpringSettings& settings, TrajectorySampling sampling, InputProfile profile)
        : TrajectoryGenerator(std::move(sampling), std::move(profile)), settings_(settings) {}

    Record settings() const override { return settings_; }

private:
    void predict(const TrajectoryInput& input, std::span<TrajectoryPoint> future) const override {
        predict_spring(settings_, input, future);
    }

    SpringSettings settings_;
};

const Vector3f& facing_goal(TrajectoryFacing face, const TrajectoryInput& input) {
    if (face == TrajectoryFacing::travel) return input.wished_velocity;
    return face == TrajectoryFacing::look ? input.look : input.wished_facing;
}

}  // namespace

float turn_towards(const Quaternionf& body, const Vector3f& direction) {
    const Vector3f seen = rotate(inverse(body), direction);
    // A body that has its wish is the usual case, and only rounding from straight ahead.
    if (std::abs(seen.x()) < 1e-6F * seen.z()) return 0;
    return seen.x() * seen.x() + seen.z() * seen.z() > 1e-10F ? atan2(seen.x(), seen.z()) : 0.0F;
}

Vector3f turned_facing(const Quaternionf& body, float yaw) {
    const SinCos turn = yaw == 0 ? SinCos() : sin_cos(yaw);
    return rotate(body, Vector3f(turn.sin, 0, turn.cos));
}

void predict_spring(const SpringSettings& settings, const TrajectoryInput& input,
                    std::span<TrajectoryPoint> future) {
    constexpr float log_of_two = 0.69314718F;
    const float move_half_life = input.band ? input.band->move_half_life : settings.move_half_life;
    const float turn_half_life = input.band ? input.band->turn_half_life : settings.turn_half_life;
    // The integral of the velocity's decaying excess, over all time.
    const Vector3f overrun = (input.velocity - input.wished_velocity) * (move_half_life / log_of_two);
    // Turning about the character's own up keeps an about-face from going over its head.
    const Quaternionf& body = input.place.rotation;
    const float turn = turn_towards(body, facing_goal(settings.face, input));

    for (TrajectoryPoint& point : future) {
        const float moved = 1 - decay(move_half_life, point.time);
        const float turned = turn_half_life == move_half_life ? moved : 1 - decay(turn_half_life, point.time);
        point.position = input.wished_velocity * point.time + overrun * moved;
        point.facing = turned_facing(body, turn * turned);
    }
}

const FieldTable& SpringSettings::fields() {
    static constexpr Field list[] = {
        LOPE_FIELD(SpringSettings, move_half_life, .unit = "s", .min = 0, .max = 10,
                   .help = "How quickly the predicted velocity becomes the wished one"),
        LOPE_FIELD(SpringSettings, turn_half_life, .unit = "s", .min = 0, .max = 10,
                   .help = "How quickly the predicted facing becomes the wished one"),
        LOPE_FIELD(SpringSettings, face,
                   .help = "The predicted facing: as the motion state wishes, the way of travel, or the "
                           "look, to strafe",
                   .choices = trajectory_facing_names),
    };
    static constexpr auto table = make_table<SpringSettings>(list);
    return table;
}

GeneratorResult make_spring_generator(const SpringSettings& settings, TrajectorySampling sampling,
                                      InputProfile profile) {
    if (Errors errors = check_fields(SpringSettings::fields(), &settings); !errors.empty()) return errors;
    return {std::make_shared<const SpringGenerator>(settings, std::move(sampling), std::move(profile))};
}

}  // namespace lope
