#include <lope/animation/source.hpp>
#include <lope/motion/types.hpp>

#include "properties/runner.hpp"
#include "properties/watchdog.hpp"
#include "support/test.hpp"

#include <atomic>
#include <limits>

// Each property must find the fault that it is for. The faults come in as a game's own types would, which
// also shows that a type is drawn as soon as it is in the registry.
namespace lope::test {
namespace {

enum class Planted : std::uint8_t { nan, hidden_state, allocation, endless, unsound, open_range };

constexpr float not_a_number = std::numeric_limits<float>::quiet_NaN();

std::atomic<bool>& has_barked() {
    static std::atomic<bool> barked = false;
    return barked;
}

struct Blemish {
    float value = 0;

    static const FieldTable& fields() {
        static constexpr Field list[] = {LOPE_FIELD(Blemish, value)};
        static constexpr auto table = make_table<Blemish>(list);
        return table;
    }
};

template <Planted fault>
struct FaultyState {
    static constexpr std::string_view type_name = "faulty";
    static constexpr std::string_view help = "Has a planted fault";
    using Memory = Blemish;

    static const FieldTable& fields() {
        static constexpr auto table = make_table<FaultyState>();
        return table;
    }

    void steer(MotionTick& tick, Memory& memory) const {
        static std::vector<float> hidden;
        if (fault == Planted::nan && tick.elapsed() > 0) memory.value = not_a_number;
        if (fault == Planted::allocation) hidden = std::vector<float>(100);
        if (fault == Planted::hidden_state) {
            static float calls = 0;
            memory.value = ++calls;
        }
        // It stands for a fault in the controller: finite, and in its table's range, but no size for a
        // capsule.
        if (fault == Planted::unsound) const_cast<ControllerState&>(tick.body()).wished_height = 1e6F;
        while (fault == Planted::endless && !has_barked()) std::this_thread::yield();
    }
};

template <Planted fault>
struct FaultySource {
    static constexpr std::string_view type_name = "faulty";
    static constexpr std::string_view help = "Has a planted fault";
    using Memory = Blemish;

    static const FieldTable& fields() {
        static constexpr auto table = make_table<FaultySource>();
        return table;
    }

    struct Player final : MotionSource {
        void advance(State memory, SourceTick& tick) const override {
            static float calls = 0;
            if (fault == Planted::hidden_state) state_at<Memory>(memory, 0).value = ++calls;
            if (fault == Planted::open_range) tick.raise("range", 0, events::clip_range_begin);
        }

        void pose(const Moment& /*memory*/, std::span<JointTransform> local) const override {
            std::ranges::fill(local, JointTransform());
            if (fault == Planted::nan) local[1].position.x() = not_a_number;
        }
    };

    SourceResult create(const Model& /*model*/) const { return {std::make_shared<const Player>()}; }
};

Finding found_with(const TypeInfo& type, Property property, bool shrink = false) {
    Lab lab;
    must(lab.registry.add(type));
    return find_failure(property, lab, 100, shrink);
}

}  // namespace

TEST_CASE("A state that goes non-finite is found, and the case shrinks to that state alone") {
    const Finding found = found_with(motion_state_type<FaultyState<Planted::nan>>, try_characters, true);
    CHECK(contains(found.wrong, "value: is not a finite number"));
    CHECK(found.trial.nodes.size() == 1);
    CHECK(found.trial.colliders.empty());
    CHECK(found.trial.acts.size() <= 1);
}

TEST_CASE("A pose that goes non-finite is found") {
    const Property property = GENERATE(&try_machine, &try_characters);
    CHECK(contains(found_with(motion_source_type<FaultySource<Planted::nan>>, property).wrong,
                   "is not finite"));
}

TEST_CASE("State outside the block is found") {
    CHECK(contains(found_with(motion_state_type<FaultyState<Planted::hidden_state>>, try_characters).wrong,
                   "from a snapshot, it goes another way"));
    CHECK(contains(found_with(motion_source_type<FaultySource<Planted::hidden_state>>, try_machine).wrong,
                   "a copy goes another way"));
}

TEST_CASE("A tick that allocates is found") {
    CHECK(contains(found_with(motion_state_type<FaultyState<Planted::allocation>>, try_characters).wrong,
                   "allocates"));
}

TEST_CASE("A state that no snapshot could hold is found") {
    CHECK(contains(found_with(motion_state_type<FaultyState<Planted::unsound>>, try_characters).wrong,
                   "a snapshot would be refused for its"));
}

TEST_CASE("A range that never ends is found") {
    CHECK(contains(found_with(motion_source_type<FaultySource<Planted::open_range>>, try_machine).wrong,
                   "never ends"));
}

TEST_CASE("A capsule that goes into a collider is found") {
    Lab lab{.unseen_layers = 2};
    CHECK(contains(find_failure(try_controller, lab, 100).wrong, "inside collider"));
}

TEST_CASE("A tick that does not end is found") {
    Lab lab;
    must(lab.registry.add(motion_state_type<FaultyState<Planted::endless>>));
    // The state waits for the watchdog, so without its bark this would never end.
    const Watchdog watchdog(std::chrono::milliseconds(200), [] { has_barked() = true; });
    for (Seed seed = 0; seed < 100 && lab.seen["state faulty"] == 0; ++seed)
        try_characters(sample_case(seed), lab);
    CHECK(lab.seen["state faulty"] > 0);
    CHECK(has_barked());
}

}  // namespace lope::test
