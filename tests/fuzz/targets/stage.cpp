#include "fuzz/targets/stage.hpp"

#include <lope/simulation/simulation.hpp>

#include "simulation/bits.hpp"
#include "simulation/stored.hpp"

#include <algorithm>

namespace lope::fuzz {
namespace {

void pose_all(const Snapshot& snapshot) {
    for (const CharacterId id : snapshot.ids()) {
        const Character& character = *snapshot.character(id);
        std::vector<JointTransform> memory(character.pose_memory());
        character.pose(snapshot.state(id), memory);
        expect(is_finite(character.place_of(snapshot.state(id)).position), "a character is somewhere");
    }
}

}  // namespace

std::span<const Character> story_cast() {
    static const std::vector<Character> cast = story::load_cast("tests/formats/0.1");
    return cast;
}

void use_snapshot(const Snapshot& snapshot) {
    pose_all(snapshot);
    World world = story::make_world();
    Simulation simulation = story::need(Simulation::create({.max_characters = 16, .max_events = 64}));
    simulation.set_saved_world(&world);
    if (!simulation.restore(snapshot)) return;
    for (int i = 0; i < 3; ++i) simulation.tick(world);
    Snapshot later;
    simulation.save(later);
    pose_all(later);
}

Bytes with_sound_chunks(Input file) {
    const Input heading = file.first(std::min(file.size(), heading_size));
    Bytes mended(heading.begin(), heading.end());
    constexpr std::size_t frame = chunk_head_size + checksum_size;
    for (file = file.subspan(heading.size()); file.size() >= frame;) {
        const std::size_t size = std::min<std::size_t>(BitReader(file).bits(32), file.size() - frame);
        write_chunk(file.subspan(chunk_head_size, size), mended);
        file = file.subspan(frame + size);
    }
    return mended;
}

}  // namespace lope::fuzz
