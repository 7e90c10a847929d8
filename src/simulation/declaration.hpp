#pragma once

#include "simulation/bits.hpp"
#include "simulation/kind.hpp"

// A file declares each kind before the first row that uses it: whose it is, and the name and the type of each
// column. So it can be read by a release whose structs are not the same.
namespace lope {

struct Declaration {
    static constexpr std::uint32_t most_columns = 65536;
    /// In one list of names.
    static constexpr std::uint32_t most_names = 65536;
    static constexpr std::uint32_t longest_name = 4096;

    Group group = Group::character;
    /// What rows call it.
    std::uint32_t kind_name = 0;
    /// The definition's, for a character.
    std::uint64_t identity = 0;
    std::string name;
    std::vector<Column> columns;
};

void write_declaration(BitWriter& out, const Kind& kind);
Result<Declaration> read_declaration(BitReader& in);

}  // namespace lope
