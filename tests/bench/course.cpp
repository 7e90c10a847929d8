#include "course.hpp"

#include <lope/character/library.hpp>
#include <lope/collision/world.hpp>
#include <lope/io/graph.hpp>
#include <lope/matching/source.hpp>
#include <lope/matching/trace.hpp>

#include "levels.hpp"

#include <cmath>

namespace lope::bench {
namespace {

struct SearchRecorder final : Trace {
    std::vector<CourseSearch> searches;

    void add(const TraceEntry& entry) override {
        if (entry.match)
            searches.push_back({entry.match->trajectory, entry.match->query, entry.match->filter});
    }
};

}  // namespace

std::span<const CourseLeg> course_legs() {
    static constexpr CourseLeg legs[] = {
        {"stand", 1, 0, 0, false},    {"start", 3},
        {"left 90", 3, 90},           {"right 90", 3, -90},
        {"stop", 2, 0, 0, false},     {"start", 3},
        {"left 180", 3, 179},         {"eight, left", 8, 0, 360},
        {"eight, right", 8, 0, -360}, {"right 180", 3, -179},
        {"stop", 2, 0, 0, false},     {"start right 90", 3, -90},
        {"stop", 2, 0, 0, false},
    };
    return legs;
}

void run_course(const Character& character, bool running, Trace* trace,
                const std::function<void(const CourseTick&)>& each) {
    World world;
    value_of(world.add(Shape::box({400, 2, 400}), {.pose = {{0, -1, 0}}}));
    ControllerCache cache;
    TickScene scene{.world = world, .dt = course_dt, .cache = &cache};
    StateBlock state = character.spawn(Vector3f::Zero());
    const float speed = character.motion_value(state, running ? "run_speed" : "walk_speed").value_or(0);

    float heading = 0;
    for (std::size_t index = 0; index < course_legs().size(); ++index) {
        const CourseLeg& leg = course_legs()[index];
        heading += leg.turn * degree;
        for (long tick = std::lround(leg.seconds / course_dt); tick > 0; --tick) {
            heading += leg.curve * degree * course_dt / leg.seconds;
            const Vector3f way = Vector3f(sin(heading), 0, cos(heading)) * (leg.moves ? 1.0F : 0.0F);
            Command command{.held = static_cast<Buttons>(running ? 2 : 0)};
            set_move(command, {-way.x(), way.z()});
            ++scene.tick;
            character.tick(state, command, {}, scene, {.trace = trace});
            each({index, way * speed, state, scene});
        }
    }
}

std::vector<CourseSearch> course_searches(const MatchingDatabase& database) {
    const std::span<const JointTransform> standing = database.reference_pose();
    Model model{database.skeleton(), {standing.begin(), standing.end()}};
    value_of(attach(model, "course", database));
    StateMachineDescription machine;
    machine.layer().states = {{.name = "move", .source = MotionMatching{}}};
    CharacterDescription parts{
        .graph = value_of(load_graph(LOPE_SOURCE_DIR "/examples/assets/matching.graph.json")),
        .model = model,
        .animation = value_of(StateMachine::create(machine, model, character_library()))};

    SearchRecorder recorder;
    for (const float root_motion : {0.0F, 1.0F}) {
        parts.motion_data = {{"walk_speed", 1.2F}, {"run_speed", 4.0F}, {"root_motion", root_motion}};
        for (const bool running : {false, true})
            run_course(value_of(Character::create(parts)), running, &recorder, [](const CourseTick&) {});
    }
    return std::move(recorder.searches);
}

}  // namespace lope::bench
