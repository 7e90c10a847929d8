#include <lope/matching/baked.hpp>

#include "mannequin/database.hpp"
#include "matching/data.hpp"
#include "matching/takes.hpp"
#include "support/test.hpp"

#ifdef LOPE_HAS_HIGHWAY
#include <hwy/targets.h>
#endif

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

namespace lope::test {
namespace {

/// The filter's rules as the header words them, tried on every frame.
Match scan(const MatchingDatabase& database, const MatchingQuery& query, const MatchingFilter& filter,
           std::uint32_t winner = Match::none) {
    const std::span<const MatchingFrame> frames = database.frames();
    const auto is_near = [&](std::uint32_t frame, std::uint32_t other) {
        if (other == Match::none || frames[frame].clip != frames[other].clip) return false;
        const ClipTiming& timing = database.clips()[frames[frame].clip].clip.timing();
        const float apart = std::abs(frames[frame].time - frames[other].time);
        return (timing.loop ? std::min(apart, timing.duration - apart) : apart) <= filter.nearby + 1e-4F;
    };
    const auto passes = [&](std::uint32_t frame) {
        const MatchingFrame& own = frames[frame];
        return (own.tags & filter.required_tags) == filter.required_tags &&
               (own.tags & filter.forbidden_tags) == 0 && own.remaining >= filter.remaining &&
               !is_near(frame, winner);
    };
    Match best;
    float bar = best.cost;
    if (filter.playing != Match::none && passes(filter.playing)) {
        best = {filter.playing, database.cost(query, filter.playing)};
        bar = best.cost - filter.continuing;
    }
    for (std::uint32_t frame = 0; frame < frames.size(); ++frame) {
        const float cost = database.cost(query, frame);
        if (cost >= bar || !passes(frame) || is_near(frame, filter.playing)) continue;
        best = {frame, cost};
        bar = cost;
    }
    return best;
}

/// Values that make rounding matter: far from the origin, on a coarse grid so that many tie, or a last bit
/// apart.
class Cloud {
public:
    explicit Cloud(std::uint32_t seed) : random_(seed) {
        width_ = pick<std::uint32_t>({1, 2, 5, 27, 33, 70});
        offset_ = pick({0.0F, 0.0F, 1.0F, 1000.0F});
        step_ = pick({1.0F, 0.25F, 1e-4F, 1e-7F, 1e-21F, 1e5F});
        levels_ = pick<std::uint32_t>({2, 3, 1000});
        bias_ = pick({0.0F, 0.0F, step_ * step_, 1000.0F});
    }

    MatchingDatabase database() {
        MatchingData data;
        data.width = width_;
        for (std::uint32_t clip = 0; clip < 5; ++clip) {
            const auto count = pick<std::uint32_t>({1, 3, 16, 17, 130, 300});
            const ClipTiming timing{static_cast<float>(count) / 60, clip % 2 == 0};
            data.clips.push_back(
                {*Clip::create_keyless("", timing), static_cast<std::uint32_t>(data.frames.size()), count});
            for (std::uint32_t i = 0; i < count; ++i) {
                const std::uint32_t tags = clip == 1 ? below(8) : clip;
                data.frames.push_back({clip, static_cast<float>(i) / 60,
                                       pick({-1.0F, 0.0F, 0.5F, 9.0F, 9.0F}), tags,
                                       bias_ * pick({-1.0F, 0.0F, 1.0F})});
                for (std::uint32_t k = 0; k < width_; ++k) data.values.push_back(value());
            }
        }
        return MatchingData::seal(std::move(data));
    }

    MatchingQuery query(const MatchingDatabase& database) {
        MatchingQuery result;
        std::ranges::copy(database.values(frame_of(database)), result.values.begin());
        for (auto changes = pick<std::uint32_t>({0, 1, 100}); changes > 0; --changes)
            result.values[below(width_)] = value();
        if (below(8) == 0) result.values[0] = 1e4F;
        return result;
    }

    MatchingFilter filter(const MatchingDatabase& database) {
        if (below(3) == 0) return {};
        return {pick<std::uint32_t>({0, 0, 1, 6}), pick<std::uint32_t>({0, 0, 2}),
                pick({0.0F, 0.5F, 1.0F}),          pick({Match::none, frame_of(database)}),
                pick({0.0F, step_ * step_}),       pick({0.0F, 0.1F})};
    }

private:
    std::uint32_t below(std::size_t count) { return static_cast<std::uint32_t>(random_() % count); }
    std::uint32_t frame_of(const MatchingDatabase& database) { return below(database.frames().size()); }
    float value() { return offset_ + step_ * static_cast<float>(below(levels_)); }
    template <typename T>
    T pick(std::initializer_list<T> choices) {
        return choices.begin()[below(choices.size())];
    }

