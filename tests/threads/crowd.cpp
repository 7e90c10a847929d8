// A crowd of whole characters on four threads, for ThreadSanitizer to watch. With --plant-race, two threads
// do the same piece of work.

#include <lope/character/library.hpp>
#include <lope/character/simulated.hpp>
#include <lope/character/view.hpp>
#include <lope/matching/database.hpp>
#include <lope/matching/source.hpp>
#include <lope/motion/conditions/basic.hpp>
#include <lope/motion/root_motion.hpp>
#include <lope/motion/states/air.hpp>
#include <lope/motion/states/move.hpp>
#include <lope/simulation/history.hpp>
#include <lope/simulation/poses.hpp>

#include "../host/need.hpp"
#include "mannequin/mannequin.hpp"

#include <cstdio>
#include <cstdlib>
#include <thread>

namespace lope::test {
namespace {

/// Five pieces of work, so that one thread does two.
constexpr CharacterId crowd_size = 80;
constexpr Tick crowd_ticks = 45;
constexpr ColliderId turntable = 1;

/// The threads share no counter and no lock, either of which could order their work and so hide a race.
class Threads final : public JobSystem {
public:
    Threads(std::size_t count, bool overlap) : count_(count), overlap_(overlap) {}

    void parallel_for(std::size_t count, const Job& job) override {
        std::vector<std::thread> threads;
        threads.reserve(count_);
        for (std::size_t first = 0; first < count_; ++first) {
            threads.emplace_back([&, first] {
                for (std::size_t piece = overlap_ ? first / 2 : first; piece < count; piece += count_)
                    job(piece);
            });
        }
        for (std::thread& thread : threads) thread.join();
    }

private:
    std::size_t count_;
    bool overlap_;
};

Model matched_model() {
    Model model = examples::make_mannequin();
    MatchingDescription matching{.skeleton = model.skeleton, .reference_pose = model.reference_pose};
    for (const char* name : {"idle", "walk", "run", "walk_stop"})
        matching.takes.push_back({.clip = unpack(*model.find_clip(name))});
    need(attach(model, "gaits", need(MatchingDatabase::create(matching))));
    return model;
}

/// One is matched, one also foresees its moves, and one blends clips.
std::vector<Character> make_cast() {
    MotionGraphDescription graph;
    graph.root.default_state = "move";
    graph.root.states = {
        {.name = "move",
         .state = MoveState{},
         .connections = {{"fall", {GroundedCondition{false}}}},
         .behaviours = {RootMotionBehaviour{.strength = 0.5F}}},
        {.name = "fall", .state = FallState{}, .connections = {{"move", {GroundedCondition{true}}}}}};
    CharacterDescription parts{.graph = need(MotionGraph::create(graph)),
                               .controller = {.push_characters = true},
                               .model = matched_model()};

    StateMachineDescription machine;
    machine.layer().states = {{.name = "match", .source = MotionMatching{}}};
    parts.animation = need(StateMachine::create(machine, *parts.model, character_library()));
    std::vector<Character> cast = {need(Character::create(parts))};
    parts.trajectory = need(make_simulated_generator({.step = 0.25F, .crowd = true}));
    cast.push_back(need(Character::create(parts)));

    machine.layer().states = {{"walk"}, {"run"}};
    machine.layer().transition("walk", "run").after(0.3F).synced();
    machine.layer().transition("run", "walk").after(0.9F).inertialised();
    parts.animation = need(StateMachine::create(machine, *parts.model));
    parts.trajectory = nullptr;
    cast.push_back(need(Character::create(parts)));
    return cast;
}

/// They all walk towards the middle, where a turntable is.
class Throng {
public:
    Throng(std::span<const Character> cast, JobSystem& jobs) : jobs_(jobs) {
        need(world_.add(Shape::height_field({9, 9, 4, std::vector<float>(81)}), {.pose = {{-16, 0, -16}}}));
        need(world_.add(Shape::box({3, 0.2F, 3}), {.id = turntable}));
        simulation_.set_saved_world(&world_);
        simulation_.set_jobs(&jobs);
        for (CharacterId id = 0; id < crowd_size; ++id) {
            // Neighbours are in different pieces of work.
            const CharacterId spot = id * 17 % crowd_size;
            const CharacterId row = spot / 9;
            const Vector3f place =
                Vector3f(static_cast<float>(spot % 9) - 4, 0.3F, static_cast<float>(row) - 4) * 0.7F;
            const Character& character = cast[id % cast.size()];
            need(simulation_.add(id, character, place, atan2(-place.x(), -place.z())));
            views_.push_back(need(CharacterView::create(character)));
        }
    }

    /// Returns the last state's hash.
    std::uint64_t play() {
        for (Tick now = 1; now <= crowd_ticks; ++now) {
            world_.move(turntable, {{0, 0, 0}, axis_angle({0, 1, 0}, static_cast<float>(now) / 50)}, now);
            for (const CharacterId id : simulation_.ids())
                simulation_.set_command(id, {.move = {0, Command::full_stick}});
            need(history_.tick(simulation_, world_).move.refused == nullptr, "a move was refused");
            for (const Event& event : simulation_.events()) bumps_ += event.type == events::bump ? 1 : 0;
            if (now % 15 == 0) roll_back(now);
            need(poses_.update(simulation_, &jobs_) > 0, "nobody was posed");
            if (now % 3 == 0) jobs_.parallel_for(crowd_size, {&Throng::draw, this});
        }
        need(bumps_ > crowd_size, "they hardly touch each other");
        return simulation_.hash();
    }

private:
    void roll_back(Tick now) {
        const Snapshot authority = *history_.at(now - 4);
        need(history_.amend(now % crowd_size, now - 5, Change::impulse({100, 200, 0})),
             "a change was refused");
        need(!need(history_.roll_back(simulation_, world_)).corrections.empty(),
             "a rollback changed nothing");
        need(need(history_.reconcile(simulation_, world_, authority)).happened,
             "an authority changed nothing");
    }

    static void draw(const void* context, std::size_t index) {
        const Throng& self = *static_cast<const Throng*>(context);
        const auto id = static_cast<CharacterId>(index);
        const Appearance& shown = self.views_[id].update(
            self.simulation_.state(id), self.simulation_.scene(id, self.world_),
            {.fraction = 0.5F, .pending = id % 8 == 0 ? std::optional(Command()) : std::nullopt});
        need(!shown.pose.empty(), "a view has no pose");
    }

    JobSystem& jobs_;
    World world_;
    Simulation simulation_ = need(Simulation::create());
    History history_ = need(History::create({.ticks = 8}));
    Poses poses_{1};
    mutable std::vector<CharacterView> views_;
    std::size_t bumps_ = 0;
};

}  // namespace
}  // namespace lope::test

int main(int count, char** arguments) {
    using namespace lope::test;
    const std::vector<lope::Character> cast = make_cast();
    Threads four(4, count > 1 && std::string_view(arguments[1]) == "--plant-race");
    Threads one(1, false);
    const std::uint64_t hash = Throng(cast, four).play();
    need(hash == Throng(cast, one).play(), "four threads give other bits than one");
    std::printf("%u characters, %u ticks: four threads give the bits of one\n", crowd_size, crowd_ticks);
    return 0;
}
