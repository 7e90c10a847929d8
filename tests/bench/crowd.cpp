#include <lope/character/simulated.hpp>
#include <lope/io/character.hpp>
#include <lope/io/scenario.hpp>
#include <lope/simulation/packets.hpp>
#include <lope/simulation/poses.hpp>

#include "bench.hpp"
#include "levels.hpp"
#include "mannequin/mannequin.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstring>
#include <memory>
#include <numeric>
#include <thread>

namespace lope::bench {
namespace {

/// m/s. The scripts' fastest, and so what a full stick stands for.
constexpr float top_script_speed = 8;

/// The dungeon's scripts for bare controllers, as players of the shooter would give them.
struct CrowdScript {
    struct Order {
        Command command;
        bool respawn = false;
    };

    Character character;
    World world;
    std::vector<Vector3f> starts;
    int ticks = 0;
    /// By tick, and then by player.
    std::vector<Order> orders;

    void add_player(std::size_t player, const Scenario::Actor& actor);
};

/// The look comes round to the way that it goes, so it strafes in each turn. Its pitch never rests.
void CrowdScript::add_player(std::size_t player, const Scenario::Actor& actor) {
    const MotionGraph& graph = character.description().graph;
    Vector3f velocity = Vector3f::Zero();
    float yaw = 0;
    auto cue = actor.script.begin();
    for (Tick tick = 1; tick <= static_cast<Tick>(ticks); ++tick) {
        Order& order = orders[(tick - 1) * starts.size() + player];
        for (; cue != actor.script.end() && cue->tick <= tick; ++cue) {
            velocity = cue->velocity.value_or(velocity);
            if (cue->jump) order.command.pressed = graph.button_mask("jump");
            order.respawn = order.respawn || cue->teleport.has_value();
        }
        const float speed = length(velocity);
        const float heading = speed > 0 ? atan2(velocity.x(), velocity.z()) : yaw;
        const float nod = 0.004F * cos(static_cast<float>(tick + player * 13) / 40);
        set_look(order.command, {wrap_angle(heading - yaw) * 0.1F, nod});
        yaw += get_look(order.command).x();
        set_move(order.command,
                 Vector2f(-sin(heading - yaw), cos(heading - yaw)) * (speed / top_script_speed));
        if (speed > 6) order.command.held = graph.button_mask("run");
    }
}

CrowdScript load_crowd_script(const Options& options) {
    const Scenario scenario = value_of(load_scenario(options.data / "gauntlet/speed/dungeon.json"));
    const std::filesystem::path file =
        std::filesystem::path(LOPE_SOURCE_DIR) / "examples/assets/shooter.json";
    CharacterDescription parts = value_of(load_character(file, {examples::make_mannequin()})).description();
    // No physics runs here, so a ragdoll's memory would only be carried about.
    parts.ragdoll.reset();
    parts.ragdoll_behaviours.clear();
    // A move costs more the longer it is, so the speeds and the jump are those that the peer is given.
    parts.motion_data = {{"walk_speed", top_script_speed},
                         {"run_speed", top_script_speed},
                         {"air_speed", top_script_speed},
                         {"jump_height", 1.27F}};
    CrowdScript script{value_of(Character::create(parts))};
    value_of(script.world.add(Shape::mesh(std::get<TriangleMesh>(scenario.world.at(0).shape))));
    script.ticks = static_cast<int>(scenario.ticks);
    for (const Scenario::Actor& actor : scenario.characters) script.starts.push_back(actor.position);
    script.orders.resize(scenario.ticks * script.starts.size());
    for (std::size_t i = 0; i < script.starts.size(); ++i) script.add_player(i, scenario.characters[i]);
    return script;
}

/// The calling thread and one more, which spins between jobs as a game's workers do within a frame. Each
/// starts from its own end, so that a character mostly stays with one.
class TwoThreads final : public JobSystem {
public:
    TwoThreads() : worker_([this] { work(); }) {}
    TwoThreads(const TwoThreads&) = delete;
    TwoThreads& operator=(const TwoThreads&) = delete;
    ~TwoThreads() override {
        stopping_ = true;
        worker_.join();
    }

    void parallel_for(std::size_t count, const Job& job) override {
        count_ = count;
        claimed_ = 0;
        job_ = &job;
        for (std::size_t index = 0; claimed_++ < count; ++index) job(index);
        while (job_ != nullptr) std::this_thread::yield();
    }

private:
    void work() {
        while (!stopping_) {
            const Job* job = job_;
            if (!job) {
                std::this_thread::yield();
                continue;
            }
            for (std::size_t index = count_; claimed_++ < count_;) (*job)(--index);
            job_ = nullptr;
        }
    }

