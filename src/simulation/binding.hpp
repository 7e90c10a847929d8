#pragma once

#include "simulation/bits.hpp"
#include "simulation/kind.hpp"

#include <set>

// Lays the kinds that a file declares over this release's.
namespace lope {

/// Declares those from `first` on.
void write_kinds(BitWriter& out, const Kinds& kinds, std::uint32_t first);

/// Reads one file's declarations, which may come in several batches.
class KindBinder {
public:
    static constexpr std::uint32_t most_kinds = 1024;

    /// `known` has the kinds of the groups that the file may hold besides characters. With `takes_any`, the
    /// nearest of `characters` stands in for one that is not among them, whatever its name.
    KindBinder(Kinds known, std::span<const Character> characters, bool takes_any = false);

    /// Appends kinds whose lanes are the file's, at this release's offsets. Its warnings name the definitions
    /// that have changed, and the fields that only one side has.
    Status read(BitReader& in, Kinds& kinds);

private:
    Kinds known_;
    bool takes_any_;
    /// Of the definitions that the file has named so far.
    std::set<std::uint64_t> identities_;
};

}  // namespace lope
