#include "game/game.hpp"
#include "support/test.hpp"

#include <fstream>
#include <regex>
#include <sstream>

namespace lope::test {
namespace {

using sandbox::Game;
using sandbox::Workshop;

/// A game on an open floor, with its own copy of the shipped files.
struct Bench {
    explicit Bench(const std::string& name = "sandbox", const std::filesystem::path& data = {}) {
        std::filesystem::copy(source_path("examples/assets"), folder.path());
        sandbox::Level level;
        level.triangles = {{{-90, 0, -90}, {-90, 0, 90}, {90, 0, 90}, {90, 0, -90}}, {{0, 1, 2}, {0, 2, 3}}};
        must(level.world.add(Shape::mesh(level.triangles)));
        level.start = {{0, 0.01F, -60}};
        game = must(Game::create(std::move(level), must(Workshop::open(name, folder.path(), data))));
        play(0.2);
    }

    Workshop& workshop() const { return game->workshop(); }
    std::string errors() const { return to_string(workshop().errors()); }
    float value(const char* name) const {
        return *sandbox::plain_motion_value(workshop().character().description(), name);
    }
    const ControllerSettings& controller() const { return workshop().character().description().controller; }

    void play(double seconds, const Vector2f& stick = Vector2f::Zero()) const {
        for (long i = std::lround(seconds * 60); i > 0; --i) game->advance(1.0 / 60, stick, Vector2f::Zero());
    }

    void hold(Key button) const {
        game->set_buttons(game->character().description().graph.button_mask(button));
    }

    void jump() const {
        hold("jump");
        play(0.1);
        game->set_buttons(0);
    }

    /// The greatest height of its feet in the next two seconds.
    float apex() const {
        float highest = 0;
        for (int i = 0; i < 120; ++i) {
            play(1.0 / 60);
            highest = std::max(highest, game->body().position.y() - 0.01F);
        }
        return highest;
    }

    std::string read(const std::string& name) const {
        std::ostringstream text;
        text << std::ifstream(folder.path() / name, std::ios::binary).rdbuf();
        return text.str();
    }

    /// As most editors do: to another file, which is then renamed. The time differs however coarse the clock.
    void write(const std::string& name, const std::string& text) {
        const std::filesystem::path draft = folder.write("draft", text);
        last_write_time(draft, last_write_time(draft) + std::chrono::seconds(++saves));
        std::filesystem::rename(draft, folder.path() / name);
    }

    void write_number(const std::string& name, const std::string& key, const std::string& number) {
        const std::regex member('"' + key + "\": [0-9.]+");
        const std::string text = read(name);
        REQUIRE(std::regex_search(text, member));
        write(name, std::regex_replace(text, member, '"' + key + "\": " + number,
                                       std::regex_constants::format_first_only));
    }

