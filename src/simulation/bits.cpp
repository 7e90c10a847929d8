#include "simulation/bits.hpp"

#include "core/hash.hpp"

#include <bit>

namespace lope {
namespace {

std::uint32_t checksum(std::span<const std::byte> bytes, std::uint64_t seed) {
    std::uint64_t hash = mix(seed, bytes.size());
    std::uint64_t word = 0;
    for (std::size_t i = 0; i < bytes.size(); ++i) {
        word = word << 8U | std::to_integer<std::uint64_t>(bytes[i]);
        if (i % 4 == 3) hash = mix(hash, word);
    }
    return static_cast<std::uint32_t>(mix(mix(hash, word), 0) >> 32U);
}

}  // namespace

void BitWriter::number(std::uint32_t value, std::uint32_t width) {
    const std::uint64_t shifted = std::uint64_t{value} + (1U << width);
    const auto rest = static_cast<std::uint32_t>(std::bit_width(shifted)) - 1;
    bits(0, rest - width);
    bits(1, 1);
    bits(static_cast<std::uint32_t>(shifted - (std::uint64_t{1} << rest)), rest);
}

void BitWriter::text(std::string_view value) {
    number(static_cast<std::uint32_t>(value.size()));
    for (const char letter : value) bits(static_cast<unsigned char>(letter), 8);
}

void BitWriter::append(const std::byte* from, std::size_t count) {
    const std::size_t start = bytes_.size();
    bytes_.resize(start + count / 8);
    std::uint64_t held = held_;
    for (std::byte& to : std::span(bytes_).subspan(start)) {
        held |= std::to_integer<std::uint64_t>(*from++) << count_;
        to = static_cast<std::byte>(held);
        held >>= 8U;
    }
    held_ = held;
    if (count % 8 > 0) bits(std::to_integer<std::uint32_t>(*from), count % 8);
}

void BitWriter::finish() {
    if (count_ > 0) bits(0, 8 - count_);
}

std::uint32_t BitReader::bits(std::uint32_t count) {
    for (; count_ < count; count_ += 8) {
        if (next_ == bytes_.size()) {
            fail();
            return 0;
        }
        held_ |= std::to_integer<std::uint64_t>(bytes_[next_++]) << count_;
    }
    const auto value = static_cast<std::uint32_t>(held_ & ((std::uint64_t{1} << count) - 1));
    held_ >>= count;
    count_ -= count;
    return value;
}

std::uint32_t BitReader::number(std::uint32_t width) {
    std::uint32_t rest = width;
    while (rest <= 32 && !flag()) ++rest;
    const std::uint64_t value =
        rest > 32 ? ~std::uint64_t{0} : (std::uint64_t{1} << rest) + bits(rest) - (1U << width);
    if (value > 0xFFFFFFFFU) fail();
    return failed_ ? 0 : static_cast<std::uint32_t>(value);
}

std::string BitReader::text() {
    const std::uint32_t size = number();
    if (size > bits_left() / 8) fail();
    std::string value(failed_ ? 0 : size, ' ');
    for (char& letter : value) letter = static_cast<char>(bits(8));
    return value;
}

void seal(std::vector<std::byte>& bytes, std::size_t begin, std::uint64_t seed) {
    const std::uint32_t sum = checksum(std::span(bytes).subspan(begin), seed);
    BitWriter(bytes).bits(sum, 32);
}

bool is_sealed(std::span<const std::byte> bytes, std::uint64_t seed) {
    if (bytes.size() < checksum_size) return false;
    return BitReader(bytes.last(checksum_size)).bits(32) ==
           checksum(bytes.first(bytes.size() - checksum_size), seed);
}

}  // namespace lope
