#include "simulation/declaration.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace lope {
namespace {

// Files hold these numbers, so a new type goes after them.
static_assert(static_cast<int>(FieldType::real) == 8 && static_cast<int>(FieldType::choice) == 13);
constexpr std::uint32_t type_bits = 5;
/// The start of a column's name may repeat the last one's. This bounds what a few bytes can stand for.
constexpr std::uint32_t prefix_bits = 6;

Error over_limit(std::uint32_t most, std::string_view what) {
    return {"", "", fmt::format("has a definition with over {} {}", most, what)};
}

/// Each list is written where it is first used, and by its number from then on.
class NameLists {
public:
    void write(BitWriter& out, const Names* names) {
        if (names == nullptr) return out.number(0);
        const auto next = static_cast<std::uint32_t>(numbers_.size() + 1);
        const auto [entry, is_new] = numbers_.try_emplace(*names, next);
        out.number(entry->second);
        if (!is_new) return;
        out.number(static_cast<std::uint32_t>(names->size()));
        for (const std::string& name : *names) out.text(name);
    }

    Result<std::shared_ptr<const Names>> read(BitReader& in) {
        const std::uint32_t number = in.number();
        if (number < lists_.size()) return lists_[number];
        if (number > lists_.size()) in.fail();
        const std::uint32_t count = in.number();
        if (count > Declaration::most_names) return over_limit(Declaration::most_names, "names in one list");
        auto names = std::make_shared<Names>();
        while (names->size() < count && !in.failed()) names->push_back(in.text());
        return lists_.emplace_back(std::move(names));
    }

private:
    std::map<Names, std::uint32_t> numbers_;
    std::vector<std::shared_ptr<const Names>> lists_ = {nullptr};
};

}  // namespace

void write_declaration(BitWriter& out, const Kind& kind) {
    out.number(static_cast<std::uint32_t>(kind.group));
    out.bits(kind.name, 32);
    if (kind.character) {
        out.bits(static_cast<std::uint32_t>(kind.character->identity()), 32);
        out.bits(static_cast<std::uint32_t>(kind.character->identity() >> 32U), 32);
        out.text(kind.character->description().name);
    }
    out.number(static_cast<std::uint32_t>(kind.columns.size()));
    NameLists lists;
    std::string_view last;
    for (const Column& column : kind.columns) {
        const std::string_view name = column.name;
        const auto alike = static_cast<std::uint32_t>(std::ranges::mismatch(name, last).in1 - name.begin());
        const std::uint32_t shared = std::min(alike, (1U << prefix_bits) - 1);
        out.bits(shared, prefix_bits);
        out.text(name.substr(shared));
        out.bits(static_cast<std::uint32_t>(column.type), type_bits);
        lists.write(out, column.naming.names.get());
        last = name;
    }
}

Result<Declaration> read_declaration(BitReader& in) {
    const std::uint32_t group = in.number();
    if (group >= static_cast<std::uint32_t>(Group::count)) return damaged();
    Declaration declared{static_cast<Group>(group), in.bits(32)};
    if (declared.group == Group::character) {
        declared.identity = in.bits(32);
        declared.identity |= std::uint64_t{in.bits(32)} << 32U;
        declared.name = in.text();
    }
    const std::uint32_t count = in.number();
    if (count > Declaration::most_columns) return over_limit(Declaration::most_columns, "fields");
    NameLists lists;
    std::string name;
    while (declared.columns.size() < count && !in.failed()) {
        name.resize(std::min<std::size_t>(name.size(), in.bits(prefix_bits)));
        name += in.text();
        if (name.size() > Declaration::longest_name)
            return over_limit(Declaration::longest_name, "bytes in a field's name");
        const std::uint32_t type = in.bits(type_bits);
        if (type > static_cast<std::uint32_t>(FieldType::choice)) return damaged();
        const Result<std::shared_ptr<const Names>> names = lists.read(in);
        if (!names) return names.errors();
        declared.columns.push_back({.name = name, .type = static_cast<FieldType>(type), .naming = {*names}});
    }
    if (in.failed()) return damaged();
    return declared;
}

}  // namespace lope
