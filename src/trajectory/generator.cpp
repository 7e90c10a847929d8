#include <lope/trajectory/generator.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace lope {
namespace {

struct Place {
    Vector3f position = Vector3f::Zero();
    Vector3f facing = Vector3f(0, 0, 1);

    static const FieldTable& fields() {
        static constexpr Field list[] = {LOPE_FIELD(Place, position, .unit = "m"), LOPE_FIELD(Place, facing)};
        static constexpr auto table = make_table<Place>(list);
        return table;
    }
};

/// The past, resampled at a fixed interval so that neither its size nor its shape depends on the tick rate.
struct History {
    static constexpr std::size_t intervals = 15;

    Place now;
    /// How long ago `places[0]` was. Each of the others is one interval older than the one before.
    float age = 0;
    std::array<Place, intervals + 1> places;

    static const FieldTable& fields() {
        static constexpr Field list[] = {LOPE_FIELD(History, now), LOPE_FIELD(History, age, .unit = "s"),
                                         LOPE_FIELD(History, places)};
        static constexpr auto table = make_table<History>(list);
        return table;
    }
};

Place place_of(const Transform& character) {
    return {character.position, rotate(character.rotation, Vector3f(0, 0, 1))};
}

Place between(const Place& from, const Place& to, float fraction) {
    return {from.position + (to.position - from.position) * fraction,
            normalized(from.facing + (to.facing - from.facing) * fraction, to.facing)};
}

void record(History& history, const Place& now, float dt, float interval) {
    const float elapsed = history.age + dt;
    const float passed = std::floor(elapsed / interval);
    history.age = std::clamp(elapsed - passed * interval, 0.0F, interval);
    const auto added = static_cast<std::size_t>(std::min<float>(passed, History::intervals + 1));
    if (added > 0)
        std::copy_backward(history.places.begin(), history.places.end() - added, history.places.end());
    for (std::size_t i = 0; i < added; ++i) {
        const float age = history.age + static_cast<float>(i) * interval;
        history.places[i] = between(now, history.now, std::min(age / dt, 1.0F));
    }
    history.now = now;
}

Place recall(const History& history, float age, float interval) {
    if (age < history.age) return between(history.now, history.places[0], age / history.age);
    const float steps = (age - history.age) / interval;
    const std::size_t index = std::min(static_cast<std::size_t>(steps), History::intervals - 1);
    return between(history.places[index], history.places[index + 1], steps - static_cast<float>(index));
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

TrajectorySampling::TrajectorySampling() : past_{-1, -2.0F / 3, -1.0F / 3}, future_{1.0F / 3, 2.0F / 3, 1} {}

Result<TrajectorySampling> TrajectorySampling::create(std::span<const float> times, float model_yaw) {
    Errors errors;
    if (times.size() > Trajectory::capacity) {
        errors.push_back(
            {"", "times", fmt::format("{} are more than the limit, {}", times.size(), Trajectory::capacity)});
    }
    if (!std::isfinite(model_yaw)) errors.push_back({"", "model_yaw", "is not a finite number"});
    TrajectorySampling sampling;
    sampling.past_.clear();
    sampling.future_.clear();
    sampling.model_yaw_ = model_yaw;
    for (std::size_t i = 0; i < times.size(); ++i) {
        if (!(std::abs(times[i]) <= 60)) {
            errors.push_back({"", fmt::format("times[{}]", i), "is not within a minute of now"});
        } else if (i > 0 && times[i] <= times[i - 1]) {
            errors.push_back({"", fmt::format("times[{}]", i), "is not later than the one before"});
        }
        (times[i] <= 0 ? sampling.past_ : sampling.future_).push_back(times[i]);
    }
    if (!errors.empty()) return errors;
    return sampling;
}

TrajectoryGenerator::TrajectoryGenerator(TrajectorySampling sampling) : sampling_(std::move(sampling)) {
    constexpr float shortest_history = 0.01F;
    const float reach = sampling_.past_.empty() ? 0.0F : -sampling_.past_.front();
    interval_ = std::max(reach, shortest_history) / History::intervals;
    layout_.add("history", History::fields());
    future_offset_ = layout_.add("future", TrajectoryPoint::fields(),
                                 static_cast<std::uint32_t>(sampling_.future_.size()));
}

std::span<TrajectoryPoint> TrajectoryGenerator::future(State state) const {
    if (sampling_.future_.empty()) return {};
    return {&state_at<TrajectoryPoint>(state, future_offset_), sampling_.future_.size()};
}

void TrajectoryGenerator::reset(State state, const Transform& character) const {
    layout_.construct(state);
    auto& history = state_at<History>(state, 0);
    history.now = place_of(character);
    history.places.fill(history.now);
    const std::span<TrajectoryPoint> points = future(state);
    for (std::size_t i = 0; i < points.size(); ++i) {
        points[i] = {sampling_.future_[i], Vector3f::Zero(), history.now.facing};
    }
}

void TrajectoryGenerator::update(State state, const TrajectoryInput& input, float dt) const {
    if (!(dt > 0) || !std::isfinite(dt)) return;
    record(state_at<History>(state, 0), place_of(input.character), dt, interval_);
    predict(input, future(state));
}

Trajectory TrajectoryGenerator::extract(ConstState state, const Transform& character) const {
    const Quaternionf to_model =
        inverse(compose(character.rotation, axis_angle(Vector3f(0, 1, 0), sampling_.model_yaw_)));
    Trajectory trajectory;
    for (const float time : sampling_.past_) {
        const Place place = recall(state_at<History>(state, 0), -time, interval_);
        trajectory.points[trajectory.size++] = {time, rotate(to_model, place.position - character.position),
                                                rotate(to_model, place.facing)};
    }
    for (std::uint32_t i = 0; i < sampling_.future_.size(); ++i) {
        const auto& point = (&state_at<TrajectoryPoint>(state, future_offset_))[i];
        trajectory.points[trajectory.size++] = {point.time, rotate(to_model, point.position),
                                                rotate(to_model, point.facing)};
    }
    return trajectory;
}

}  // namespace lope
