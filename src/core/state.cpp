#include <lope/core/state.hpp>

#include "core/field_values.hpp"
#include "core/hash.hpp"

#include <fmt/format.h>

#include <bit>
#include <cassert>
#include <cstring>

namespace lope {
namespace {

std::uint32_t round_up(std::uint32_t value, std::uint32_t multiple) {
    return (value + multiple - 1) / multiple * multiple;
}

std::size_t offset_of(const StateLayout::Section& section, std::uint32_t index) {
    return section.offset + std::size_t{index} * section.table->size;
}

}  // namespace

std::uint64_t hash_fields(const FieldTable& table, const void* object, std::uint64_t seed) {
    for (const Field& field : table.fields) {
        assert(field.type < FieldType::text);
        for (std::uint32_t i = 0; i < field.count; ++i) {
            const void* value = element(field, object, i);
            if (field.record) {
                seed = hash_fields(field.record(), value, seed);
            } else if (const std::uint32_t floats = float_count(field.type); floats > 0) {
                for (const float part : std::span(static_cast<const float*>(value), floats)) {
                    seed = mix(seed, std::bit_cast<std::uint32_t>(part));
                }
            } else {
                seed = mix(seed, static_cast<std::uint64_t>(read_integer(field, value)));
            }
        }
    }
    return seed;
}

std::uint32_t StateLayout::add(std::string name, const FieldTable& table, std::uint32_t count) {
    assert(table.alignment <= state_alignment);
    const std::uint32_t offset = round_up(end_, table.alignment);
    sections_.push_back({std::move(name), &table, offset, count});
    end_ = offset + table.size * count;
    return offset;
}

std::uint32_t StateLayout::add(std::string_view name, const StateLayout& inner) {
    const std::uint32_t start = round_up(end_, state_alignment);
    for (const Section& section : inner.sections_) {
        sections_.push_back(
            {section.name.empty() ? std::string(name) : fmt::format("{}.{}", name, section.name),
             section.table, start + section.offset, section.count});
    }
    end_ = start + static_cast<std::uint32_t>(inner.size());
    return start;
}

std::size_t StateLayout::size() const {
    return round_up(end_, state_alignment);
}

void StateLayout::construct(State state) const {
    assert(state.size() >= size());
    if (size() > 0) std::memset(state.data(), 0, size());
    for (const Section& section : sections_) {
        for (std::uint32_t i = 0; i < section.count; ++i) {
            section.table->construct(&state[offset_of(section, i)], nullptr);
        }
    }
}

std::uint64_t StateLayout::hash(ConstState state) const {
    std::uint64_t result = 0;
    for (const Section& section : sections_) {
        for (std::uint32_t i = 0; i < section.count; ++i) {
            result = hash_fields(*section.table, &state[offset_of(section, i)], result);
        }
    }
    return result;
}

std::string StateLayout::first_difference(ConstState a, ConstState b) const {
    std::string found;
    const auto compare = [&](const Field& field, const void* value, const std::string& place) {
        const std::byte* twin = b.data() + (static_cast<const std::byte*>(value) - a.data());
        if (found.empty() && std::memcmp(value, twin, field.size) != 0) found = place;
    };
    for (const Section& section : sections_) {
        for (std::uint32_t i = 0; i < section.count && found.empty(); ++i) {
            const void* object = &a[offset_of(section, i)];
            const std::string name =
                section.count > 1 ? fmt::format("{}[{}]", section.name, i) : section.name;
            for_each_value(*section.table, object, name, compare);
        }
    }
    return found;
}

StateBlock::StateBlock(const StateLayout& layout) : chunks_(layout.size() / state_alignment) {
    layout.construct(*this);
}

}  // namespace lope
