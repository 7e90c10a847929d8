#pragma once

#include <lope/core/error.hpp>

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// Streams of bits, the lowest first, so that they are the same on every machine.
namespace lope {

/// Appends to `bytes`. The last bits arrive with `finish`.
class BitWriter {
public:
    explicit BitWriter(std::vector<std::byte>& bytes) : bytes_(bytes) {}

    /// `value` fits in `count` bits, which are at most 32.
    void bits(std::uint32_t value, std::uint32_t count) {
        held_ |= std::uint64_t{value} << count_;
        for (count_ += count; count_ >= 8; count_ -= 8, held_ >>= 8U)
            bytes_.push_back(static_cast<std::byte>(held_));
    }
    bool flag(bool value) {
        bits(value ? 1 : 0, 1);
        return value;
    }
    /// Exp-Golomb: a value of `width` bits takes one more, and each doubling two more again.
    void number(std::uint32_t value, std::uint32_t width = 0);
    void text(std::string_view value);
    /// The first `count` bits of what another has written.
    void append(const std::byte* from, std::size_t count);
    std::size_t bit_count() const { return bytes_.size() * 8 + count_; }
    void finish();

private:
    std::vector<std::byte>& bytes_;
    std::uint64_t held_ = 0;
    std::uint32_t count_ = 0;
};

/// Past the end it gives zeros, and has failed.
class BitReader {
public:
    explicit BitReader(std::span<const std::byte> bytes) : bytes_(bytes) {}

    std::uint32_t bits(std::uint32_t count);
    bool flag() { return bits(1) != 0; }
    std::uint32_t number(std::uint32_t width = 0);
    std::string text();

    void fail() { failed_ = true; }
    bool failed() const { return failed_; }
    std::size_t bits_left() const { return (bytes_.size() - next_) * 8 + count_; }
    /// Whether all has been read but the last byte's padding.
    bool is_finished() const { return !failed_ && bits_left() < 8 && held_ == 0; }

private:
    std::span<const std::byte> bytes_;
    std::size_t next_ = 0;
    std::uint64_t held_ = 0;
    std::uint32_t count_ = 0;
    bool failed_ = false;
};

/// For bytes that no writer would have made.
inline Error damaged() {
    return {"", "", "is damaged"};
}

inline constexpr std::size_t checksum_size = 4;

/// Appends a checksum of all from `begin` on. It finds accidents, and is no defence against forgery.
void seal(std::vector<std::byte>& bytes, std::size_t begin, std::uint64_t seed = 0);
/// Whether `bytes` end in that checksum.
bool is_sealed(std::span<const std::byte> bytes, std::uint64_t seed = 0);

}  // namespace lope
