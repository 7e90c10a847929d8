#include "simulation/image.hpp"

#include "core/hash.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <utility>

namespace lope {
namespace {

/// A row with no baseline is padded to this many bits, which bounds what a few bytes can make a reader
/// allocate. Only one that is nearly all zeros would be shorter.
std::size_t least_bits(const Kind& kind) {
    return std::max<std::size_t>(kind.group == Group::character ? 64 : 0, kind.lanes.size() / 8);
}

/// A row's words in the baseline, or null if it has none, and how many ticks ago that was.
struct Past {
    const std::uint32_t* words = nullptr;
    Tick age = 0;
};

/// What a lane holds if nothing is written for it. The earlier lanes of `words` are known.
std::uint32_t expected(const Lane& lane, std::size_t index, Past past, const std::uint32_t* words) {
    if (past.words == nullptr || lane.is_unused(words)) return 0;
    const std::uint32_t old = past.words[index];
    if (lane.follows == Lane::nothing) return old;
    if (lane.follows == Lane::the_clock) return std::min(old + std::min(past.age, 255U), 255U);
    return old == past.words[lane.follows] ? words[lane.follows] : old;
}

void write_change(BitWriter& out, const Lane& lane, std::uint32_t from, std::uint32_t to) {
    if (lane.coding == Coding::flag) return;
    if (lane.coding == Coding::plain) return out.bits(to, lane.width);
    // Zigzag, so that a small change either way is a small number. It is never zero.
    const std::uint32_t difference = to - from;
    const std::uint32_t folded = difference << 1U ^ (0U - (difference >> 31U));
    if (lane.coding == Coding::golomb) return out.number(folded - 1, lane.width);
    const auto rest = static_cast<std::uint32_t>(std::bit_width(folded)) - 1;
    out.bits(rest, 5);
    out.bits(folded - (1U << rest), rest);
}

std::uint32_t read_change(BitReader& in, const Lane& lane, std::uint32_t from) {
    if (lane.coding == Coding::flag) return from ^ 1U;
    if (lane.coding == Coding::plain) return in.bits(lane.width);
    std::uint32_t folded = 0;
    if (lane.coding == Coding::golomb) {
        folded = in.number(lane.width) + 1;
    } else {
        const std::uint32_t rest = in.bits(5);
        folded = (1U << rest) + in.bits(rest);
    }
    return from + (folded >> 1U ^ (0U - (folded & 1U)));
}

/// Of the code for how many lanes have changed.
constexpr std::uint32_t count_width = 3;

/// Each lane that is not as expected follows the number of those before it that are.
void write_row(BitWriter& out, const Kind& kind, Past past, const std::uint32_t* words) {
    const std::size_t start = out.bit_count();
    std::uint32_t changed = 0;
    for (std::size_t i = 0; i < kind.lanes.size(); ++i) {
        changed += words[i] != expected(kind.lanes[i], i, past, words) ? 1 : 0;
    }
    out.number(changed, count_width);
    for (std::uint32_t i = 0, unchanged = 0; changed > 0; ++i) {
        if (kind.lanes[i].is_unused(words)) continue;
        const std::uint32_t from = expected(kind.lanes[i], i, past, words);
        if (words[i] == from) {
            ++unchanged;
            continue;
        }
        out.number(std::exchange(unchanged, 0));
        write_change(out, kind.lanes[i], from, words[i]);
        --changed;
    }
    while (past.words == nullptr && out.bit_count() - start < least_bits(kind)) out.flag(false);
}

RowCache::Entry cache_row(std::vector<std::byte>& bytes, const Kind& kind, Past past,
                          const std::uint32_t* words) {
    const std::size_t at = bytes.size();
    BitWriter out(bytes);
    write_row(out, kind, past, words);
    const std::size_t bits = out.bit_count() - at * 8;
    out.finish();
    return {at, bits};
}

void read_row(BitReader& in, const Kind& kind, Past past, std::uint32_t* words) {
    std::uint32_t changed = in.number(count_width);
    std::uint32_t unchanged = changed > 0 ? in.number() : 0;
    for (std::size_t i = 0; i < kind.lanes.size(); ++i) {
        words[i] = expected(kind.lanes[i], i, past, words);
        if (changed == 0 || kind.lanes[i].is_unused(words) || unchanged-- > 0) continue;
        words[i] = read_change(in, kind.lanes[i], words[i]);
        if (--changed > 0) unchanged = in.number();
    }
    if (changed > 0) in.fail();
}

/// Finds the baseline's rows for keys that rise.
class Twins {
public:
    explicit Twins(ImagePart baseline) : rows_(baseline.rows) {}

    const Row* find(std::uint64_t key) {
        while (!rows_.empty() && rows_.front().key() < key) rows_ = rows_.subspan(1);
        return !rows_.empty() && rows_.front().key() == key ? rows_.data() : nullptr;
    }

private:
    std::span<const Row> rows_;
};

/// Reads the rows of one image, and keeps to the limits.
class RowReader {
public:
    RowReader(BitReader& in, const Kinds& kinds, ImagePart baseline, Image& now)
        : in_(in), kinds_(kinds), baseline_(baseline), twins_(baseline), now_(now) {}

    void read_like(const Row& old) {
        now_.add(kinds_, old.kind, old.id);
        read_row(in_, kinds_[old.kind], {baseline_.words + old.at, now_.tick - baseline_.tick},
                 now_.words.data() + now_.rows.back().at);
    }

