#include <lope/animation/state_machine.hpp>
#include <lope/character/library.hpp>
#include <lope/matching/baked.hpp>
#include <lope/matching/source.hpp>
#include <lope/pose/baked.hpp>

#include "fuzz/fuzz.hpp"
#include "pose/baked_file.hpp"

#include <algorithm>

namespace lope::fuzz {
namespace {

/// With a right header, each section's checksum put right, and the last one's size.
Bytes with_sound_sections(Input file) {
    constexpr std::size_t header = 16;
    constexpr std::size_t frame = 12;
    BakedWriter out;
    for (file = file.subspan(std::min(file.size(), header)); file.size() >= frame;) {
        const std::size_t size = std::min<std::size_t>(BakedReader(file, 4, 8).u32(), file.size() - frame);
        out.begin_section(as_text(file.first(4)));
        for (const std::byte byte : file.subspan(8, size)) out.put(std::to_integer<std::uint8_t>(byte));
        out.end_section();
        file = file.subspan(frame + size);
    }
    return *std::move(out).finish();
}

void play_animation_state(const Model& model, const AnimationState& state) {
    static const Registry registry = character_library();
    const Result<StateMachine> machine =
        StateMachine::create({.layers = {{.states = {state}}}}, model, registry);
    if (!machine) return;
    StateBlock block(machine->layout());
    machine->initialise(block);
    std::array<Event, 16> room;
    EventBuffer events(room);
    std::vector<JointTransform> pose(machine->joint_count());
    std::vector<JointTransform> scratch(machine->scratch_size());
    for (const float dt : {1.0F / 60, 1.0F, 0.25F}) {
        machine->advance(block, {.dt = dt, .events = &events});
        machine->pose(block, pose, scratch);
    }
}

void use_model(const Model& model) {
    std::vector<JointTransform> pose(model.skeleton.size());
    for (const Clip& clip : std::span(model.clips).first(std::min<std::size_t>(model.clips.size(), 4))) {
        for (const float phase : {0.0F, 0.3F, 1.0F, 2.5F}) clip.sample(phase * clip.timing().duration, pose);
        for (const JointTransform& joint : pose)
            expect(is_finite(joint.position) && is_finite(joint.rotation), "a sampled pose is finite");
        play_animation_state(model, {"any", {.clip = clip.name()}});
    }
    if (pose.empty()) return;
    figure_height(model.skeleton, pose, model.mesh.get());
    local_to_model(model.skeleton, pose, pose);
}

void use_database(const MatchingDatabase& database, Model model) {
    const auto count = static_cast<std::uint32_t>(database.frames().size());
    for (const std::uint32_t frame : {0U, count / 2, count - 1}) {
        const MatchingQuery query = database.query(frame, database.trajectory(frame));
        const Match best = database.search(query);
        if (best.frame == Match::none) continue;
        for (std::uint32_t other = 0; other < count; ++other) {
            expect(database.frames()[other].remaining < 0 || database.cost(query, other) >= best.cost,
                   "a search finds the least cost");
        }
        database.runner_up(query, {.remaining = 0.1F, .playing = frame, .nearby = 0.2F}, best.frame);
    }
    if (attach(model, "any", database))
        play_animation_state(model, {.name = "any", .source = MotionMatching{}});
}

bool play_baked(Input input) {
    // As it is, for the container's own checks.
    static_cast<void>(read_baked_model(input));
    const Bytes file = with_sound_sections(input);
    const Result<Model> model = read_baked_model(file);
    if (!model) return false;
    use_model(*model);
    if (const Result<MatchingDatabase> database = read_baked_database(file)) use_database(*database, *model);
    return true;
}

std::vector<Bytes> baked_seeds() {
    std::vector<Bytes> seeds;
    for (const std::filesystem::path& path : files_in("tests/formats/0.1", ".lope"))
        seeds.push_back(read_file(path));
    return seeds;
}

const Target baked_target("baked", play_baked, baked_seeds);

}  // namespace
}  // namespace lope::fuzz
