#include "network/fixtures.hpp"

#include <algorithm>
#include <random>
#include <set>

namespace lope::test {
namespace {

/// A match with one honest player, and one whose messages the test writes.
struct Lying {
    std::unique_ptr<Match> match = must(Match::create(cast()));
    Match::Member& honest = *must(match->join({"honest"}));
    Match::Member& liar = *must(match->join({"liar"}));
    Server& server = match->server();
    Simulation& simulation = server.game().simulation;

    /// Both stand at the start of clear lanes that run along Z.
    Lying() {
        match->run(3);
        for (const Match::Member* member : {&honest, &liar}) {
            simulation.queue(member->client.agent(),
                             Change::teleport({member == &liar ? 32.0F : 0.0F, 0, -60}));
            simulation.queue(member->client.agent(), Change::face(0));
        }
        match->run(0.5);
        honest.pilot = [](const Client& /*client*/, double /*seconds*/) {
            return Controls{.move = {0, 1}, .held = run_button};
        };
    }

    void say(const Bytes& bytes) { liar.client.link().send(0, bytes); }
    /// Stops its own commands from getting through: with its clock stopped, it makes none.
    void silence_liar() { liar.clock_rate = 0; }

    /// m/s: the liar's fastest over the ground in any tick of four seconds, with `lie` called before each.
    float top_speed(const std::function<void()>& lie) const {
        const CharacterId id = liar.client.agent();
        float fastest = 0;
        for (std::uint32_t tick = 0; tick < 4 * tick_rate; ++tick) {
            const Vector3f was = body_in(simulation, id).position;
            lie();
            match->step();
            const Vector3f move = body_in(simulation, id).position - was;
            fastest = std::max(fastest, length(flatten(move, Vector3f::UnitY())) * tick_rate);
        }
        return fastest;
    }

    void check_honest_is_unharmed() const {
        CHECK(length(body_in(simulation, honest.client.agent()).velocity) == within(5.5, 1e-3));
        // The one is its teleport.
        CHECK(honest.client.corrections() == 1);
    }
};

}  // namespace

TEST_CASE("Extra commands, for any ticks and of wild values, move an agent no faster than a run") {
    Lying game;
    game.silence_liar();
    const bool wild = GENERATE(false, true);
    Command command{.move = {0, 127}, .held = run_button};
    if (wild) command = {{-128, 127}, {0, -32768}, 0xFFFA, 0xFFFA, 0xFFFF, {0, -32768, 32767, 1, 2, 3}};
    command.game[agent_field] = tag_of(game.liar.client.agent());
    std::set<Tick> shots;
    const float fastest = game.top_speed([&] {
        const Tick now = game.simulation.last_tick();
        for (const Tick tick : {now + 8, now + 8, now + 16, now + 60, now + 5000, now - 3, Tick{2}, ~Tick{0}})
            game.say(encode(Input{~0U, tick, tick, std::vector(commands_per_input, command)}));
        shots.insert(vitals_in(game.simulation, game.liar.client.agent()).shot_in);
    });
    CHECK(fastest == within(5.5, 0.002));
    CHECK(shots.size() <= 2 + 4 * tick_rate / ticks_to_reload);
    CHECK((shots.size() > 1) == wild);
    game.check_honest_is_unharmed();
}

TEST_CASE("A fast clock moves an agent no faster") {
    Lying game;
    game.liar.clock_rate = GENERATE(1.05, 3.0);
    game.liar.pilot = game.honest.pilot;
    CHECK(game.top_speed([] {}) == within(5.5, 0.002));
    game.check_honest_is_unharmed();
}

TEST_CASE("Malformed messages are counted, and change nothing") {
    Lying game;
    const Bytes sound = encode(Input{0, 0, 1, std::vector(commands_per_input, Command{.look = {9, 9}})});
    std::uint64_t sent = 0;
    std::mt19937 random(1);
    const float fastest = game.top_speed([&] {
        Bytes noise(random() % 3000);
        for (std::byte& byte : noise) byte = static_cast<std::byte>(random());
        if (!noise.empty()) noise[0] = static_cast<std::byte>(random() % 4);
        Bytes padded = sound;
        padded.push_back({});
        const Bytes cut(sound.begin(), sound.begin() + static_cast<std::ptrdiff_t>(random() % sound.size()));
        const Bytes too_many = encode(Input{0, 0, 1, std::vector<Command>(commands_per_input + 1)});
        for (const Bytes& message : {noise, padded, cut, too_many, encode(Update{})}) game.say(message);
        sent += 5;
    });
    CHECK(game.server.malformed() == sent);
    CHECK(fastest == 0);
    game.check_honest_is_unharmed();
    must(game.match->settle());
}

TEST_CASE("A second hello changes neither a player nor its agent") {
    Lying game;
    const CharacterId agent = game.liar.client.agent();
    game.top_speed([&] { game.say(encode(Hello{cast().identity(), 0, 1, "scout now"})); });
    CHECK(game.server.seats()[1]->player == Player{.id = 1, .name = "liar"});
    CHECK(game.server.seats()[1]->agent == agent);
}

TEST_CASE("A server drops a client that it cannot play with, or that falls silent, and says why") {
    const std::uint64_t same = cast().identity();
    const auto [hello, cause] = GENERATE_COPY(table<Hello, const char*>({
        {{same + 1, 0, 0, "Ada"}, "another version"},
        {{same, 0, 2, "Ada"}, "no such character"},
        {{same, 0, 0, "Ada\n"}, "printable"},
        {{same, 0, 0, "Ada"}, "heard nothing"},
    }));
    const std::unique_ptr<Match> match = must(Match::create(cast()));
    Match::Member& member = *must(match->join({.conditions = {.loss = 1}}));
    member.clock_rate = 0;
    member.client.link().send(0, encode(hello));
    match->run(patience + 1);
    REQUIRE(member.client.failure() != nullptr);
    CHECK(contains(member.client.failure(), cause));
    CHECK_FALSE(match->server().seats()[0]);
    CHECK(match->server().game().simulation.ids().empty());
}

TEST_CASE("A claim to have seen the distant past is cut to the longest rewind") {
    CommandQueue queue;
    queue.add({.tick = 2, .commands = {{.game = {0, 30000}}, {.game = {0, -5}}}}, 0);
    CHECK(queue.take(1).game[rewind_field] == longest_rewind);
    CHECK(queue.take(2).game[rewind_field] == 1);
}

TEST_CASE("A bad line delays, reorders and loses as it is told to") {
    BadLine line(lossy_line, 1);
    for (int i = 0; i < 10000; ++i) line.push({static_cast<std::byte>(i / 40)}, 0);
    CHECK(line.pop(0.0499).empty());
    const std::vector<Bytes> early = line.pop(0.06);
    CHECK(early.size() == within(4500, 200));
    CHECK_FALSE(std::ranges::is_sorted(early));
    CHECK(early.size() + line.pop(0.0701).size() == within(9000, 120));
    for (int i = 0; i < 1000; ++i) line.push(Bytes(4000), 0);
    CHECK(line.pop(1).size() == within(729, 50));
}

}  // namespace lope::test
