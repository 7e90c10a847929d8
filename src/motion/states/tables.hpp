#pragma once

#include <lope/core/fields.hpp>

#include <array>

// A setting from zero up. The limits keep what states compute from them within what the controller takes.
#define LOPE_AMOUNT(Struct, member, units, text) \
    LOPE_FIELD(Struct, member, .unit = (units), .min = 0, .max = 1000, .help = (text))
// One that is divided by.
#define LOPE_DIVISOR(Struct, member, units, text) \
    LOPE_FIELD(Struct, member, .unit = (units), .min = 0.01F, .max = 1000, .help = (text))
#define LOPE_SHARE(Struct, member, text) LOPE_FIELD(Struct, member, .min = 0, .max = 1, .help = (text))

// The table of a struct whose last member's settings stand beside its own in files.
#define LOPE_FLAT_TABLE(Struct, own, last) \
    ::lope::flat_table<Struct>(own, decltype(Struct::last)::fields(), offsetof(Struct, last))

namespace lope {

/// Fills the start of `room` with both lists, and returns that part.
std::span<const Field> join_fields(std::span<Field> room, std::span<const Field> own, const FieldTable& last,
                                   std::size_t offset);

template <typename T>
const FieldTable& flat_table(std::span<const Field> own, const FieldTable& last, std::size_t offset) {
    static std::array<Field, 20> room;
    static const FieldTable table = make_table<T>(join_fields(room, own, last, offset));
    return table;
}

}  // namespace lope
