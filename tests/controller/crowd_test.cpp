#include <lope/controller/crowd.hpp>

#include "controller/rig.hpp"

#include <cmath>
#include <thread>

using namespace lope;
using namespace lope::test;

namespace {

/// Characters of the default size that block each other.
struct Throng : Scene {
    struct Member {
        Controller controller;
        ControllerState state;
        ControllerInput input;
        int bumps = 0;
    };

    using Scene::Scene;

    void join(const Vector3f& feet, const Vector3f& velocity = Vector3f::Zero(),
              const ControllerSettings& settings = {}) {
        const Controller controller = must(Controller::create(settings));
        members.push_back({controller,
                           controller.spawn(feet + Vector3f(0, 0.0103F, 0)),
                           {.velocity = velocity, .instant = true}});
    }

    CharacterId id_at(std::size_t place) const {
        return static_cast<CharacterId>(reversed ? members.size() - 1 - place : place);
    }

    void move_share(std::size_t first) {
        for (std::size_t place = first; place < members.size(); place += threads) {
            Member& member = members[id_at(place)];
            std::array<Event, 16> storage;
            EventBuffer buffer(storage);
            member.controller.move(member.state, member.input,
                                   {world, dt, tick, id_at(place), nullptr, &buffer, &crowd});
            for (const Event& event : buffer.events()) member.bumps += event.type == events::bump ? 1 : 0;
        }
    }

    void step() {
        advance();
        const std::vector<Member> before = members;
        crowd.clear();
        for (std::size_t place = 0; place < members.size(); ++place) {
            const Member& member = members[id_at(place)];
            crowd.add(id_at(place), member.controller.settings(), member.state);
        }
        crowd.build();
        std::vector<std::thread> workers;
        for (std::size_t i = 1; i < threads; ++i) workers.emplace_back([this, i] { move_share(i); });
        move_share(0);
        for (std::thread& worker : workers) worker.join();
        for (std::size_t i = 0; i < members.size(); ++i) {
            const std::string wrong = fault(before[i].state, members[i].state);
            if (!wrong.empty()) FAIL("tick " << tick << ", character " << i << ": " << wrong);
        }
    }

    /// The least distance between two axes.
    float least_apart() const {
        float least = 1e9F;
        for (std::size_t i = 0; i < members.size(); ++i) {
            const float* a = members[i].state.position.data();
            for (std::size_t j = 0; j < i; ++j) {
                const float* b = members[j].state.position.data();
                least = std::min(least, std::hypot(a[0] - b[0], std::max(std::abs(a[1] - b[1]) - 1.2F, 0.0F),
                                                   a[2] - b[2]));
            }
        }
        return least;
    }

    /// Returns the deepest that two overlapped.
    float run(float seconds) {
        float overlap = 0;
        for (int left = ticks_in(seconds); left > 0; --left) {
            step();
            overlap = std::max(overlap, 0.6F - least_apart());
        }
        return overlap;
    }

    const Vector3f& feet(std::size_t index) const { return members[index].state.position; }

    std::vector<Member> members;
    Crowd crowd{64};
    std::size_t threads = 1;
    bool reversed = false;
};

}  // namespace

TEST_CASE(
    "a ring that closes on its centre never overlaps, with the same bits in any order and on any threads") {
    const int rate = GENERATE(30, 60);
    const auto play = [&](bool reversed, std::size_t threads) {
        Throng throng(rate);
        throng.reversed = reversed;
        throng.threads = threads;
        throng.floor();
        throng.sphere(1, at({0.5F, -0.8F, 0}));
        for (int i = 0; i < 24; ++i) {
            const Vector3f out = rotate(axis_angle({0, 1, 0}, static_cast<float>(i) * pi / 12), {1, 0, 0});
            throng.join(out * 3, out * static_cast<float>(-3 - i % 5));
        }
        CHECK(throng.run(1.5F) < 0.01F);
        std::vector<std::uint64_t> hashes;
        for (const Throng::Member& member : throng.members) hashes.push_back(hash_of(member.state));
        return hashes;
    };
    const std::vector<std::uint64_t> first = play(false, 1);
    CHECK(play(true, 1) == first);
    CHECK(play(false, 4) == first);
}