    std::size_t count_ = 0;
    std::atomic<std::size_t> claimed_ = 0;
    std::atomic<const Job*> job_ = nullptr;
    std::atomic<bool> stopping_ = false;
    std::thread worker_;
};

/// Whole characters, each posed in every tick. Past the script's own, they pair its starts and orders anew.
struct CrowdMatch {
    CrowdMatch(const CrowdScript& played, std::uint32_t size, bool collide = false)
        : script(played),
          simulation(value_of(
              Simulation::create({.max_characters = size, .max_events = size * 16, .crowd = collide}))) {
        for (CharacterId id = 0; id < size; ++id)
            value_of(simulation.add(id, script.character, start_of(id)));
    }

    const Vector3f& start_of(CharacterId id) const { return script.starts[id % script.starts.size()]; }

    void tick(JobSystem* jobs = nullptr) {
        const auto players = static_cast<std::uint32_t>(script.starts.size());
        const CrowdScript::Order* orders = &script.orders[std::size_t{simulation.last_tick()} * players];
        for (const CharacterId id : simulation.ids()) {
            const CrowdScript::Order& order = orders[(id + id / players * 17) % players];
            simulation.set_command(id, order.command);
            if (order.respawn) simulation.queue(id, Change::teleport(start_of(id)));
        }
        simulation.set_jobs(jobs);
        const TickReport report = simulation.tick(script.world);
        const std::size_t posed = poses.update(simulation, jobs);
        if (report.move.refused != nullptr || report.dropped_events > 0 || posed != simulation.ids().size()) {
            throw std::runtime_error("a tick of the crowd left some of its work undone");
        }
    }

