#include <lope/core/origin.hpp>
#include <lope/trajectory/generator.hpp>

#include "trajectory/history.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace lope {
namespace {

struct ChosenBand {
    std::uint8_t index = 0;

    static const FieldTable& fields() {
        static constexpr Field list[] = {LOPE_FIELD(ChosenBand, index, .max = InputProfile::capacity)};
        static constexpr auto table = make_table<ChosenBand>(list);
        return table;
    }
};

PastPlace place_of(const Transform& place) {
    return {place.position, rotate(place.rotation, Vector3f(0, 0, 1))};
}

}  // namespace

const FieldTable& TrajectoryPoint::fields() {
    static constexpr Field list[] = {LOPE_FIELD(TrajectoryPoint, time, .unit = "s"),
                                     LOPE_FIELD(TrajectoryPoint, position, .unit = "m"),
                                     LOPE_FIELD(TrajectoryPoint, facing)};
    static constexpr auto table = make_table<TrajectoryPoint>(list);
    return table;
}

const FieldTable& Trajectory::fields() {
    static constexpr Field list[] = {LOPE_FIELD(Trajectory, size, .max = capacity),
                                     LOPE_FIELD(Trajectory, points)};
    static constexpr auto table = make_table<Trajectory>(list);
    return table;
}

TrajectorySampling::TrajectorySampling() : times_{-1, -2.0F / 3, -1.0F / 3, 1.0F / 3, 2.0F / 3, 1} {}

Result<TrajectorySampling> TrajectorySampling::create(std::span<const float> times, float model_yaw) {
    Errors errors;
    if (times.size() > Trajectory::capacity) {
        errors.push_back(
            {"", "times", fmt::format("{} are more than the limit, {}", times.size(), Trajectory::capacity)});
    }
    if (!std::isfinite(model_yaw)) errors.push_back({"", "model_yaw", "is not a finite number"});
    TrajectorySampling sampling;
    sampling.times_.assign(times.begin(), times.end());
    sampling.model_yaw_ = model_yaw;
    for (std::size_t i = 0; i < times.size(); ++i) {
        if (!(std::abs(times[i]) <= 60)) {
            errors.push_back({"", fmt::format("times[{}]", i), "is not within a minute of now"});
        } else if (i > 0 && times[i] <= times[i - 1]) {
            errors.push_back({"", fmt::format("times[{}]", i), "is not later than the one before"});
        }
    }
    if (!errors.empty()) return errors;
    return sampling;
}

TrajectoryGenerator::TrajectoryGenerator(TrajectorySampling sampling, InputProfile profile)
    : sampling_(std::move(sampling)), profile_(std::move(profile)) {
    const std::span<const float> times = sampling_.times();
    past_count_ = static_cast<std::uint32_t>(std::ranges::upper_bound(times, 0.0F) - times.begin());
    interval_ = PastPlaces::interval_for(times);
    layout_.add("history", PastPlaces::fields());
    future_offset_ = layout_.add("future", TrajectoryPoint::fields(),
                                 static_cast<std::uint32_t>(times.size()) - past_count_);
    if (!profile_.bands().empty()) band_offset_ = layout_.add("band", ChosenBand::fields());
}

std::uint32_t TrajectoryGenerator::add_state(std::string name, const FieldTable& table, std::uint32_t count) {
    return layout_.add(std::move(name), table, count);
}

std::span<TrajectoryPoint> TrajectoryGenerator::future(State state) const {
    const std::size_t count = sampling_.times().size() - past_count_;
    if (count == 0) return {};
    return {&state_at<TrajectoryPoint>(state, future_offset_), count};
}

void TrajectoryGenerator::reset(State state, const Transform& place) const {
    auto& history = state_at<PastPlaces>(state, 0);
    history = {.now = place_of(place)};
    history.places.fill(history.now);
    const std::span<TrajectoryPoint> points = future(state);
    for (std::size_t i = 0; i < points.size(); ++i) {
        points[i] = {sampling_.times()[past_count_ + i], Vector3f::Zero(), history.now.facing};
    }
}

std::optional<Vector3f> TrajectoryGenerator::steer(State state, const TrajectoryInput& input,
                                                   float dt) const {
    std::optional<Vector3f> guided = guide(state, input, dt);
    if (profile_.bands().empty()) return guided;
    std::uint8_t& band = state_at<ChosenBand>(state, band_offset_).index;
    // A stick at its rim comes out a little short of 1, from rounding.
    const float magnitude = length(input.stick);
    band = profile_.select(magnitude > 0.99F ? 1.0F : magnitude, band);
    return guided.value_or(normalized(input.stick) * profile_.bands()[band].speed);
}

void TrajectoryGenerator::update(State state, const TrajectoryInput& input, float dt) const {
    const PastPlace here = place_of(input.place);
    const Vector3f all = here.position + here.facing + input.velocity + input.wished_velocity +
                         input.wished_facing + input.look;
    if (!(dt >= 0) || !std::isfinite(dt) || !is_finite(all)) return;
    if (dt > 0) state_at<PastPlaces>(state, 0).record(here, dt, interval_);

    TrajectoryInput whole = input;
    whole.state = state;
    if (const std::span<const InputBand> bands = profile_.bands(); !bands.empty()) {
        const std::size_t index = state_at<ChosenBand>(state, band_offset_).index;
        whole.band = &bands[std::min(index, bands.size() - 1)];
    }
    const std::span<TrajectoryPoint> points = future(state);
    const auto standing = [&](std::size_t i) {
        return TrajectoryPoint{sampling_.times()[past_count_ + i], Vector3f::Zero(), here.facing};
    };
    for (std::size_t i = 0; i < points.size(); ++i) points[i] = standing(i);
    if (!points.empty()) predict(whole, points);
    for (std::size_t i = 0; i < points.size(); ++i) {
        if (!is_finite(Vector3f(points[i].position + points[i].facing))) points[i] = standing(i);
    }
}

Trajectory TrajectoryGenerator::extract(ConstState state, const Transform& place) const {
    const Quaternionf to_model =
        inverse(compose(place.rotation, axis_angle(Vector3f(0, 1, 0), sampling_.model_yaw())));
    const std::span<const float> times = sampling_.times();
    Trajectory trajectory;
    for (const float time : times.first(past_count_)) {
        const PastPlace past = state_at<PastPlaces>(state, 0).recall(-time, interval_);
        trajectory.points[trajectory.size++] = {time, rotate(to_model, past.position - place.position),
                                                rotate(to_model, past.facing)};
    }
    for (std::size_t i = past_count_; i < times.size(); ++i) {
        const auto& point = (&state_at<TrajectoryPoint>(state, future_offset_))[i - past_count_];
        trajectory.points[trajectory.size++] = {times[i], rotate(to_model, point.position),
                                                rotate(to_model, point.facing)};
    }
    return trajectory;
}

void TrajectoryGenerator::shift_origin(State state, const Vector3f& offset) const {
    lope::shift_origin(layout_, state, offset);
}

// NOLINTNEXTLINE(readability-convert-member-functions-to-static): where it lies is the definition's affair.
void TrajectoryGenerator::carry(State state, const Vector3f& offset) const {
    if (!is_finite(offset)) return;
    auto& history = state_at<PastPlaces>(state, 0);
    history.now.position += offset;
    for (PastPlace& place : history.places) place.position += offset;
}

}  // namespace lope
