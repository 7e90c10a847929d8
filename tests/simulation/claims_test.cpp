// Files with sound checksums, whose counts claim more than they hold or than the limits allow.
#include <lope/io/graph.hpp>
#include <lope/simulation/replay.hpp>

#include "simulation/replay_format.hpp"
#include "support/test.hpp"

namespace lope::test {
namespace {

template <typename Write>
std::vector<std::byte> file_of(std::string_view magic, const Write& write) {
    std::vector<std::byte> content;
    BitWriter out(content);
    write(out);
    out.finish();
    std::vector<std::byte> file;
    write_heading({magic}, file);
    write_chunk(content, file);
    return file;
}

template <typename Write>
std::string snapshot_refusal(const Write& write) {
    return refusal(read_snapshot(file_of("LOPESNAP", write), {}));
}

/// One kind, of moving colliders, as far as its first column.
void begin_kind(BitWriter& out, std::uint32_t columns) {
    out.number(1);
    out.number(static_cast<std::uint32_t>(Group::mover));
    out.bits(0, 32);
    out.number(columns);
}

void begin_column(BitWriter& out, std::string_view name) {
    out.bits(0, 6);
    out.text(name);
    out.bits(static_cast<std::uint32_t>(FieldType::rotation), 5);
}

void begin_rows(BitWriter& out, std::uint32_t count) {
    out.bits(1, 32);
    out.flag(true);
    out.flag(false);
    out.number(count);
}

struct Ledger {
    std::array<float, 8000> entries{};

    static const FieldTable& fields() {
        static constexpr Field list[] = {LOPE_FIELD(Ledger, entries)};
        static constexpr auto table = make_table<Ledger>(list);
        return table;
    }
};

CharacterDescription plain_faller() {
    return {must(parse_graph(R"({"default": "Fall", "states": {"Fall": {"type": "fall"}}})", "fall"))};
}

}  // namespace

TEST_CASE("a count beyond its limit is refused by name") {
    CHECK(snapshot_refusal([](BitWriter& out) { out.number(1025); }) == "names over 1024 definitions");
    CHECK(snapshot_refusal([](BitWriter& out) { begin_kind(out, 65537); }) ==
          "has a definition with over 65536 fields");
    CHECK(snapshot_refusal([](BitWriter& out) {
              begin_kind(out, 1);
              begin_column(out, std::string(4097, 'a'));
          }) == "has a definition with over 4096 bytes in a field's name");
    CHECK(snapshot_refusal([](BitWriter& out) {
              begin_kind(out, 1);
              begin_column(out, "a");
              out.number(1);
              out.number(4000000000U);
          }) == "has a definition with over 65536 names in one list");
    CHECK(snapshot_refusal([](BitWriter& out) {
              out.number(0);
              begin_rows(out, 4000000000U);
          }) == "has over 4194304 rows");
    CHECK(refusal(read_replay_notes(file_of("LOPEPLAY", [](BitWriter& out) { out.number(1025); }))) ==
          "notes: are over 1024");
}

TEST_CASE("rows of a few bits cannot stand for a great many words") {
    // Believed, these 9 KB would be 2^25 words, and so refused only once they had all been made.
    const auto claim = [](BitWriter& out) {
        begin_kind(out, 4096);
        for (int i = 0; i < 4096; ++i) {
            begin_column(out, "");
            out.number(0);
        }
        begin_rows(out, 2100);
        for (std::uint32_t row = 0; row < 2100; ++row) {
            out.number(row == 0 ? 1 : 0);
            out.number(0);
            out.flag(true);
            out.flag(false);
            out.number(0, 3);
        }
    };
    CHECK(snapshot_refusal(claim) == "is damaged");
}

TEST_CASE("a character that is nearly all zeros is stored all the same") {
    CharacterDescription parts = plain_faller();
    parts.game.add("ledger", Ledger::fields());
    const Character character = must(Character::create(parts));
    Simulation simulation = must(Simulation::create());
    for (const CharacterId id : {1U, 2U}) must(simulation.add(id, character, {0, 0, 0}));
    state_at<Ledger>(simulation.game_state(2), 0).entries.back() = 5;
    Snapshot saved;
    simulation.save(saved);
    CHECK(first_difference(must(read_snapshot(must(write_snapshot(saved)), {&character, 1})), saved).empty());
}

TEST_CASE("a replay holds one character's many changes, and only so many shifts") {
    const Character character = must(Character::create(plain_faller()));
    Simulation simulation = must(Simulation::create({.max_changes = 1024}));
    must(simulation.add(0, character, {0, 0, 0}));
    Recorder recorder;
    simulation.set_recorder(&recorder);
    for (int i = 0; i < 1024; ++i) simulation.queue(0, Change::add_velocity({0, 1.0F / 128, 0}));
    simulation.tick(World());
    for (int i = 0; i < 1025; ++i) REQUIRE(simulation.shift_origin({1, 0, 0}));
    simulation.tick(World());

    World world;
    ReplayPlayer player =
        must(ReplayPlayer::create(recorder.take(), {&character, 1}, world, OnMismatch::stop));
    must(player.step());
    CHECK(character.body(player.simulation().state(0)).position.y() == within(8.0 / 60 - 9.81 / 7200, 1e-4));
    CHECK(refusal(player.step()) == "tick 2: shifts the origin over 1024 times");
}

}  // namespace lope::test