    const CrowdScript& script;
    Simulation simulation;
    Poses poses{1};
};

constexpr std::uint32_t usual_crowd = 200;
constexpr std::uint32_t large_crowd = 2000;
constexpr int short_match = 300;

Contender on_crowd(const CrowdScript& script, std::uint32_t size, bool collide = false) {
    return [&script, size, collide]() -> Ticker {
        return [match = std::make_shared<CrowdMatch>(script, size, collide)] { match->tick(); };
    };
}

void race_whole(const CrowdScript& script, const Options& options, Scoreboard& scores) {
    const std::optional<Peer> jolt = options.peers ? jolt_on_level("dungeon", options) : std::nullopt;
    std::vector<Contender> contenders{on_crowd(script, usual_crowd)};
    if (jolt) contenders.insert(contenders.end(), {jolt->play, on_crowd(script, usual_crowd, true)});
    const std::vector<double> times = race(contenders, script.ticks, options);
    const double whole = times[0] / usual_crowd;
    if (!jolt) {
        scores.note("a whole character", microseconds(whole), "-", 1);
        return scores.unmeasured("a whole character", "this run has no Jolt");
    }
    const double bare = times[1] / static_cast<double>(jolt->characters);
    const std::string peer = "Jolt " + microseconds(bare);
    scores.at_most("a whole character", microseconds(whole), peer, whole / bare, 1.0 / 3);
    scores.note("the same, blocking each other", microseconds(times[2] / usual_crowd), peer,
                times[2] / usual_crowd / bare);
}

/// What foreseeing a second costs, in a tick of the same character.
void race_foresight(CrowdScript& script, const Options& options, Scoreboard& scores) {
    constexpr std::uint32_t size = 20;
    const Character usual = script.character;
    const auto with = [&](const GeneratorResult& generator) -> Contender {
        CharacterDescription parts = usual.description();
        parts.trajectory = value_of(generator);
        return [&script, character = value_of(Character::create(parts))] {
            script.character = character;
            return on_crowd(script, size)();
        };
    };
    const std::vector<double> times =
        race({with(usual.description().trajectory), with(make_simulated_generator()),
              with(make_simulated_generator({.step = 0.1F}))},
             short_match, options);
    script.character = usual;
    const std::string peer = "spring " + microseconds(times[0] / size);
    scores.note("simulated trajectory, each tick", microseconds(times[1] / size), peer, times[1] / times[0]);
    scores.note("simulated trajectory, 0.1 s steps", microseconds(times[2] / size), peer,
                times[2] / times[0]);
}

void race_snapshots(const CrowdScript& script, const Options& options, Scoreboard& scores) {
    const std::size_t size = script.character.layout().size();
    scores.at_most("state", fmt::format("{} B", size), "2048 B", static_cast<double>(size) / 2048, 1);

    CrowdMatch match(script, usual_crowd);
    for (int i = 0; i < 60; ++i) match.tick();
    Snapshot snapshot;
    match.simulation.save(snapshot);
    const std::vector<std::byte> from(size * usual_crowd, std::byte{1});
    std::vector<std::byte> to(from.size());
    const auto repeating = [](const Ticker& work) { return Contender([work] { return work; }); };
    const std::vector<double> times =
        race({repeating([&] { std::memcpy(to.data(), from.data(), to.size()); }),
              repeating([&] { match.simulation.save(snapshot); }),
              repeating([&] { value_of(match.simulation.restore(snapshot)); })},
             script.ticks, options);
    const std::string peer = "memcpy " + microseconds(times[0] / usual_crowd);
    scores.at_most("saving it", microseconds(times[1] / usual_crowd), peer, times[1] / times[0], 2);
    scores.at_most("restoring it", microseconds(times[2] / usual_crowd), peer, times[2] / times[0], 2);
}

/// A packet goes in every tick, and is acknowledged 100 ms later.
void measure_remote(const CrowdScript& script, Scoreboard& scores) {
    constexpr Tick round_trip = 6;
    const PacketSettings light{.form = PacketForm::light};
    PacketWriter writer = value_of(PacketWriter::create({&script.character, 1}, light));
    PacketReader reader = value_of(PacketReader::create({&script.character, 1}, light));
    CrowdMatch match(script, usual_crowd);
    Snapshot snapshot;
    double bytes = 0;
    const int ticks = script.ticks / 3;
    for (int i = 0; i < ticks; ++i) {
        match.tick();
        match.simulation.save(snapshot);
        value_of(writer.add(snapshot));
        if (snapshot.tick() > round_trip) writer.acknowledge(0, snapshot.tick() - round_trip);
        const std::span<const std::byte> packet = writer.write(0);
        value_of(reader.read(packet));
        bytes += static_cast<double>(packet.size());
    }
    const double each = bytes / ticks / usual_crowd;
    scores.at_most("a remote character, each tick", fmt::format("{:.1f} B", each), "24 B", each / 24, 1);
}

void race_sizes(const CrowdScript& script, const Options& options, Scoreboard& scores) {
    const std::vector<double> times =
        race({on_crowd(script, large_crowd), on_crowd(script, usual_crowd)}, short_match, options);
    scores.at_most("2,000 characters against 200", fmt::format("{:.0f} us", times[0] * 1e6),
                   fmt::format("{:.0f} us", times[1] * 1e6), times[0] / times[1], 12);
}

/// As `race`, but by the wall's clock, and with each tick at its fastest.
void race_threads(const CrowdScript& script, std::uint32_t size, const Options& options, Scoreboard& scores) {
    std::vector<double> fastest[] = {std::vector(short_match, 1e9), std::vector(short_match, 1e9)};
    for (int round = 0; round < options.rounds; ++round) {
        CrowdMatch matches[] = {{script, size}, {script, size}};
        for (int first = 0; first < short_match; first += options.turn) {
            for (std::size_t i = 0; i < 2; ++i) {
                const std::unique_ptr<TwoThreads> jobs = i == 1 ? std::make_unique<TwoThreads>() : nullptr;
                for (int tick = first; tick < std::min(first + options.turn, short_match); ++tick) {
                    const auto start = std::chrono::steady_clock::now();
                    matches[i].tick(jobs.get());
                    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
                    double& best = fastest[i][static_cast<std::size_t>(tick)];
                    best = std::min(best, taken.count());
                }
            }
        }
        if (matches[0].simulation.hash() != matches[1].simulation.hash()) {
            throw std::runtime_error("two threads gave another result than one");
        }
    }
    const auto mean = [&](std::size_t i) {
        return std::accumulate(fastest[i].begin(), fastest[i].end(), 0.0) / short_match;
    };
    scores.at_least(fmt::format("two threads against one, {}", size), fmt::format("{:.0f} us", mean(1) * 1e6),
                    fmt::format("{:.0f} us", mean(0) * 1e6), mean(0) / mean(1), 1.7);
}

void crowd(const Options& options, Scoreboard& scores) {
    if (!std::filesystem::is_directory(options.data / "gauntlet/speed")) {
        return scores.unmeasured("the crowd", "no data in " + options.data.string() + "; set LOPE_DATA_DIR");
    }
    CrowdScript script = load_crowd_script(options);
    const auto wanted = [&](std::string_view part) {
        return part.find(options.only) != std::string_view::npos;
    };
    if (wanted("whole")) race_whole(script, options, scores);
    if (wanted("simulated")) race_foresight(script, options, scores);
    if (wanted("state")) race_snapshots(script, options, scores);
    if (wanted("remote")) measure_remote(script, scores);
    if (wanted("growth")) race_sizes(script, options, scores);
    if (!wanted("threads")) return;
    race_threads(script, usual_crowd, options, scores);
    race_threads(script, large_crowd, options, scores);
}

const Listing crowd_listing("crowd", crowd);

}  // namespace
}  // namespace lope::bench
