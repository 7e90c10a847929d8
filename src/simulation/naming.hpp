#pragma once

#include <bit>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

// Some fields are places in a list: an enum's value, a graph's state. Files hold the list's names too, so
// that it may grow, or change its order.
namespace lope {

struct Kind;

using Names = std::vector<std::string>;

/// What the numbers of one column stand for.
struct Naming {
    static constexpr std::uint32_t in_no_list = ~0U;

    /// Null for a plain number. A number past its end stands for itself, as "none" does.
    std::shared_ptr<const Names> names;
    /// For a list's slot: the offset of the byte that holds the list's size. Past that it names nothing.
    std::uint32_t size_offset = in_no_list;
    std::uint32_t slot = 0;
    /// What stands in for a name that has gone, if anything can.
    std::optional<std::uint32_t> if_gone;
    /// Whether the word has a bit for each name, and is not the number of one.
    bool is_set = false;

    bool is_used(const void* object) const;
};

/// Takes one column's numbers from a file's list to this release's, and back.
struct Renumbering {
    static constexpr std::uint32_t gone = ~0U;

    /// The column, in the file's kind.
    std::uint32_t column = 0;
    /// This release's.
    Naming naming;
    /// Names that the file lacks are numbered after its own.
    std::vector<std::uint32_t> to_local;
    std::vector<std::uint32_t> to_stored;

    /// Calls `change` for each number that a word holds, and gives the word of the results.
    template <typename Change>
    std::uint32_t changed(std::uint32_t word, const Change& change) const {
        if (!naming.is_set) return change(word);
        std::uint32_t result = 0;
        for (; word != 0; word &= word - 1) {
            const std::uint32_t bit = change(static_cast<std::uint32_t>(std::countr_zero(word)));
            if (bit < 32) result |= 1U << bit;
        }
        return result;
    }
};

/// Nothing if every number means what it did.
std::optional<Renumbering> renumber(const Names& stored, const Naming& local);

/// Names the states, override sets, transitions and ragdoll modules in the exact kind of a character.
void name_numbers(Kind& kind);

}  // namespace lope
