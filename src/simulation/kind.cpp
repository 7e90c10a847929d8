#include "simulation/kind.hpp"

#include "core/field_values.hpp"
#include "core/hash.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

namespace lope {
namespace {

static_assert(std::endian::native == std::endian::little, "the halves of a uint64 are taken low first");

template <typename T>
T load_as(const std::byte* from) {
    T value{};
    std::memcpy(&value, from, sizeof(T));
    return value;
}

template <typename T>
bool store_as(std::uint32_t word, std::byte* to) {
    const auto value = static_cast<T>(word);
    std::memcpy(to, &value, sizeof(T));
    return static_cast<std::uint32_t>(value) == word;
}

std::uint32_t read_lane(const Lane& lane, const std::byte* from) {
    if (lane.scale > 0) {
        const double steps = std::floor(static_cast<double>(load_as<float>(from)) * lane.scale + 0.5);
        constexpr double most = 2147483647;
        return static_cast<std::uint32_t>(
            static_cast<std::int32_t>(steps > -most ? std::min(steps, most) : -most));
    }
    switch (lane.type) {
        case FieldType::uint32:
            return load_as<std::uint32_t>(from);
        case FieldType::int8:
            return static_cast<std::uint32_t>(load_as<std::int8_t>(from));
        case FieldType::int16:
            return static_cast<std::uint32_t>(load_as<std::int16_t>(from));
        case FieldType::uint16:
            return load_as<std::uint16_t>(from);
        default:
            return load_as<std::uint8_t>(from);
    }
}

bool write_lane(const Lane& lane, std::uint32_t word, std::byte* to) {
    if (lane.scale > 0) {
        const float value = static_cast<float>(static_cast<std::int32_t>(word)) / lane.scale;
        return store_as<std::uint32_t>(std::bit_cast<std::uint32_t>(std::clamp(value, lane.least, lane.most)),
                                       to);
    }
    switch (lane.type) {
        case FieldType::uint32:
            return store_as<std::uint32_t>(word, to);
        case FieldType::int8:
            return store_as<std::int8_t>(word, to);
        case FieldType::int16:
            return store_as<std::int16_t>(word, to);
        case FieldType::uint16:
            return store_as<std::uint16_t>(word, to);
        case FieldType::boolean:
            return word <= 1 && store_as<std::uint8_t>(word, to);
        default:
            return store_as<std::uint8_t>(word, to);
    }
}

Lane lane_for(FieldType type) {
    if (type == FieldType::boolean) return {.type = type, .coding = Coding::flag};
    if (type == FieldType::choice) return {.type = FieldType::uint8, .coding = Coding::golomb};
    if (type <= FieldType::uint8) return {.type = type, .coding = Coding::golomb};
    if (type <= FieldType::uint16) return {.type = type, .coding = Coding::golomb, .width = 4};
    return {};
}

void add_columns(Kind& kind, const FieldTable& table, std::uint32_t base, const std::string& path,
                 const FieldTable& section) {
    for (const Field& field : table.fields) {
        for (std::uint32_t i = 0; i < field.count; ++i) {
            const std::uint32_t offset = base + field.offset + i * field.size;
            if (field.record) {
                add_columns(kind, field.record(), offset, field_path(path, field, i), section);
            } else {
                Column column{field_path(path, field, i), field.type, 0, &field, &section};
                if (const auto choices = field.info.choices; field.type == FieldType::choice)
                    column.naming.names = std::make_shared<const Names>(choices.begin(), choices.end());
                kind.add(std::move(column), offset);
            }
        }
    }
}

Result<std::uint32_t> local_word(const Renumbering& change, const Column& column, std::uint32_t stored) {
    const std::string* lost = nullptr;
    const std::uint32_t word = change.changed(stored, [&](std::uint32_t number) {
        if (number >= change.to_local.size()) return number;
        if (change.to_local[number] == Renumbering::gone) lost = &(*column.naming.names)[number];
        return change.to_local[number];
    });
    if (lost == nullptr) return word;
    return Error{"", "",
                 fmt::format(R"({} {} "{}", which is no longer there)", column.name,
                             change.naming.is_set ? "has" : "is", *lost)};
}

template <typename Test>
std::uint32_t index_where(const std::vector<Kind>& list, const Test& test) {
    const auto found = std::ranges::find_if(list, test);
    return found == list.end() ? Kinds::none : static_cast<std::uint32_t>(found - list.begin());
}

}  // namespace

std::uint32_t lane_count(FieldType type) {
    return type == FieldType::uint64 ? 2 : std::max(float_count(type), 1U);
}

void Kind::add(Column column, std::uint32_t offset) {
    column.is_ticked = !column.name.starts_with("game.") && !column.name.starts_with("ragdoll.");
    column.first_lane = static_cast<std::uint32_t>(lanes.size());
    for (std::uint32_t i = 0; i < lane_count(column.type); ++i) {
        lanes.push_back(lane_for(column.type));
        if (offset != Lane::absent) lanes.back().offset = offset + 4 * i;
    }
    columns.push_back(std::move(column));
}

std::span<Lane> Kind::lanes_of(const Column& column) {
    return std::span(lanes).subspan(column.first_lane, lane_count(column.type));
}

void Kind::make_name() {
    std::uint64_t hash = mix(character ? character->identity() : 0, static_cast<std::uint64_t>(group));
    for (const Column& column : columns) {
        hash = mix(mix(hash, Key(column.name).hash), static_cast<std::uint64_t>(column.type));
    }
    for (const Lane& lane : lanes) hash = mix(hash, std::bit_cast<std::uint32_t>(lane.scale));
    name = static_cast<std::uint32_t>(hash >> 32U);
}

void Kind::pack(const void* object, std::uint32_t* words) const {
    const auto* bytes = static_cast<const std::byte*>(object);
    for (std::size_t i = 0; i < lanes.size(); ++i) {
        const Lane& lane = lanes[i];
        if (lane.offset == Lane::absent) continue;
        words[i] = lane.is_unused(words) ? 0 : read_lane(lane, bytes + lane.offset);
        if (lane.coding == Coding::plain) words[i] &= (1U << lane.width) - 1;
    }
    for (const Renumbering& each : renumberings) {
        if (!each.naming.is_used(object)) continue;
        const std::uint32_t lane = columns[each.column].first_lane;
        words[lane] = each.changed(words[lane], [&](std::uint32_t number) {
            return number < each.to_stored.size() ? each.to_stored[number] : number;
        });
    }
}

Status Kind::unpack(const std::uint32_t* words, void* object) const {
    auto* bytes = static_cast<std::byte*>(object);
    for (std::uint32_t i = 0; i < lanes.size(); ++i) {
        const Lane& lane = lanes[i];
        if (lane.offset == Lane::absent || write_lane(lane, words[i], bytes + lane.offset)) continue;
        const Column& column = *std::prev(std::ranges::upper_bound(columns, i, {}, &Column::first_lane));
        return Error{"", "", fmt::format("{} does not fit its field", column.name)};
    }
    for (const Renumbering& each : renumberings) {
        if (!each.naming.is_used(object)) continue;
        const Column& column = columns[each.column];
        const Result<std::uint32_t> word = local_word(each, column, words[column.first_lane]);
        if (!word) return word.errors();
        const Lane& lane = lanes[column.first_lane];
        write_lane(lane, *word, bytes + lane.offset);
    }
    return success;
}

Kind exact_kind(const Character& character) {
    Kind kind{.character = character};
    for (const StateLayout::Section& section : character.layout().sections()) {
        for (std::uint32_t i = 0; i < section.count; ++i) {
            const std::string path =
                section.count > 1 ? fmt::format("{}[{}]", section.name, i) : section.name;
            add_columns(kind, *section.table, section.offset + i * section.table->size, path, *section.table);
        }
    }
    kind.make_name();
    return kind;
}

Kind stored_kind(const Character& character) {
    Kind kind = exact_kind(character);
    name_numbers(kind);
    kind.name = static_cast<std::uint32_t>(mix(kind.name, Key(character.description().name).hash) >> 32U);
    return kind;
}

Kind exact_kind(Group group, const FieldTable& table) {
    Kind kind{.group = group};
    add_columns(kind, table, 0, "", table);
    kind.make_name();
    return kind;
}

std::uint32_t Kinds::add(Kind kind) {
    list_.push_back(std::move(kind));
    return size() - 1;
}

std::uint32_t Kinds::named(std::uint32_t name) const {
    return index_where(list_, [&](const Kind& kind) { return kind.name == name; });
}

std::uint32_t Kinds::of(const Character& character) const {
    for (const auto& [copy, index] : aliases_) {
        if (copy == character) return index;
    }
    return index_where(list_, [&](const Kind& kind) { return kind.character == character; });
}

std::uint32_t Kinds::of(Group group) const {
    return index_where(list_, [&](const Kind& kind) { return kind.group == group; });
}

}  // namespace lope
