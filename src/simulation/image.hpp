#pragma once

#include "simulation/bits.hpp"
#include "simulation/kind.hpp"

#include <vector>

namespace lope {

/// One character, collider, command or the like.
struct Row {
    Group group = Group::character;
    std::uint32_t id = 0;
    std::uint32_t kind = 0;
    /// Its place in its image.
    std::uint32_t index = 0;
    /// Where its words begin.
    std::uint32_t at = 0;
    /// Of its key, its kind's name and its words, once `Image::hash_rows` has run.
    std::uint64_t hash = 0;

    std::uint64_t key() const { return std::uint64_t{static_cast<std::uint8_t>(group)} << 32U | id; }
};

/// Some of an image's rows, by rising key.
struct ImagePart {
    std::span<const Row> rows;
    const std::uint32_t* words = nullptr;
    Tick tick = 0;
};

/// A snapshot as portable words.
struct Image {
    /// What a reader takes, whatever the bytes claim.
    static constexpr std::size_t most_words = std::size_t{1} << 25U;
    static constexpr std::size_t most_rows = std::size_t{1} << 22U;
    static constexpr std::size_t most_characters = 65536;

    Tick tick = 0;
    /// By rising key.
    std::vector<Row> rows;
    std::vector<std::uint32_t> words;

    void clear(Tick new_tick);
    /// Appends a row of zeros, or of an object's values.
    void add(const Kinds& kinds, std::uint32_t kind, std::uint32_t id, const void* object = nullptr);
    void hash_rows(const Kinds& kinds);
    std::span<const Row> group(Group wanted) const;
    ImagePart all() const { return {rows, words.data(), tick}; }
};

/// One image's rows as they were written against one baseline, since many peers want the same.
struct RowCache {
    struct Entry {
        std::size_t at = 0;
        /// Zero until it is written.
        std::size_t bits = 0;
    };

    /// Two for each row: against its twin in the baseline, and against nothing.
    std::vector<Entry> entries;
    std::vector<std::byte> bytes;

    void reset(const Image& image);
};

/// Writes how `now` differs from `baseline`, which may be empty.
void write_delta(BitWriter& out, const Kinds& kinds, ImagePart baseline, ImagePart now,
                 RowCache* cache = nullptr);
/// Fills an image that is empty. Refuses more characters than `most_characters`.
Status read_delta(BitReader& in, const Kinds& kinds, ImagePart baseline, std::size_t most_characters,
                  Image& now);

}  // namespace lope
