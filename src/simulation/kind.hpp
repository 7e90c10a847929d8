#pragma once

#include <lope/character/character.hpp>

#include "simulation/naming.hpp"

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

// All that is sent or stored is rows of 32-bit words. A kind, made from field tables, says what they mean.
namespace lope {

/// What a row stands for. Files hold these numbers.
enum class Group : std::uint8_t { character, mover, queued, command, answer, settings, shift, count };

/// How a lane's change is written.
enum class Coding : std::uint8_t {
    flag,    ///< It has flipped, which takes no bits to say.
    golomb,  ///< The difference, in a code whose shortest numbers have `width` bits.
    plain,   ///< The word, which has only `width` bits.
    wide,    ///< The difference, after its length.
};

/// One word of a row: an integer, a float, or half of a uint64.
struct Lane {
    /// The offset of a stored field that this release does not have.
    static constexpr std::uint32_t absent = ~0U;

    static constexpr std::uint32_t nothing = ~0U;
    static constexpr std::uint32_t the_clock = ~0U - 1;

    std::uint32_t offset = absent;
    /// Of the integer there. A float counts as a uint32.
    FieldType type = FieldType::uint32;
    Coding coding = Coding::wide;
    std::uint8_t width = 0;
    /// What it is expected to be: an earlier lane, if it was equal to that before, or a count of ticks that
    /// stops at 255.
    std::uint32_t follows = nothing;
    /// For a list's slot: the earlier lane that holds the list's size. Past that, it is zero and is not
    /// written.
    std::uint32_t size_lane = nothing;
    std::uint32_t slot = 0;
    /// If above zero, the word is a float times this, rounded, and the float is kept within the range.
    float scale = 0;
    float least = 0;
    float most = 0;

    bool is_unused(const std::uint32_t* words) const {
        return size_lane != nothing && slot >= words[size_lane];
    }
};

/// One field, or one element of an array.
struct Column {
    /// Such as "controller.ground.normal".
    std::string name;
    FieldType type = FieldType::real;
    std::uint32_t first_lane = 0;
    /// Null in a kind that was read from a file.
    const Field* field = nullptr;
    const FieldTable* section = nullptr;
    /// Whether a tick writes it, so that a replay checks it. The host writes the others.
    bool is_ticked = true;
    Naming naming;
};

struct Kind {
    Group group = Group::character;
    /// What rows call it: a hash of the definition's identity and of the columns.
    std::uint32_t name = 0;
    std::optional<Character> character;
    std::vector<Column> columns;
    std::vector<Lane> lanes;
    /// Only in a kind that was read from a file.
    std::vector<Renumbering> renumberings;
    /// Whether its lanes leave out some of a character that is to be ticked.
    bool is_partial = false;
    /// Works out fields that it leaves out, in a block that has not been checked yet.
    void (*complete)(const Character& character, State block) = nullptr;

    /// Appends a column and its lanes.
    void add(Column column, std::uint32_t offset);
    std::span<Lane> lanes_of(const Column& column);
    void make_name();

    /// Leaves the words of absent lanes as they are.
    void pack(const void* object, std::uint32_t* words) const;
    /// Fails if a word does not fit its lane, or names what is not there.
    Status unpack(const std::uint32_t* words, void* object) const;
};

/// How many lanes a column of this type has.
std::uint32_t lane_count(FieldType type);

Kind exact_kind(const Character& character);
/// The same for a file. It names its states, and differs from that of an equal definition with another name.
Kind stored_kind(const Character& character);
Kind exact_kind(Group group, const FieldTable& table);
/// What a remote character is drawn from. docs/networking.md lists its fields and their steps.
Kind light_kind(const Character& character);

/// The kinds that one stream of images uses.
class Kinds {
public:
    static constexpr std::uint32_t none = ~0U;

    /// Returns its index.
    std::uint32_t add(Kind kind);
    std::uint32_t size() const { return static_cast<std::uint32_t>(list_.size()); }
    const Kind& operator[](std::uint32_t index) const { return list_[index]; }

    std::uint32_t named(std::uint32_t name) const;
    std::uint32_t of(const Character& character) const;
    std::uint32_t of(Group group) const;
    /// Makes `of` give an index for another copy of a definition that is here already.
    void alias(const Character& character, std::uint32_t index) { aliases_.emplace_back(character, index); }

private:
    std::vector<Kind> list_;
    std::vector<std::pair<Character, std::uint32_t>> aliases_;
};

}  // namespace lope
