#include <lope/matching/database.hpp>
#include <lope/ragdoll/reach.hpp>
#include <lope/simulation/packets.hpp>
#include <lope/trajectory/path.hpp>

#include "character/soundness.hpp"
#include "simulation/arena.hpp"
#include "simulation/snapshot_image.hpp"

#include <cstring>

// One character that uses every module at once.
namespace lope::test {
namespace {

const Character& stroller() {
    static const Character character = [] {
        CharacterDescription parts =
            must(load_character(source_path("examples/assets/mannequin_matching.json"),
                                {mannequin().description().model}))
                .description();
        parts.trajectory = must(make_path_follower());
        parts.overrides = {{.name = "tired", .multiply = {{"walk_speed", 0.5F}}}};
        return must(Character::create(std::move(parts)));
    }();
    return character;
}

/// They stay where they are put.
struct ParkedBodies final : RagdollBodies {
    Vector3f gravity() const override { return {0, -10, 0}; }
    BodyState body(std::size_t index) const override { return states[index]; }
    void place(std::size_t index, const BodyState& state) override { states[index] = state; }
    void add_velocity(std::size_t /*index*/, const Vector3f& /*linear*/,
                      const Vector3f& /*angular*/) override {}
    void prepare(std::span<const BodyOrder> /*orders*/, std::span<const BodyGrip> /*grips*/,
                 float /*seconds*/) override {}
    std::size_t contacts(std::span<BodyContact> /*found*/) const override { return 0; }
    std::optional<Vector3f> grip_force(std::size_t /*grip*/) const override { return std::nullopt; }

    std::array<BodyState, Rig::capacity> states;
};

struct Outing {
    Outing() {
        must(world.add(Shape::box({100, 1, 100}), {.pose = {{0, -0.5F, 0}}}));
        must(simulation.add(0, stroller(), {0, 0.01F, 0}));
    }

    Ragdoll ragdoll() { return {*stroller().description().ragdoll, simulation.ragdoll_state(0), bodies}; }

    void walk(int ticks) {
        for (int i = 0; i < ticks; ++i) {
            REQUIRE(simulation.tick(world).move.refused == nullptr);
            const ConstState state = simulation.state(0);
            REQUIRE(ragdoll().drive(
                {.pose = stroller().pose(state, memory), .place = stroller().place_of(state)}, 1.0F / 60));
        }
    }