    TempFolder folder;
    std::unique_ptr<Game> game;
    int saves = 0;
};

/// How far the left foot swings past the right in two seconds, in metres.
float longest_step(const Bench& bench, const Vector2f& stick) {
    const Rig& rig = *bench.game->rig();
    const auto foot = [&](Key name) {
        return bench.game->stance().animated[rig.bodies()[*rig.find(name)].joint].position.z();
    };
    float least = 9;
    float most = -9;
    for (int i = 0; i < 120; ++i) {
        bench.play(1.0 / 60, stick);
        least = std::min(least, foot("left_foot") - foot("right_foot"));
        most = std::max(most, foot("left_foot") - foot("right_foot"));
    }
    return (most - least) / 2;
}

void check_walks_runs_and_stops(const Bench& bench, float least_step) {
    REQUIRE(bench.errors().empty());
    bench.game->settings().doll = sandbox::DollMode::off;
    bench.play(1, {0, 1});
    CHECK(longest_step(bench, {0, 1}) > least_step);
    CHECK(bench.game->animation_state() == "matching");
    const float walking = bench.game->speed();
    CHECK(walking == Approx(bench.value("walk_speed")).epsilon(0.2));

    bench.hold("run");
    bench.play(0.5, {0, 1});
    CHECK(longest_step(bench, {0, 1}) > least_step);
    CHECK(bench.game->speed() > walking + 1.5F);
    bench.game->set_buttons(0);

    bench.play(2);
    CHECK(longest_step(bench, {0, 0}) < 0.1F);
    CHECK(bench.game->speed() < 0.05F);
    bench.jump();
    CHECK(bench.game->animation_state() != "matching");
    bench.play(3);
    CHECK(bench.game->animation_state() == "matching");
}

TEST_CASE("A file that is saved in mid-air keeps the jump going, and the next has the new height") {
    Bench bench;
    const float height = bench.value("jump_height");
    bench.jump();
    const std::string state(bench.game->graph_state());
    bench.write_number("sandbox.graph.json", "jump_height", "2");
    bench.workshop().check_files();
    bench.play(1.0 / 60);
    CHECK(bench.workshop().reloads() == 1);
    CHECK(bench.workshop().choices() == 0);
    CHECK(bench.game->character() == bench.workshop().character());
    CHECK(bench.game->graph_state() == state);
    CHECK(bench.apex() == within(height, 0.01));
    bench.jump();
    CHECK(bench.apex() == within(2, 0.01));
}

TEST_CASE("A broken file shows its errors, and the old character runs until it is mended") {
    Bench bench;
    const Character old = bench.workshop().character();
    const std::string good = bench.read("sandbox.animation.json");
    SECTION("cut short") {
        bench.folder.write("sandbox.animation.json", "");
    }
    SECTION("missing") {
        std::filesystem::remove(bench.folder.path() / "sandbox.animation.json");
    }
    bench.workshop().check_files();
    bench.play(1, {0, 1});
    CHECK(bench.game->character() == old);
    CHECK(bench.game->speed() == within(bench.value("walk_speed"), 0.01));
    bench.workshop().set_motion_value("walk_speed", 1);
    CHECK(contains(bench.errors(), "sandbox.animation.json"));

    bench.folder.write("sandbox.animation.json", good);
    bench.workshop().check_files();
    CHECK(bench.errors().empty());
    CHECK(bench.workshop().reloads() == 1);
}

TEST_CASE("Edits outlast a reload and another character, unless the file changes the same value") {
    Bench bench;
    ControllerSettings settings = bench.controller();
    settings.mass = 90;
    settings.gravity = 5;
    bench.workshop().set_controller(settings);
    bench.workshop().set_motion_value("walk_speed", 2);
    bench.workshop().set_motion_value("jump_height", 3);
    bench.write_number("sandbox.graph.json", "jump_height", "0.5");
    bench.write_number("sandbox.json", "mass", "60");
    bench.workshop().check_files();
    bench.workshop().choose("shooter");
    CHECK_FALSE(bench.workshop().has_edits());
    bench.workshop().choose("sandbox");
    CHECK(bench.value("walk_speed") == 2);
    CHECK(bench.value("jump_height") == 0.5F);
    CHECK(bench.controller().gravity == 5);
    CHECK(bench.controller().mass == 60);

    bench.workshop().discard_edits();
    CHECK(bench.controller().gravity == ControllerSettings().gravity);
    CHECK_FALSE(bench.workshop().has_edits());
}

TEST_CASE("A refused edit or choice leaves the last good character") {
    const Bench bench;
    bench.workshop().set_motion_value("walk_speed", 2);
    const Character good = bench.workshop().character();
    bench.workshop().set_motion_value("walk_speed", -1);
    CHECK(contains(bench.errors(), "walk_speed"));
    bench.workshop().set_controller({.radius = 1, .height = 1});
    CHECK(contains(bench.errors(), "height"));
    bench.workshop().set_muted("Nowhere", false, 0, true);
    CHECK(contains(bench.errors(), "Nowhere"));
    bench.workshop().choose("absent");
    CHECK(contains(bench.errors(), "absent.json"));
    CHECK(bench.workshop().character() == good);
    bench.workshop().set_motion_value("run_speed", 5);
    CHECK(bench.errors().empty());
    CHECK(bench.value("walk_speed") == 2);
}

TEST_CASE("Saving puts the edits in the files, and reloads only for someone else's changes") {
    Bench bench;
    bench.workshop().set_motion_value("walk_speed", 2.25F);
    const bool is_shared = GENERATE(false, true);
    if (is_shared) bench.write_number("sandbox.graph.json", "jump_height", "0.5");
    bench.workshop().save();
    bench.workshop().check_files();
    CHECK(bench.errors().empty());
    CHECK_FALSE(bench.workshop().has_edits());
    CHECK(bench.workshop().reloads() == (is_shared ? 1 : 0));
    CHECK((bench.value("jump_height") == 0.5F) == is_shared);
    CHECK(bench.value("walk_speed") == 2.25F);
    CHECK(contains(bench.read("sandbox.graph.json"), R"("walk_speed": 2.25,)"));

    bench.workshop().set_motion_value("walk_speed", 3);
    bench.write("sandbox.graph.json", "{");
    bench.workshop().save();
    CHECK(contains(bench.errors(), "sandbox.graph.json: line 1"));
    CHECK(bench.workshop().has_edits());
    CHECK(bench.read("sandbox.graph.json") == "{");
}

TEST_CASE("A muted connection is not taken, even after a reload") {
    Bench bench("mannequin");
    bench.workshop().set_muted("Grounded", false, 1, true);
    bench.write_number("basic.graph.json", "jump_height", "0.5");
    bench.workshop().check_files();
    bench.jump();
    CHECK(bench.apex() == within(0, 0.001));
    bench.workshop().set_muted("Grounded", false, 1, false);
    bench.jump();
    CHECK(bench.apex() == within(0.5, 0.01));
}

TEST_CASE("A fallen puppet lies where it is through edits, and then gets up") {
    Bench bench;
    if (!bench.game->has_physics()) return;
    bench.game->set_limp(true);
    bench.play(3);
    REQUIRE(bench.game->doll()->phase() == PuppetPhase::fallen);
    const Vector3f hips = bench.game->doll()->state().bodies[0].pose.position;
    for (int i = 0; i < 10; ++i) {
        bench.workshop().set_motion_value("walk_speed", 1 + static_cast<float>(i) / 10);
        bench.play(1.0 / 60);
    }
    // This one needs new rigid bodies.
    bench.write("sandbox.json", std::regex_replace(bench.read("sandbox.json"), std::regex("70"), "90"));
    bench.workshop().check_files();
    bench.play(0.2);
    CHECK(bench.game->doll()->rig().mass() == within(90, 0.01));
    CHECK(bench.game->doll()->phase() == PuppetPhase::fallen);
    CHECK(distance(bench.game->doll()->state().bodies[0].pose.position, hips) < 0.05F);

    SECTION("by itself") {
        bench.game->set_limp(false);
        bench.play(6);
    }
    SECTION("as another character") {
        bench.workshop().choose("shooter");
        bench.play(0.2);
    }
    CHECK(bench.game->graph_state().starts_with("Grounded"));
}

TEST_CASE("The timeline goes back past an edit") {
    const Bench bench;
    bench.play(1, {0, 1});
    const std::size_t earlier = bench.game->timeline().cursor();
    const Vector3f then = bench.game->body().position;
    bench.workshop().set_motion_value("walk_speed", 3);
    bench.play(1, {0, 1});
    bench.game->seek(earlier);
    CHECK(bench.game->body().position == then);
    bench.game->resume();
    bench.play(1, {0, 1});
    CHECK(bench.game->speed() == within(3, 0.01));
}

TEST_CASE("Each shipped graph walks, runs and stops by motion matching") {
    const Bench bench;
    bench.workshop().set_matching(true);
    CHECK(bench.workshop().choices() == 1);
    for (const char* name : {"sandbox", "shooter", "parkour", "third_person"}) {
        INFO(name);
        bench.workshop().choose(name);
        bench.game->respawn();
        check_walks_runs_and_stops(bench, 0.3F);
    }
    bench.workshop().set_matching(false);
    bench.play(0.5);
    CHECK(bench.game->animation_state() == "idle");
}

TEST_CASE("An imported character matches among its own clips", "[data]") {
    const auto [name, data] =
        GENERATE(table<std::string, std::string>({{"accad", "mocap/accad-male1"},
                                                  {"kaykit", "characters/kaykit"},
                                                  {"quaternius", "characters/quaternius-ual"}}));
    INFO(name);
    const Bench bench(name, data_path("data/" + data));
    bench.workshop().set_matching(true);
    check_walks_runs_and_stops(bench, 0.15F);
}

TEST_CASE("The first character is chosen again with its data folder", "[data]") {
    const Bench bench("accad", data_path("data/mocap/accad-male1"));
    bench.workshop().choose("shooter");
    bench.play(0.2);
    bench.workshop().choose(bench.workshop().first_file().string());
    REQUIRE(bench.errors().empty());
    CHECK(bench.workshop().choices() == 2);
}

}  // namespace
}  // namespace lope::test
