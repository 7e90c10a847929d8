#include "motion/scene.hpp"

#include <algorithm>
#include <utility>

namespace lope::test {
namespace {

MotionGraph graph_around(const std::string& it, const std::string& condition) {
    const std::string text = R"({
        "parameters": {"go": "switch", "a": "switch", "b": "switch", "x": "float", "point": "vector",
                       "place": "transform"},
        "buttons": {"a": 0, "b": 1},
        "default": "Before",
        "states": {
            "Before": {"type": "move", "speed": 6, "acceleration": 1000, "friction": 1000,
                       "connections": [{"to": "It", "all": ["go", )" +
                             condition + R"(]}]},
            "It": {)" + it + R"(, "connections": [{"to": "After", "all": [{"type": "completed"}]}]},
            "After": {"type": "fall", "control": 0}}})";
    return must(parse_graph(text, "test"));
}

}  // namespace

Scene::Scene(int variant, MotionGraph motion_graph) : Runner(std::move(motion_graph)) {
    constexpr float rates[] = {30, 60, 144};
    const Quaternionf tilts[] = {Quaternionf::Identity(), axis_angle(normalized(Vector3f(1, 2, 3)), 2),
                                 axis_angle({1, 0, 0}, pi / 2)};
    dt = 1 / rates[variant];
    tilt = tilts[variant];
    put(Vector3f::Zero());
}

Scene::Scene(int variant, const std::string& it, const std::string& condition)
    : Scene(variant, graph_around(it, condition)) {}

ColliderId Scene::block(const Vector3f& low, const Vector3f& high, Collider collider) {
    collider.id = ++last_;
    collider.pose = {rotate(tilt, (low + high) / 2), compose(tilt, collider.pose.rotation)};
    must(world.add(Shape::box(high - low), collider));
    return last_;
}

void Scene::slope(float angle, float from, float to) {
    const Quaternionf turn = compose(tilt, axis_angle({1, 0, 0}, angle));
    must(world.add(Shape::box({100, 1, to - from}),
                   {.id = ++last_, .pose = {rotate(turn, {0, -0.5F, (from + to) / 2}), turn}}));
}

ColliderId Scene::water(const Vector3f& low, const Vector3f& high) {
    return block(low, high, {.surface = water_surface, .trigger = true});
}

void Scene::set_moving(const Vector3f& velocity, float spin) {
    mover_spin_ = spin;
    mover_ = last_;
    mover_start_ = world.find(mover_)->pose;
    mover_velocity_ = rotate(tilt, velocity);
    mover_time_ = time;
}

void Scene::put(const Vector3f& feet, const Vector3f& velocity) {
    body = controller.spawn(rotate(tilt, feet));
    body.frame = tilt;
    body.kinematic_velocity = rotate(tilt, {velocity.x(), 0, velocity.z()});
    body.dynamic_velocity = rotate(tilt, {0, velocity.y(), 0});
}

void Scene::stand(const Vector3f& feet) {
    put(feet + Vector3f(0, 0.1F, 0));
    play(0.5F);
    REQUIRE(body.grounded);
    highest = -1e9F;
}

void Scene::step(const Command& command) {
    ++tick_;
    time = static_cast<float>(tick_) * dt;
    if (mover_ != no_collider) {
        const float since = time - mover_time_;
        const Quaternionf turn = axis_angle(rotate(tilt, {0, 1, 0}), mover_spin_ * since);
        world.move(mover_,
                   {mover_start_.position + mover_velocity_ * since, compose(turn, mover_start_.rotation)},
                   tick_);
    }
    events.clear();
    const TickScene scene{.world = world, .dt = dt, .tick = tick_, .cache = &cache_, .events = &events};
    const MotionContext context{command, controller.settings(), body, scene, &data, host, trace};
    ControllerInput input = std::exchange(outside, {});
    const std::size_t before = allocation_count();
    graph.decide(state, context, input);
    graph.update(state, context, input, root_motion);
    allocations += allocation_count() - before;
    if (const char* refused = controller.move(body, input, scene).refused) FAIL(refused);
    if (!named_by(events::motion_cycle).empty()) FAIL("a cycle: " + named_by(events::motion_cycle));
    visited += named_by(events::motion_state);
    highest = std::max(highest, feet().y());
}

void Scene::play(float seconds, const Command& command) {
    for (long i = std::lround(seconds / dt); i > 0; --i) step(command);
}

float Scene::finish(const Command& command) {
    const float start = time;
    if (find("go")) set("go");
    step(command);
    const std::string first = current();
    while (current() == first && time - start < 10) step(command);
    return time - start - dt;
}

std::string Scene::refusal_now(const Command& command) {
    set("go");
    trace = this;
    step(command);
    trace = nullptr;
    return current() == "Before" ? reason : "entered";
}

}  // namespace lope::test
