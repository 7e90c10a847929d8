#include <lope/trajectory/spring.hpp>

namespace lope {
namespace {

class SpringGenerator final : public TrajectoryGenerator {
public:
    SpringGenerator(const SpringSettings& settings, TrajectorySampling sampling)
        : TrajectoryGenerator(std::move(sampling)), settings_(settings) {}

private:
    void predict(const TrajectoryInput& input, std::span<TrajectoryPoint> future) const override {
        constexpr float log_of_two = 0.69314718F;
        // The integral of the velocity's decaying excess, over all time.
        const Vector3f overrun =
            (input.velocity - input.wished_velocity) * (settings_.move_half_life / log_of_two);

        // Turning about the character's own up keeps an about-face from going over its head.
        const Quaternionf& body = input.character.rotation;
        const Vector3f wish = rotate(inverse(body), input.wished_facing);
        const float turn = length(Vector2f(wish.x(), wish.z())) > 1e-6F ? atan2(wish.x(), wish.z()) : 0.0F;

        for (TrajectoryPoint& point : future) {
            point.position = input.wished_velocity * point.time +
                             overrun * (1 - decay(settings_.move_half_life, point.time));
            const float yaw = turn * (1 - decay(settings_.turn_half_life, point.time));
            point.facing = rotate(body, Vector3f(sin(yaw), 0, cos(yaw)));
        }
    }

    SpringSettings settings_;
};

}  // namespace

const FieldTable& SpringSettings::fields() {
    static constexpr Field list[] = {
        LOPE_FIELD(SpringSettings, move_half_life, .unit = "s", .min = 0, .max = 10,
                   .help = "How quickly the predicted velocity becomes the wished one"),
        LOPE_FIELD(SpringSettings, turn_half_life, .unit = "s", .min = 0, .max = 10,
                   .help = "How quickly the predicted facing becomes the wished one"),
    };
    static constexpr auto table = make_table<SpringSettings>(list);
    return table;
}

Result<std::shared_ptr<const TrajectoryGenerator>> make_spring_generator(const SpringSettings& settings,
                                                                         TrajectorySampling sampling) {
    if (Errors errors = validate(SpringSettings::fields(), &settings); !errors.empty()) return errors;
    return {std::make_shared<const SpringGenerator>(settings, std::move(sampling))};
}

}  // namespace lope
