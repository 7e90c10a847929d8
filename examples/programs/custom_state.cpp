// A game's own state, condition and behaviour. Each is one struct and one line in the registry, and from that
// gets JSON, validation, motion data, tracing and rollback.
#include <lope/character/character.hpp>
#include <lope/collision/world.hpp>
#include <lope/io/graph.hpp>
#include <lope/motion/types.hpp>

#include <cmath>
#include <cstdio>

namespace {

struct Glide {
    static constexpr std::string_view type_name = "glide";
    static constexpr std::string_view help = "Sinks slowly where the stick points, until the wings tire";

    lope::Number speed = 5.0F;
    lope::Number sink = 1.0F;
    lope::Number seconds = 2.0F;

    static const lope::FieldTable& fields() {
        static constexpr lope::Field list[] = {
            LOPE_FIELD(Glide, speed, .unit = "m/s", .min = 0, .max = 100),
            LOPE_FIELD(Glide, sink, .unit = "m/s", .min = 0, .max = 100),
            LOPE_FIELD(Glide, seconds, .unit = "s", .min = 0),
        };
        static constexpr auto table = lope::make_table<Glide>(list);
        return table;
    }

    /// Each character has its own, inside its state block.
    struct Memory {
        float flown = 0;

        static const lope::FieldTable& fields() {
            static constexpr lope::Field list[] = {LOPE_FIELD(Memory, flown, .unit = "s")};
            static constexpr auto table = lope::make_table<Memory>(list);
            return table;
        }
    };

    bool can_enter(const lope::MotionTick& tick, const Memory& memory) const {
        return memory.flown < tick.value(seconds);
    }

    void steer(lope::MotionTick& tick, Memory& memory) const {
        lope::ControllerInput& input = tick.input();
        input.velocity = tick.stick() * tick.value(speed) - up_direction(tick.body()) * tick.value(sink);
        input.fly = input.instant = input.clear_dynamic = true;
        input.gravity_scale = 0;
        memory.flown += tick.dt();
        if (!can_enter(tick, memory)) tick.complete();
    }
};

struct Above {
    static constexpr std::string_view type_name = "above";
    static constexpr std::string_view help = "Whether the feet are above an altitude";

    lope::Number altitude;

    static const lope::FieldTable& fields() {
        static constexpr lope::Field list[] = {LOPE_FIELD(Above, altitude, .unit = "m")};
        static constexpr auto table = lope::make_table<Above>(list);
        return table;
    }

    bool holds(const lope::MotionTick& tick) const { return tick.body().position.y() > tick.value(altitude); }
};

struct Odometer {
    static constexpr std::string_view type_name = "odometer";
    static constexpr std::string_view help = "Adds the distance travelled to a parameter";

    lope::ParameterName total;

    static const lope::FieldTable& fields() {
        static constexpr lope::Field list[] = {LOPE_FIELD(Odometer, total)};
        static constexpr auto table = lope::make_table<Odometer>(list);
        return table;
    }

    void update(lope::MotionTick& tick) const {
        const float way = lope::length(tick.body().velocity) * tick.dt();
        set_float(tick.parameter_state(), total.handle,
                  get_float(tick.parameter_state(), total.handle) + way);
    }
};

constexpr std::string_view graph_text = R"({
  "parameters": {"travelled": "float"},
  "motion_data": {"wing_time": 3},
  "behaviours": [{"type": "odometer", "total": "travelled"}],
  "default": "Fall",
  "states": {
    "Fall": {"type": "fall", "connections": [{"to": "Glide", "all": [{"type": "above", "altitude": 2}]}]},
    "Glide": {"type": "glide", "seconds": "wing_time",
              "connections": [{"to": "Fall", "all": [{"type": "completed"}]}]}
  }
})";

int fail(const lope::Errors& errors) {
    std::puts(lope::to_string(errors).c_str());
    return 1;
}

}  // namespace

int main() {
    lope::Registry registry = lope::motion_library();
    for (const lope::Status& added :
         {registry.add(lope::motion_state_type<Glide>), registry.add(lope::motion_condition_type<Above>),
          registry.add(lope::motion_behaviour_type<Odometer>)}) {
        if (!added) return fail(added.errors());
    }
    const auto graph = lope::parse_graph(graph_text, "glider", registry);
    if (!graph) return fail(graph.errors());
    const auto glider = lope::Character::create({.graph = *graph});
    if (!glider) return fail(glider.errors());

    const lope::World sky;
    const auto fly = [&](lope::StateBlock block, int ticks) {
        for (int i = 0; i < ticks; ++i) {
            glider->tick(block, {.move = {0, lope::Command::full_stick}}, {}, {.world = sky});
        }
        return block;
    };
    const lope::StateBlock snapshot = fly(glider->spawn({0, 100, 0}), 120);
    const lope::StateBlock first = fly(snapshot, 120);
    const lope::StateBlock again = fly(snapshot, 120);

    const lope::Vector3f gliding = glider->body(snapshot).position;
    const bool glided = std::abs(gliding.y() - 98) < 0.01F && std::abs(gliding.z() - 10) < 0.01F;
    const bool tired = graph->current_state(glider->graph_state(again)) == "Fall";
    const bool same = glider->hash(first) == glider->hash(again);
    std::printf("After 2 s it had sunk %.2f m in %.2f m. The wings %s, and the replay %s.\n",
                100 - gliding.y(), gliding.z(), tired ? "tired" : "did not tire",
                same ? "matched" : "differed");
    return glided && tired && same ? 0 : 1;
}
