#pragma once

#include <lope/core/error.hpp>
#include <lope/core/math.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// The container of a baked file: a header, then tagged sections, each with a checksum. It knows nothing of
// what they hold, so other modules can add their own. Numbers are little-endian on every machine.
namespace lope {

class BakedWriter {
public:
    BakedWriter();
    /// Adds to a finished file.
    explicit BakedWriter(std::vector<std::byte> file) : bytes_(std::move(file)) {}

    /// The tag has four letters. All that is put until `end_section` is the section's.
    void begin_section(std::string_view tag);
    void end_section();
    /// It fails if the file is too large.
    Result<std::vector<std::byte>> finish() &&;

    void put(std::uint8_t value);
    void put(std::uint16_t value);
    void put(std::int16_t value);
    void put(std::uint32_t value);
    void put(float value);
    void put(const Vector3f& value);
    void put(std::string_view text);
    void put_count(std::size_t count);

private:
    void put_at(std::size_t offset, std::size_t value);

    std::vector<std::byte> bytes_;
    std::size_t section_ = 0;
};

/// Reads one section. After the first fault every read gives zero, so a caller need look only at the end.
class BakedReader {
public:
    /// Reads `file` from byte `begin` up to `end`.
    BakedReader(std::span<const std::byte> file, std::size_t begin, std::size_t end)
        : file_(file.first(end)), next_(begin), last_(begin) {}

    std::uint8_t u8();
    std::uint16_t u16();
    std::uint32_t u32();
    /// It must be finite, and no further than `limit` from zero.
    float number(float limit = 3.4028235e38F);
    Vector3f vector(float limit = 3.4028235e38F);
    std::string text();
    /// How many items follow. It is safe to allocate them: there is room for that many of `least_bytes` each.
    std::size_t count(std::string_view items, std::size_t least_bytes);
    /// The same check, for a count that is not in the file.
    bool has_room(std::string_view items, std::uint64_t count, std::size_t least_bytes);
    /// Fails if anything is left.
    void expect_end();

    /// Blames the value that was read last, or the one at `offset`. Only the first fault is kept.
    void fail(std::string cause) { fail_at(last_, std::move(cause)); }
    void fail_at(std::size_t offset, std::string cause);
    std::size_t offset() const { return next_; }
    const std::optional<Error>& fault() const { return fault_; }

private:
    std::uint32_t take(std::size_t size);

    std::span<const std::byte> file_;
    std::size_t next_;
    std::size_t last_;
    std::optional<Error> fault_;
};

struct BakedSection {
    /// Points into the file.
    std::string_view tag;
    /// Where its contents are in the file.
    std::size_t begin = 0;
    std::size_t end = 0;
};

/// Checks the header and every checksum.
Result<std::vector<BakedSection>> baked_sections(std::span<const std::byte> file);

}  // namespace lope