TEST_CASE("two characters meet") {
    const int rate = GENERATE(30, 144);
    CAPTURE(rate);
    Throng throng(rate);
    throng.floor();
    SECTION("head on, at any speed") {
        const float speed = GENERATE(2.0F, 200.0F);
        throng.join({-2, 0, 0}, {speed, 0, 0});
        throng.join({2, 0, 0}, {-speed, 0, 0});
        CHECK(throng.run(1.5F) == 0);
        CHECK(throng.feet(1).x() == within(0.305, 0.01));
        CHECK(throng.members[0].bumps > 0);
    }
    SECTION("one that stands is not pushed") {
        throng.join({-2, 0, 0}, {4, 0, 0});
        throng.join({0, 0, 0});
        CHECK(throng.run(1) == 0);
        CHECK(throng.feet(1).x() == 0);
        CHECK(throng.feet(0).x() == within(-0.61, 0.01));
    }
    SECTION("unless that is switched on, and then only up to a wall") {
        throng.block({3, 0, -5}, {4, 3, 5});
        throng.join({-1, 0, 0}, {4, 0, 0}, {.push_characters = true});
        throng.join({0, 0, 0});
        CHECK(throng.run(1) < 0.01F);
        // Equal masses share the speed.
        CHECK(throng.feet(1).x() == within(1.8, 0.3));
        CHECK(throng.run(2) < 0.01F);
        CHECK(throng.feet(1).x() == within(2.69, 0.002));
    }
    SECTION("a near miss is not felt") {
        throng.join({-3, 0, 0}, {6, 0, 0});
        throng.join({3, 0, 0.65F}, {-6, 0, 0});
        throng.run(1);
        CHECK(distance(throng.feet(0), {3, 0.01F, 0}) < 0.01F);
    }
    SECTION("a follower keeps pace") {
        throng.join({0, 0, 0}, {5, 0, 0});
        throng.join({1, 0, 0}, {5, 0, 0});
        throng.run(1);
        CHECK(throng.feet(0).x() == within(5, 0.01));
    }
    SECTION("on different layers") {
        throng.join({-2, 0, 0}, {4, 0, 0}, {.collides_with = 1});
        throng.join({0, 0, 0}, {0, 0, 0}, {.layers = 2});
        throng.run(1);
        CHECK(throng.feet(0).x() == within(2, 1e-3));
    }
    SECTION("one lands on the other's head and slips off") {
        throng.join({0, 0, 0});
        throng.join({GENERATE(0.0F, 0.2F), 5, 0});
        CHECK(throng.run(2.5F) < 0.01F);
        CHECK(throng.members[1].state.grounded);
        CHECK(distance(throng.feet(0), {0, 0.01F, 0}) < 0.01F);
    }
    SECTION("spawned in one place, they part") {
        for (int i = 0; i < 6; ++i) throng.join({0, 0, 0});
        throng.run(1);
        CHECK(throng.least_apart() > 0.59F);
        for (const Throng::Member& member : throng.members) CHECK(length(member.state.position) < 1.5F);
    }
}

TEST_CASE("neighbours ride a platform together") {
    const int rate = GENERATE(30, 144);
    Throng throng(rate);
    const ColliderId deck = throng.block({-5, -1, -5}, {5, 0, 5});
    throng.join({0, 0, 0});
    throng.join({0.62F, 0, 0});
    throng.run(0.2F);
    throng.set_motion(deck, {12, 2, 0});
    CHECK(throng.run(1) == 0);
    throng.set_motion(deck, {-12, -2, 0}, {0, pi / 2, 0});
    CHECK(throng.run(1) == 0);
    CHECK(distance(throng.feet(0), {0, 0.01F, 0}) < 0.01F);
    CHECK(distance(throng.feet(1), {0, 0.01F, -0.62F}) < 0.01F);
}

TEST_CASE("a moving wall drives a row of characters ahead of it") {
    Throng throng(60);
    throng.floor();
    throng.set_motion(throng.block({-2, 0, -5}, {-1, 3, 5}), {2, 0, 0});
    for (const float x : {0.0F, 0.7F, 1.4F}) throng.join({x, 0, 0});
    // They squash, since only the first feels the wall, but by less than a radius.
    CHECK(throng.run(2) < 0.3F);
    CHECK(throng.feet(0).x() == within(3.31, 0.01));
}
