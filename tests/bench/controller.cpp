#include <lope/io/scenario.hpp>

#include "bench.hpp"
#include "levels.hpp"
#include "peers.hpp"

#include <fmt/format.h>

#include <cmath>
#include <memory>
#include <random>

namespace lope::bench {
namespace {

Contender on_lope(const Scenario& scenario) {
    return [&scenario]() -> Ticker {
        return [player = std::make_shared<ScenarioPlayer>(value_of(ScenarioPlayer::create(scenario)))] {
            player->step();
        };
    };
}

Triple triple_of(const Vector3f& v) {
    return {v.x(), v.y(), v.z()};
}

PeerScene for_peers(const Scenario& scenario) {
    const auto& mesh = std::get<TriangleMesh>(scenario.world.at(0).shape);
    PeerScene scene{static_cast<float>(1 / scenario.tick_rate), scenario.characters.at(0).settings.gravity};
    for (const Vector3f& vertex : mesh.vertices) scene.vertices.push_back(triple_of(vertex));
    scene.triangles = mesh.triangles;
    for (const auto& [position, settings, script, role] : scenario.characters) {
        scene.characters.push_back({triple_of(position), settings.radius, settings.height,
                                    settings.step_height, settings.max_slope});
        Vector3f velocity = Vector3f::Zero();
        for (const Scenario::Cue& cue : script) {
            velocity = cue.velocity.value_or(velocity);
            Order order{triple_of(velocity), cue.jump.value_or(0)};
            if (cue.teleport) order.teleport = triple_of(*cue.teleport);
            scene.characters.back().script.emplace_back(cue.tick, order);
        }
    }
    return scene;
}

/// Returns how many times as fast as Jolt it is, or zero without Jolt.
double race_level(const std::string& name, const Options& options, Scoreboard& scores) {
    const Scenario scenario = value_of(load_scenario(options.data / "gauntlet/speed" / (name + ".json")));
    [[maybe_unused]] const PeerScene scene = for_peers(scenario);
    std::vector<Contender> contenders{on_lope(scenario)};
    std::vector<std::string> names{"Lope"};
#ifdef LOPE_HAS_JOLT
    contenders.emplace_back([&] { return play_on_jolt(scene); });
    names.emplace_back("Jolt");
#endif
#ifdef LOPE_HAS_BULLET
    contenders.emplace_back([&] { return play_on_bullet(scene); });
    names.emplace_back("Bullet");
#endif
    if (!options.peers) contenders.resize(1);
    const std::vector<double> times = race(contenders, static_cast<int>(scenario.ticks), options);
    const auto each = [&](std::size_t i) {
        return microseconds(times[i] / static_cast<double>(scenario.characters.size()));
    };
    if (times.size() == 1) scores.note(name, each(0), "-", 1);
    double against_jolt = 0;
    for (std::size_t i = 1; i < times.size(); ++i) {
        const std::string peer = names[i] + " " + each(i);
        if (names[i] == "Jolt") {
            against_jolt = times[i] / times[0];
            scores.at_least(name, each(0), peer, against_jolt, 6);
        } else {
            scores.note(name, each(0), peer, times[i] / times[0]);
        }
    }
    return against_jolt;
}

void race_levels(const Options& options, Scoreboard& scores) {
    if (!std::filesystem::is_directory(options.data / "gauntlet/speed")) {
        fmt::print("The levels are skipped: no data in {}; set LOPE_DATA_DIR\n", options.data.string());
        return;
    }
    double product = 1;
    for (const std::string name : {"dungeon", "nav_test", "undulating"}) {
        if (name.find(options.only) != std::string::npos) product *= race_level(name, options, scores);
    }
    if (!options.only.empty()) return;
    if (product > 0) {
        scores.at_least("geometric mean", "", "Jolt", std::cbrt(product), 10);
    } else {
        scores.unmeasured("geometric mean", "this run has no Jolt");
    }
}

float hill_height(float x, float z) {
    return 0.8F * sin(x * 0.45F) * cos(z * 0.35F);
}

/// Rolling ground of two triangles to the square metre, with a bank all round it.
TriangleMesh hills(std::uint32_t metres) {
    TriangleMesh mesh;
    const std::uint32_t row = metres + 1;
    for (std::uint32_t i = 0; i < row * row; ++i) {
        const std::uint32_t x = i % row;
        const std::uint32_t z = i / row;
        const bool rim = x % metres == 0 || z % metres == 0;
        const Vector2f at(static_cast<float>(x), static_cast<float>(z));
        mesh.vertices.emplace_back(at.x(), rim ? 10 : hill_height(at.x(), at.y()), at.y());
        if (x == metres || z == metres) continue;
        mesh.triangles.push_back({i, i + row, i + row + 1});
        mesh.triangles.push_back({i, i + row + 1, i + 1});
    }
    return mesh;
}

/// Characters spread evenly over the hills, running a new way every second or so.
Scenario wandering(std::uint32_t metres, std::size_t characters, bool collide) {
    Scenario scenario{.ticks = 600, .characters_collide = collide, .world = {{hills(metres)}}};
    std::mt19937 random(7);
    const auto between = [&](float low, float high) {
        return std::uniform_real_distribution(low, high)(random);
    };
    for (std::size_t i = 0; i < characters; ++i) {
        const float x = between(2, static_cast<float>(metres) - 2);
        const float z = between(2, static_cast<float>(metres) - 2);
        Scenario::Actor& actor = scenario.characters.emplace_back();
        actor.position = {x, hill_height(x, z) + 0.2F, z};
        for (Tick tick = 1; tick < scenario.ticks; tick += static_cast<Tick>(between(30, 90))) {
            const float heading = between(-pi, pi);
            actor.script.push_back({tick, Vector3f(sin(heading), 0, cos(heading)) * between(1.5F, 8)});
        }
    }
    return scenario;
}

void race_growth(const std::string& what, const Scenario& small, const Scenario& large, double target,
                 const Options& options, Scoreboard& scores) {
    if (what.find(options.only) == std::string::npos) return;
    const std::vector<double> times =
        race({on_lope(large), on_lope(small)}, static_cast<int>(small.ticks), options);
    scores.at_most(what, fmt::format("{:.0f} us", times[0] * 1e6), fmt::format("{:.0f} us", times[1] * 1e6),
                   times[0] / times[1], target);
}

}  // namespace

std::optional<Peer> jolt_on_level([[maybe_unused]] const std::string& name,
                                  [[maybe_unused]] const Options& options) {
#ifdef LOPE_HAS_JOLT
    if (std::filesystem::is_directory(options.data / "gauntlet/speed")) {
        const Scenario scenario = value_of(load_scenario(options.data / "gauntlet/speed" / (name + ".json")));
        return Peer{[scene = for_peers(scenario)] { return play_on_jolt(scene); }, scenario.characters.size(),
                    static_cast<int>(scenario.ticks)};
    }
#endif
    return std::nullopt;
}

void controller(const Options& options, Scoreboard& scores) {
    race_levels(options, scores);
    race_growth("200,000 triangles against 20,000", wandering(100, 200, false), wandering(316, 200, false),
                1.3, options, scores);
    // By square metres a character, inside the bank.
    race_growth("2,000 characters against 200, 8 m2", wandering(43, 200, true), wandering(132, 2000, true),
                12, options, scores);
    race_growth("2,000 characters against 200, 2 m2", wandering(22, 200, true), wandering(65, 2000, true), 12,
                options, scores);
    constexpr std::size_t size = sizeof(ControllerState) - 2 * sizeof(ColliderList);
    scores.at_most("state, lists aside", fmt::format("{} B", size), "192 B", size / 192.0, 1);
}

const Listing controller_listing("controller", controller);

}  // namespace lope::bench