    std::mt19937 random_;
    std::uint32_t width_ = 0;
    std::uint32_t levels_ = 0;
    float offset_ = 0;
    float step_ = 0;
    float bias_ = 0;
};

void at_every_width(const std::function<void()>& run) {
    run();
#ifdef LOPE_HAS_HIGHWAY
    const std::int64_t supported = hwy::SupportedTargets();
    for (std::int64_t left = supported & (supported - 1); left != 0; left &= left - 1) {
        hwy::SetSupportedTargetsForTest(left & -left);
        INFO(hwy::TargetName(left & -left));
        run();
    }
    hwy::SetSupportedTargetsForTest(supported);
#endif
}

bool same(const Match& a, const Match& b) {
    return a.frame == b.frame && a.cost == b.cost;
}

TEST_CASE("the search returns what a scan returns, whatever the values, the filter and the vector width") {
    struct Case {
        MatchingQuery query;
        MatchingFilter filter;
        Match winner;
        Match second;
    };
    for (std::uint32_t seed = 0; seed < 150; ++seed) {
        Cloud cloud(seed);
        const MatchingDatabase database = cloud.database();
        std::vector<Case> cases(30);
        for (Case& each : cases) {
            each = {cloud.query(database), cloud.filter(database)};
            each.winner = scan(database, each.query, each.filter);
            each.second = scan(database, each.query, each.filter, each.winner.frame);
        }
        CAPTURE(seed);
        at_every_width([&] {
            CHECK(std::ranges::all_of(cases, [&](const Case& each) {
                return same(database.search(each.query, each.filter), each.winner) &&
                       same(database.runner_up(each.query, each.filter, each.winner.frame), each.second);
            }));
        });
    }
}

TEST_CASE("a wish for a velocity finds the gait that has it, among those with the right tags") {
    MatchingDescription description = examples::mannequin_takes();
    description.settings.responsiveness = 1;
    const MatchingDatabase database = must(MatchingDatabase::create(description));
    const auto found = [&](const Vector3f& velocity, const MatchingFilter& filter = {}) {
        const Match match = database.search(database.query(Match::none, going(velocity)), filter);
        return match.frame == Match::none ? ""
                                          : database.clips()[database.frames()[match.frame].clip].clip.name();
    };
    CHECK(found({0, 0, 0}) == "idle");
    CHECK(found({1.4F, 0, 0}) == "walk_left");
    CHECK(found({0, 0, -3.5F}) == "run_back");
    CHECK(found({0, 0, 9}) == "run x1.2");
    CHECK(found({0, 0, 9}, {.required_tags = database.tag("walk")}) == "walk x1.2");
    CHECK(found({0, 0, -3.5F}, {.forbidden_tags = database.tag("run")}) == "walk_back");
    CHECK(found({0, 0, 0}, {.required_tags = database.tag("walk") | database.tag("run")}).empty());
    CHECK(found({std::nanf(""), 0, 0}).empty());
    CHECK(found({1e30F, 0, 0}).empty());
}

TEST_CASE("60 identical frames have finite costs, and the first wins") {
    MatchingDescription description = no_takes();
    description.takes.push_back({gliding(59.0F / 60, 0)});
    const MatchingDatabase database = must(MatchingDatabase::create(description));
    REQUIRE(database.frames().size() == 60);
    const MatchingQuery query = database.query(17, going({1, 0, 2}));
    const Match match = database.search(query);
    CHECK(match.frame == 0);
    CHECK(std::isfinite(match.cost));
    CHECK(database.runner_up(query, {.nearby = 0.1F}, 0).frame == 7);
    CHECK(database.search(query, {.playing = 17}).frame == 17);
    CHECK(database.search(query, {.remaining = 0.8F, .playing = 17}).frame == 0);
    CHECK(database.search(query, {.remaining = 1}).frame == Match::none);
}

TEST_CASE("a bias and the favour for continuing are weighed against the distance") {
    MatchingDescription description = no_takes();
    description.takes = {{gliding(1, 1)}, {gliding(1, 2), false, {1}, {{0.5F, 0.5F, {}, -100}}}};
    const MatchingDatabase database = must(MatchingDatabase::create(description));
    const MatchingQuery query = database.query(5, going({0, 0, 1}));
    const Match biased = database.search(query);
    CHECK(biased.frame == 91);
    const float lead = database.cost(query, 5) - biased.cost;
    CHECK(database.search(query, {.playing = 5, .continuing = lead + 0.01F}).frame == 5);
    CHECK(database.search(query, {.playing = 5, .continuing = lead - 0.01F}).frame == 91);

    std::vector<float> costs(database.features().size());
    database.feature_costs(query, 91, costs);
    CHECK(std::accumulate(costs.begin(), costs.end(), -100.0F) == within(biased.cost, 1e-4));
    for (std::size_t i = 0; i < costs.size(); ++i) {
        const FeatureKind kind = database.features()[i].kind;
        CHECK((costs[i] > 1e-3F) ==
              (kind == FeatureKind::joint_velocity || kind == FeatureKind::trajectory_position));
    }
}

TEST_CASE("a trajectory is read at the features' own times") {
    const MatchingDatabase database = examples::mannequin_database();
    const auto turned = [](float yaw) { return Vector3f(std::sin(yaw), 0, std::cos(yaw)); };
    Trajectory sparse;
    sparse.points[sparse.size++] = {-1, {9, 0, 9}, turned(2)};
    sparse.points[sparse.size++] = {2.0F / 3, {2, 0, 4}, turned(1)};
    Trajectory full = going({3, 0, 6});
    full.points[0].facing = turned(0.5F);
    full.points[1].facing = full.points[2].facing = turned(1);
    for (std::size_t i = 0; i < 27; ++i) {
        CHECK(database.query(3, sparse).values[i] == within(database.query(3, full).values[i], 1e-5));
        CHECK(database.query(3, {}).values[i] == database.query(3, going(Vector3f::Zero())).values[i]);
    }
}

/// The pose's and the trajectory's parts of the cost, on average over pairs of frames.
std::array<float, 2> mean_costs(const MatchingDatabase& database) {
    std::array<float, 2> sums{};
    std::vector<float> costs(database.features().size());
    std::mt19937 random(1);
    constexpr int pairs = 4000;
    for (int pair = 0; pair < pairs; ++pair) {
        const auto frame = static_cast<std::uint32_t>(random() % database.frames().size());
        database.feature_costs(database.query(frame, database.trajectory(frame)),
                               static_cast<std::uint32_t>(random() % database.frames().size()), costs);
        for (std::size_t i = 0; i < costs.size(); ++i)
            sums[is_of_joint(database.features()[i]) ? 0 : 1] += costs[i] / pairs;
    }
    return sums;
}

MatchingDescription mixed_takes() {
    MatchingDescription description = no_takes();
    description.takes = {{captured("idle", 2)},
                         {captured("walk", 3), true},
                         {captured("crouch_walk", 2)},
                         {captured("run_left", 1)},
                         {mannequin_clip("turn_left"), true}};
    return description;
}

TEST_CASE("costs agree with 3 matched joints and with 20, and the dial shares them out") {
    MatchingDescription description = mixed_takes();
    const float dial = GENERATE(0.2F, 0.7F);
    description.settings.responsiveness = dial;
    if (GENERATE(false, true)) {
        for (const Joint& joint : description.skeleton.joints().last(20))
            description.joints.push_back({joint.name});
    }
    const auto [pose, path] = mean_costs(must(MatchingDatabase::create(description)));
    CHECK(pose == within(2 * (1 - dial), 0.1));
    CHECK(path == within(2 * dial, 0.1));
}

TEST_CASE("costs agree when the data and the wishes are scaled by 100") {
    const MatchingDatabase metres = must(MatchingDatabase::create(mixed_takes()));
    const MatchingDatabase centimetres = must(MatchingDatabase::create(scaled(mixed_takes(), 100)));
    for (std::uint32_t frame = 0; frame < metres.frames().size(); frame += 13) {
        const Vector3f wish(0.3F, 0, 0.005F * static_cast<float>(frame));
        const Match match = metres.search(metres.query(frame, going(wish)));
        const MatchingQuery query = centimetres.query(frame, going(wish * 100));
        CHECK(centimetres.search(query).cost == within(match.cost, 1e-3));
        CHECK(centimetres.cost(query, match.frame) == within(match.cost, 1e-3));
    }
}

TEST_CASE("a database has the same bytes at every vector width, and searching allocates nothing") {
    MatchingDescription description = mixed_takes();
    description.settings.responsiveness = 0.5F;
    at_every_width([&] {
        std::uint64_t hash = 0xCBF29CE484222325;
        for (const std::byte byte : must(bake_database(must(MatchingDatabase::create(description))))) {
            hash = (hash ^ std::to_integer<std::uint64_t>(byte)) * 0x100000001B3;
        }
        // A deliberate change to the builder or to the mannequin changes it.
        CHECK(hash == 0xF40D99D5A41423FB);
    });
    const MatchingDatabase database = examples::mannequin_database();
    const std::size_t before = allocation_count();
    const MatchingQuery query = database.query(9, database.trajectory(500));
    const Match second = database.runner_up(query, {}, database.search(query).frame);
    const std::size_t after = allocation_count();
    CHECK(after == before);
    CHECK(second.frame != Match::none);
}

}  // namespace
}  // namespace lope::test
