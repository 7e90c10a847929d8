#pragma once

#include "fuzz/fuzz.hpp"
#include "simulation/image.hpp"

#include <map>

// Nearly any change to a stream of bits shifts all that follows, and is refused as damage. So the targets of
// packets and replays also take a list of edits to rows, and put the result through the real writer.
namespace lope::fuzz {

/// Any eight bytes are one.
struct Edit {
    enum class Action : std::uint8_t {
        set,     ///< Sets a word of a row, which is first made if it is not there.
        remove,  ///< Removes a row.
        send,    ///< Ends an image. The next is `value` + 1 ticks on. With a `row`, this has no baseline.
        rename,  ///< In a file: changes the name of a column, or the names of its numbers.
        count
    };

    Action action = Action::set;
    /// The kind's index times 16, plus the id.
    std::uint8_t row = 0;
    std::uint16_t lane = 0;
    std::uint32_t value = 0;
};

/// The first byte of an input that is a list of edits. No packet or replay starts so.
inline constexpr std::byte edits_mark{0xFF};

bool holds_edits(Input input);
/// The first 256, with a last `send`.
std::vector<Edit> read_edits(Input input);
Bytes write_edits(std::span<const Edit> edits);

/// An edit that sets the first word of a column.
Edit set_column(const Kinds& kinds, std::uint32_t kind, std::uint32_t id, std::string_view column,
                std::uint32_t value);

/// Rows that can be edited.
class Draft {
public:
    /// A new row is a copy of the first of its kind in `start`, or else zeros. Both must outlive it.
    Draft(const Kinds& kinds, const Image& start);

    /// Does a `set` or a `remove`.
    void apply(const Edit& edit);
    /// With only words that the lanes' codings can carry.
    Image image(Tick tick) const;

private:
    struct Entry {
        std::uint32_t kind = 0;
        std::vector<std::uint32_t> words;
    };

    Entry entry_of(const Row& row) const;

    const Kinds& kinds_;
    const Image& start_;
    /// By their keys.
    std::map<std::uint64_t, Entry> rows_;
};

}  // namespace lope::fuzz