    Status read(Row row) {
        if (!in_.flag()) {
            const Row* old = twins_.find(row.key());
            if (!old) return damaged();
            read_like(*old);
            return success;
        }
        if (in_.flag()) name_ = in_.bits(32);
        row.kind = kinds_.named(name_);
        if (in_.failed()) return damaged();
        if (row.kind == Kinds::none || kinds_[row.kind].group != row.group) {
            return Error{"", row.group == Group::character ? fmt::format("character {}", row.id) : "",
                         fmt::format("is of a definition, {:08x}, that is not here or not the same", name_)};
        }
        const Kind& kind = kinds_[row.kind];
        const std::size_t before = in_.bits_left();
        if (before < least_bits(kind)) return damaged();
        now_.add(kinds_, row.kind, row.id);
        read_row(in_, kind, {}, now_.words.data() + now_.rows.back().at);
        while (!in_.failed() && before - in_.bits_left() < least_bits(kind)) {
            if (in_.flag()) in_.fail();
        }
        return success;
    }

private:
    BitReader& in_;
    const Kinds& kinds_;
    ImagePart baseline_;
    Twins twins_;
    Image& now_;
    std::uint32_t name_ = 0;
};

/// Of its group, and of its id from the least that it could be.
void write_key(BitWriter& out, const Row* last, const Row& row) {
    const Group group = last ? last->group : Group::character;
    out.number(static_cast<std::uint32_t>(row.group) - static_cast<std::uint32_t>(group));
    out.number(row.id - (last != nullptr && group == row.group ? last->id + 1 : 0));
}

Row read_key(BitReader& in, const Row* last) {
    const std::uint32_t step = in.number();
    const std::uint64_t group = std::uint64_t{step} + (last ? static_cast<std::uint32_t>(last->group) : 0);
    const std::uint64_t id = in.number() + (last != nullptr && step == 0 ? std::uint64_t{last->id} + 1 : 0);
    if (group >= static_cast<std::uint64_t>(Group::count) || id > 0xFFFFFFFFU) in.fail();
    return in.failed() ? Row{} : Row{static_cast<Group>(group), static_cast<std::uint32_t>(id)};
}

}  // namespace

void Image::clear(Tick new_tick) {
    tick = new_tick;
    rows.clear();
    words.clear();
}

void Image::add(const Kinds& kinds, std::uint32_t kind, std::uint32_t id, const void* object) {
    const std::size_t at = words.size();
    rows.push_back({kinds[kind].group, id, kind, static_cast<std::uint32_t>(rows.size()),
                    static_cast<std::uint32_t>(at)});
    words.resize(at + kinds[kind].lanes.size());
    if (object) kinds[kind].pack(object, words.data() + at);
}

void Image::hash_rows(const Kinds& kinds) {
    for (Row& row : rows) {
        const Kind& kind = kinds[row.kind];
        row.hash = mix(row.key(), kind.name);
        for (const std::uint32_t word : std::span(words).subspan(row.at, kind.lanes.size())) {
            row.hash = mix(row.hash, word);
        }
    }
}

std::span<const Row> Image::group(Group wanted) const {
    const auto [begin, end] = std::equal_range(rows.begin(), rows.end(), Row{wanted},
                                               [](const Row& a, const Row& b) { return a.group < b.group; });
    return {begin, end};
}

void RowCache::reset(const Image& image) {
    entries.assign(2 * image.rows.size(), {});
    bytes.clear();
}

void write_delta(BitWriter& out, const Kinds& kinds, ImagePart baseline, ImagePart now, RowCache* cache) {
    const auto alike = [](const Row& a, const Row& b) { return a.key() == b.key() && a.kind == b.kind; };
    const bool same_rows = out.flag(std::ranges::equal(baseline.rows, now.rows, alike));
    if (!same_rows) out.number(static_cast<std::uint32_t>(now.rows.size()));
    Twins twins(baseline);
    const Row* last = nullptr;
    std::uint32_t name = 0;
    for (const Row& row : now.rows) {
        const Kind& kind = kinds[row.kind];
        const Row* old = twins.find(row.key());
        if (old != nullptr && old->kind != row.kind) old = nullptr;
        if (!same_rows) {
            write_key(out, std::exchange(last, &row), row);
            if (out.flag(old == nullptr) && out.flag(std::exchange(name, kind.name) != kind.name))
                out.bits(name, 32);
        }
        const Past past{old ? baseline.words + old->at : nullptr, now.tick - baseline.tick};
        if (!cache) {
            write_row(out, kind, past, now.words + row.at);
            continue;
        }
        RowCache::Entry& entry = cache->entries[2 * std::size_t{row.index} + (old ? 0 : 1)];
        if (entry.bits == 0) entry = cache_row(cache->bytes, kind, past, now.words + row.at);
        out.append(&cache->bytes[entry.at], entry.bits);
    }
}

Status read_delta(BitReader& in, const Kinds& kinds, ImagePart baseline, std::size_t most_characters,
                  Image& now) {
    RowReader reader(in, kinds, baseline, now);
    if (in.flag()) {
        for (const Row& old : baseline.rows) reader.read_like(old);
    } else {
        std::uint32_t count = in.number();
        if (count > Image::most_rows) return Error{"", "", fmt::format("has over {} rows", Image::most_rows)};
        for (; count > 0; --count) {
            const Row row = read_key(in, now.rows.empty() ? nullptr : &now.rows.back());
            if (in.failed()) break;
            if (row.group == Group::character && now.rows.size() == most_characters) {
                return Error{"", "", fmt::format("has more than {} characters", most_characters)};
            }
            if (Status read = reader.read(row); !read) return read;
            if (now.words.size() > Image::most_words)
                return Error{"", "", fmt::format("has over {} words", Image::most_words)};
        }
    }
    if (in.failed()) return damaged();
    return success;
}

}  // namespace lope
