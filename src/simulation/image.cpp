#include "simulation/image.hpp"

#include "core/hash.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <utility>

namespace lope {
namespace {

/// A new row's words are zeros until they are read. No sound character is so nearly all zeros that it takes
/// fewer bits than this, which bounds what a few bytes can make a reader allocate.
constexpr std::size_t least_character_bits = 64;

void write_change(BitWriter& out, Coding coding, std::uint32_t difference) {
    if (coding == Coding::flag) return;
    // Zigzag, so that a small change either way is a small number. It is never zero.
    const std::uint32_t folded = difference << 1U ^ (0U - (difference >> 31U));
    if (coding == Coding::small) return out.number(folded - 1);
    const auto rest = static_cast<std::uint32_t>(std::bit_width(folded)) - 1;
    if (coding == Coding::rounded) out.bits(std::min(rest, 15U), 4);
    if (coding == Coding::wide || rest >= 15) out.bits(rest, 5);
    out.bits(folded - (1U << rest), rest);
}

std::uint32_t read_change(BitReader& in, Coding coding, std::uint32_t old) {
    if (coding == Coding::flag) return old ^ 1U;
    std::uint32_t folded = 0;
    if (coding == Coding::small) {
        folded = in.number() + 1;
    } else {
        std::uint32_t rest = coding == Coding::rounded ? in.bits(4) : 15;
        if (rest == 15) rest = in.bits(5);
        folded = (1U << rest) + in.bits(rest);
    }
    return old + (folded >> 1U ^ (0U - (folded & 1U)));
}

/// Each lane that has changed follows the number of those before it that have not. `old` may be null.
void write_row(BitWriter& out, const Kind& kind, const std::uint32_t* old, const std::uint32_t* words) {
    const auto count = static_cast<std::uint32_t>(kind.lanes.size());
    const auto change = [&](std::uint32_t lane) { return words[lane] - (old ? old[lane] : 0); };
    std::uint32_t changed = 0;
    for (std::uint32_t i = 0; i < count; ++i) changed += change(i) != 0 ? 1 : 0;
    out.number(changed);
    for (std::uint32_t i = 0, next = 0; changed > 0; ++i) {
        if (change(i) == 0) continue;
        out.number(i - next);
        write_change(out, kind.lanes[i].coding, change(i));
        next = i + 1;
        --changed;
    }
}

RowCache::Entry cache_row(std::vector<std::byte>& bytes, const Kind& kind, const std::uint32_t* old,
                          const std::uint32_t* words) {
    const std::size_t at = bytes.size();
    BitWriter out(bytes);
    write_row(out, kind, old, words);
    const std::size_t bits = out.bit_count() - at * 8;
    out.finish();
    return {at, bits};
}

void read_row(BitReader& in, const Kind& kind, std::uint32_t* words) {
    std::size_t next = 0;
    for (std::uint32_t changed = in.number(); changed > 0 && !in.failed(); --changed, ++next) {
        const std::uint32_t skipped = in.number();
        if (skipped >= kind.lanes.size() - next) return in.fail();
        next += skipped;
        words[next] = read_change(in, kind.lanes[next].coding, words[next]);
    }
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

Error damaged_delta() {
    return {"", "", "is damaged"};
}

/// Reads the rows of one image, and keeps to the limits.
class RowReader {
public:
    RowReader(BitReader& in, const Kinds& kinds, ImagePart baseline, Image& now)
        : in_(in), kinds_(kinds), baseline_(baseline), twins_(baseline), now_(now) {}

    void read_like(const Row& old) {
        now_.add(kinds_, old.kind, old.id);
        std::uint32_t* words = now_.words.data() + now_.rows.back().at;
        std::copy_n(baseline_.words + old.at, kinds_[old.kind].lanes.size(), words);
        read_row(in_, kinds_[old.kind], words);
    }

    Status read(Row row) {
        if (!in_.flag()) {
            const Row* old = twins_.find(row.key());
            if (!old) return damaged_delta();
            read_like(*old);
            return success;
        }
        if (in_.flag()) name_ = in_.bits(32);
        row.kind = kinds_.named(name_);
        if (in_.failed()) return damaged_delta();
        if (row.kind == Kinds::none || kinds_[row.kind].group != row.group) {
            return Error{"", row.group == Group::character ? fmt::format("character {}", row.id) : "",
                         fmt::format("is of a definition, {:08x}, that is not here or not the same", name_)};
        }
        const Kind& kind = kinds_[row.kind];
        if (now_.words.size() + kind.lanes.size() > Image::most_words) return Error{"", "", "is too large"};
        const std::size_t before = in_.bits_left();
        now_.add(kinds_, row.kind, row.id);
        read_row(in_, kind, now_.words.data() + now_.rows.back().at);
        if (row.group == Group::character && before - in_.bits_left() < least_character_bits) in_.fail();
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
        const std::uint32_t* old_words = old ? baseline.words + old->at : nullptr;
        if (!cache) {
            write_row(out, kind, old_words, now.words + row.at);
            continue;
        }
        RowCache::Entry& entry = cache->entries[2 * std::size_t{row.index} + (old ? 0 : 1)];
        if (entry.bits == 0) entry = cache_row(cache->bytes, kind, old_words, now.words + row.at);
        out.append(&cache->bytes[entry.at], entry.bits);
    }
}

Status read_delta(BitReader& in, const Kinds& kinds, ImagePart baseline, std::size_t most_characters,
                  Image& now) {
    RowReader reader(in, kinds, baseline, now);
    if (in.flag()) {
        for (const Row& old : baseline.rows) reader.read_like(old);
    } else {
        for (std::uint32_t count = in.number(); count > 0; --count) {
            const Row row = read_key(in, now.rows.empty() ? nullptr : &now.rows.back());
            if (in.failed()) break;
            if (row.group == Group::character && now.rows.size() == most_characters) {
                return Error{"", "", fmt::format("has more than {} characters", most_characters)};
            }
            if (Status read = reader.read(row); !read) return read;
        }
    }
    if (in.failed()) return damaged_delta();
    return success;
}

}  // namespace lope
