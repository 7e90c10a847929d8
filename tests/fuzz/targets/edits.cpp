#include "fuzz/targets/edits.hpp"

#include <algorithm>
#include <cstring>

namespace lope::fuzz {
namespace {

static_assert(sizeof(Edit) == 8);
constexpr std::size_t most_edits = 256;
constexpr std::uint32_t ids_per_kind = 16;

std::uint32_t carried_word(const Lane& lane, std::uint32_t word, const std::uint32_t* earlier) {
    if (lane.is_unused(earlier)) return 0;
    if (lane.coding == Coding::flag) return word & 1U;
    return lane.coding == Coding::plain ? word & ((1U << lane.width) - 1) : word;
}

}  // namespace

bool holds_edits(Input input) {
    return !input.empty() && input[0] == edits_mark;
}

std::vector<Edit> read_edits(Input input) {
    std::vector<Edit> edits;
    for (input = input.subspan(1); input.size() >= sizeof(Edit) && edits.size() < most_edits;
         input = input.subspan(sizeof(Edit))) {
        Edit& edit = edits.emplace_back();
        std::memcpy(static_cast<void*>(&edit), input.data(), sizeof(Edit));
        edit.action =
            static_cast<Edit::Action>(static_cast<int>(edit.action) % static_cast<int>(Edit::Action::count));
    }
    edits.push_back({Edit::Action::send});
    return edits;
}

Bytes write_edits(std::span<const Edit> edits) {
    Bytes bytes(1 + edits.size_bytes(), edits_mark);
    std::ranges::copy(std::as_bytes(edits), bytes.begin() + 1);
    return bytes;
}

Edit set_column(const Kinds& kinds, std::uint32_t kind, std::uint32_t id, std::string_view column,
                std::uint32_t value) {
    const auto found = std::ranges::find(kinds[kind].columns, column, &Column::name);
    expect(found != kinds[kind].columns.end(), std::string(column) + " is a column");
    return {Edit::Action::set, static_cast<std::uint8_t>(kind * ids_per_kind + id),
            static_cast<std::uint16_t>(found->first_lane), value};
}

Draft::Draft(const Kinds& kinds, const Image& start) : kinds_(kinds), start_(start) {
    for (const Row& row : start.rows) rows_[row.key()] = entry_of(row);
}

Draft::Entry Draft::entry_of(const Row& row) const {
    const auto words = std::span(start_.words).subspan(row.at, kinds_[row.kind].lanes.size());
    return {row.kind, {words.begin(), words.end()}};
}

void Draft::apply(const Edit& edit) {
    const std::uint32_t kind = edit.row / ids_per_kind % kinds_.size();
    const std::uint64_t key = Row{kinds_[kind].group, edit.row % ids_per_kind}.key();
    if (edit.action == Edit::Action::remove) rows_.erase(key);
    if (edit.action != Edit::Action::set) return;
    Entry& entry = rows_[key];
    if (entry.words.empty() || entry.kind != kind) {
        const auto like = std::ranges::find(start_.rows, kind, &Row::kind);
        entry = like != start_.rows.end()
                    ? entry_of(*like)
                    : Entry{kind, std::vector<std::uint32_t>(kinds_[kind].lanes.size())};
    }
    entry.words[edit.lane % entry.words.size()] = edit.value;
}

Image Draft::image(Tick tick) const {
    Image image{.tick = tick};
    for (const auto& [key, entry] : rows_) {
        image.add(kinds_, entry.kind, static_cast<std::uint32_t>(key));
        std::uint32_t* words = &image.words[image.rows.back().at];
        for (std::size_t i = 0; i < entry.words.size(); ++i)
            words[i] = carried_word(kinds_[entry.kind].lanes[i], entry.words[i], words);
    }
    return image;
}

}  // namespace lope::fuzz