    World world;
    Simulation simulation = must(Simulation::create());
    ParkedBodies bodies;
    std::vector<JointTransform> memory = std::vector<JointTransform>(stroller().pose_memory());
};

Snapshot carried(const Snapshot& snapshot, const std::string& how) {
    const std::span characters(&stroller(), 1);
    if (how == "in memory") return snapshot;
    if (how == "in a file") return must(read_snapshot(must(write_snapshot(snapshot)), characters));
    PacketWriter writer = must(PacketWriter::create(characters));
    PacketReader reader = must(PacketReader::create(characters));
    must(writer.add(snapshot));
    must(reader.read(writer.write(0)));
    return reader.snapshot();
}

}  // namespace

TEST_CASE("one snapshot covers matching, the path, overrides and ragdoll modules") {
    const std::string how = GENERATE("in memory", "in a file", "in a packet");
    INFO(how);
    Outing first;
    for (const Change& change :
         {Change::add_override("tired"), Change::add_waypoint({0, 0, 2}), Change::add_waypoint({2, 0, 2})})
        first.simulation.queue(0, change);
    first.ragdoll().attach(LookModule{.target = {5, 1, 5}, .fade_time = 4});
    first.walk(60);
    Snapshot saved;
    first.simulation.save(saved);

    // It has been told nothing. The bodies are the host's to bring.
    Outing second;
    second.bodies.states = first.bodies.states;
    must(second.simulation.restore(carried(saved, how)));
    CHECK(stroller().motion_value(second.simulation.state(0), "walk_speed") == 0.7F);
    CHECK(stroller().waypoints(second.simulation.state(0)).size() == 2);
    REQUIRE(second.ragdoll().find<LookModule>() != nullptr);
    CHECK(second.ragdoll().find<LookModule>()->faded == within(0.25, 1e-4));
    const StateBlock spawned = stroller().spawn(Vector3f::Zero());
    CHECK_FALSE(std::ranges::equal(stroller().animation_state(second.simulation.state(0)),
                                   stroller().animation_state(spawned)));

    for (int i = 0; i < 420; ++i) {
        first.walk(1);
        second.walk(1);
        REQUIRE(stroller()
                    .layout()
                    .first_difference(first.simulation.state(0), second.simulation.state(0))
                    .empty());
        const std::size_t joints = stroller().description().model->skeleton.size();
        REQUIRE(std::ranges::equal(std::span(first.memory).first(joints),
                                   std::span(second.memory).first(joints), {}, &JointTransform::rotation,
                                   &JointTransform::rotation));
    }
    CHECK(distance(stroller().body(second.simulation.state(0)).position, {2, 0, 2}) < 0.1F);
}

TEST_CASE("a state that claims a ragdoll module which its rig lacks is refused") {
    Snapshot snapshot;
    Outing().simulation.save(snapshot);
    Kinds kinds;
    add_definition(kinds, stroller(), exact_kind);
    Image image;
    make_image(snapshot, kinds, image);
    const auto column = std::ranges::find(kinds[0].columns, "ragdoll.core.attached", &Column::name);
    REQUIRE(column != kinds[0].columns.end());
    const std::uint32_t beyond = 1U << stroller().description().ragdoll->description().modules.size();
    image.words[column->first_lane] = beyond - 1;
    CHECK(make_snapshot(image, kinds, false, snapshot));
    image.words[column->first_lane] = beyond;
    CHECK(refusal(make_snapshot(image, kinds, false, snapshot)) == "character 0: attached is out of range");
}

TEST_CASE("the quick check of a block passes nothing that the tables refuse") {
    Outing outing;
    outing.simulation.queue(0, Change::add_waypoint({0, 0, 2}));
    outing.walk(30);
    const StateLayout& layout = stroller().layout();
    const BlockRanges ranges(layout, 0, 0);
    StateBlock block(layout);
    std::ranges::copy(outing.simulation.state(0), State(block).begin());
    CHECK(ranges.hold(block));
    int refused = 0;
    int missed = 0;
    for (const Lane& lane : exact_kind(stroller()).lanes) {
        if (lane.type == FieldType::boolean) continue;
        const std::size_t size = lane.type == FieldType::uint32 ? 4 : 1;
        for (const float value : {NAN, -NAN, INFINITY, -INFINITY, -1e-40F, 1.0000001F, -2.9F, 1e9F}) {
            std::memcpy(&State(block)[lane.offset], &value, size);
            const bool is_faulty = layout_fault(layout, block) != nullptr;
            refused += is_faulty ? 1 : 0;
            missed += is_faulty && ranges.hold(block) ? 1 : 0;
        }
        std::memcpy(&State(block)[lane.offset], &outing.simulation.state(0)[lane.offset], size);
    }
    CHECK(refused > 1000);
    CHECK(missed == 0);
}

TEST_CASE("an identity covers which matching database is searched") {
    CharacterDescription parts = stroller().description();
    const MatchingDatabase database = must(find_database(*parts.model, "locomotion"));
    const auto identity_with = [&](const MatchingDatabase& other) {
        parts.model->attachments.clear();
        must(attach(*parts.model, "locomotion", other));
        return must(Character::create(parts)).identity();
    };
    CHECK(identity_with(database.without_keys()) == stroller().identity());
    parts.model->attachments.clear();
    CHECK(must(Character::create(parts)).identity() != stroller().identity());
}

TEST_CASE("one who falls for ever stops at the edge of the range, and can still be saved and loaded") {
    const World nothing;
    Simulation simulation = must(Simulation::create());
    must(simulation.add(0, shooter(), {0, -1e7F + 10, 0}));
    for (int tick = 0; tick < 180; ++tick) simulation.tick(nothing);
    CHECK(shooter().body(simulation.state(0)).position.y() == -1e7F);
    Snapshot snapshot;
    simulation.save(snapshot);
    CHECK(must(read_snapshot(must(write_snapshot(snapshot)), shooters())).hash() == snapshot.hash());
}

}  // namespace lope::test
