#include <lope/io/animation.hpp>
#include <lope/io/matching.hpp>
#include <lope/matching/baked.hpp>
#include <lope/pose/baked.hpp>
#include <lope/simulation/packets.hpp>

#include "formats/fixtures.hpp"

#include <fstream>

namespace lope::test {

// For a release that changes a format: run `lope-test-formats [make]` in its new folder.
TEST_CASE("Write this release's binary files in the current folder", "[.][make]") {
    const auto write = [](const std::string& name, std::span<const std::byte> bytes) {
        REQUIRE_FALSE(std::filesystem::exists(name));
        std::ofstream(name, std::ios::binary)
            .write(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes));
    };
    write("legs.lope", must(bake_model(must(load_model(fixture("walker.json"))))));
    write("legs.database.lope", must(bake_database(must(load_database(fixture("legs.matching.json"))))));
    const std::string fields = list_fields();
    write("fields.tsv", std::as_bytes(std::span(fields)));

    const story::Telling telling = story::tell(fixture_cast(), 72);
    write("story.replay", telling.replay);
    write("story.snapshot", must(write_snapshot(telling.snapshots.back())));
    for (const PacketForm form : {PacketForm::exact, PacketForm::light}) {
        const std::string name = form == PacketForm::exact ? "exact" : "light";
        PacketWriter writer = must(PacketWriter::create(fixture_cast(), {form}));
        must(writer.add(telling.snapshots[65]));
        write(name + ".whole.packet", writer.write(0));
        writer.acknowledge(0, 66);
        must(writer.add(telling.snapshots.back()));
        write(name + ".delta.packet", writer.write(0));
    }
}

}  // namespace lope::test
