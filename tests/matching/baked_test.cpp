#include <lope/matching/baked.hpp>
#include <lope/matching/coverage.hpp>
#include <lope/pose/baked.hpp>

#include "mannequin/database.hpp"
#include "mannequin/mannequin.hpp"
#include "matching/takes.hpp"
#include "pose/baked_file.hpp"
#include "support/test.hpp"

#include <bit>
#include <cmath>

namespace lope::test {
namespace {

/// The file with the database's section changed, and its checksum made right again.
std::vector<std::byte> resealed(const std::vector<std::byte>& file,
                                const std::function<void(std::vector<std::byte>&)>& change) {
    const BakedSection section = must(baked_sections(file)).back();
    std::vector<std::byte> contents(&file[section.begin], &file[section.end]);
    change(contents);
    BakedWriter out(std::vector(file.data(), &file[section.begin - 8]));
    out.begin_section(section.tag);
    for (const std::byte byte : contents) out.put(std::to_integer<std::uint8_t>(byte));
    out.end_section();
    return must(std::move(out).finish());
}

TEST_CASE("a baked database loads as it was, with or without its keys, and is also a model") {
    const MatchingDatabase built = examples::mannequin_database();
    const std::vector<std::byte> bytes = must(bake_database(built));
    const MatchingDatabase loaded = must(read_baked_database(bytes));
    const bool same_bytes = must(bake_database(loaded)) == bytes;
    CHECK(same_bytes);
    CHECK(must(read_baked_model(bytes)).clips.size() == built.clips().size());
    CHECK(std::isinf(loaded.frames()[0].remaining));

    const MatchingDatabase server = must(read_baked_database(must(bake_database(built.without_keys()))));
    CHECK(server.clips()[0].clip.joint_count() == 0);
    for (std::uint32_t frame = 0; frame < built.frames().size(); frame += 101) {
        const Trajectory wish = going({1, 0, 2});
        const Match match = built.search(built.query(frame, wish), {.forbidden_tags = built.tag("run")});
        for (const MatchingDatabase& other : {loaded, server}) {
            const Match again = other.search(other.query(frame, wish), {.forbidden_tags = other.tag("run")});
            CHECK(again.frame == match.frame);
            CHECK(again.cost == match.cost);
            CHECK(other.frames()[frame].time == built.frames()[frame].time);
        }
    }
}

TEST_CASE("a damaged database is refused by its byte, or is safe to use") {
    MatchingDescription description = no_takes();
    description.takes.push_back({gliding(0.03F, 1), false, {1}, {{.tags = {"a"}}}});
    description.joints = {{"Hips"}};
    description.trajectory = {{1}};
    const std::vector<std::byte> file = must(bake_database(must(MatchingDatabase::create(description))));
    const BakedSection section = must(baked_sections(file)).back();
    int refused = 0;
    for (std::size_t at = 0; at < section.end - section.begin; ++at) {
        CHECK_FALSE(read_baked_database(resealed(file, [&](auto& bytes) { bytes.resize(at); })));
        for (const std::byte value : {std::byte{0}, std::byte{0x7F}, std::byte{0xFF}}) {
            const auto loaded =
                read_baked_database(resealed(file, [&](auto& bytes) { bytes[at] = value; }), "a.lope");
            if (loaded) {
                CHECK(loaded->search(loaded->query(0, loaded->trajectory(1))).frame + 1 <=
                      loaded->frames().size());
            } else {
                CHECK(refusal(loaded).starts_with("a.lope: byte "));
                ++refused;
            }
        }
    }
    CHECK(refused > 100);
    CHECK(contains(refusal(read_baked_database(must(bake_model(examples::make_mannequin())))),
                   "ends without a matching database"));
}

TEST_CASE("a baked frame that could not be played is refused") {
    MatchingDescription description = no_takes();
    description.takes.push_back({gliding(0.01F, 1), false, {1}, {{.tags = {"a"}}}});
    const std::vector<std::byte> file = must(bake_database(must(MatchingDatabase::create(description))));
    // Its only frame ends the section: the time remaining, the tags, the bias and 27 values.
    const auto with_word = [&](std::size_t word, std::uint32_t bits) {
        return refusal(read_baked_database(resealed(file, [&](std::vector<std::byte>& bytes) {
            for (std::size_t i = 0; i < 4; ++i)
                bytes[bytes.size() - 4 * (30 - word) + i] = static_cast<std::byte>(bits >> (8 * i));
        })));
    };
    CHECK(contains(with_word(0, std::bit_cast<std::uint32_t>(1.0F)), "more time remaining than its clip"));
    CHECK(contains(with_word(0, std::bit_cast<std::uint32_t>(-1.0F)), "every frame is excluded"));
    CHECK(contains(with_word(1, 2), "a tag that has no name"));
}

TEST_CASE("coverage names the speeds and the turn rates that the takes lack") {
    MatchingDescription description = no_takes();
    description.takes = {{gliding(2, 1)},
                         {gliding(3, 1, 90 * degree), false, {1}, {{.tags = {"turn"}}}},
                         {gliding(0.5F, 2.5F)},
                         {gliding(2, 5), false, {1}, {{.exclude = true}}},
                         {mannequin_clip("walk_left")}};
    const MatchingDatabase database = must(MatchingDatabase::create(description));
    const MatchingCoverage coverage = measure_coverage(database);
    REQUIRE(coverage.speeds.size() == 6);
    CHECK(coverage.speeds[2].seconds[4] == within(2, 0.02));
    CHECK(coverage.speeds[2].seconds[6] == within(3, 0.1));
    CHECK(coverage.speeds[2].longest == within(3, 0.02));
    CHECK(coverage.speeds[5].longest == within(0.5, 0.02));
    CHECK(coverage.leftwards == within(1.4, 0.01));
    CHECK(coverage.rightwards == 0);
    const std::string report = to_string(coverage);
    CHECK(contains(report, "speeds over 2.5 m/s"));
    CHECK(contains(report, "holds for a second: 0 to 0.5, 1.5 to 2.5 m/s; so there is no idle"));
    CHECK(contains(report, "turn rates at 1 m/s: -180 to -45, 45, 135 to 180 degrees/s"));
    CHECK(measure_coverage(database, 0.5F, database.tag("turn")).speeds.back().seconds[4] == 0);
    CHECK(std::isinf(measure_coverage(examples::mannequin_database()).speeds[0].longest));
    CHECK(measure_coverage(database, 0).speeds.empty());
}

}  // namespace
}  // namespace lope::test
