#include "pose/baked_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cassert>
#include <cmath>

namespace lope {
namespace {

/// The high first byte and the line ending show a file that was passed on as text.
constexpr std::string_view baked_signature = "\x89LOPE\r\n\x1A";
constexpr std::uint32_t baked_version = 1;
constexpr std::size_t size_offset = 12;
constexpr std::size_t header_bytes = 16;
/// A tag and a size before the contents, and a checksum after.
constexpr std::size_t section_head_bytes = 8;
constexpr std::size_t checksum_bytes = 4;
constexpr std::size_t largest_baked_file = std::size_t{1} << 30U;

/// Table k gives what a byte adds to the CRC when k more bytes follow it.
constexpr auto crc_tables = [] {
    std::array<std::array<std::uint32_t, 256>, 8> tables{};
    for (std::uint32_t byte = 0; byte < 256; ++byte) {
        std::uint32_t crc = byte;
        for (auto& table : tables) {
            for (int bit = 0; bit < 8; ++bit) crc = (crc >> 1U) ^ ((crc & 1U) * 0xEDB88320U);
            table[byte] = crc;
        }
    }
    return tables;
}();

/// The CRC-32 of zlib and PNG.
std::uint32_t crc32_of(std::span<const std::byte> bytes) {
    std::uint32_t crc = ~0U;
    for (; bytes.size() >= 8; bytes = bytes.subspan(8)) {
        const std::uint64_t before = crc;
        crc = 0;
        for (std::size_t i = 0; i < 8; ++i)
            crc ^=
                crc_tables[7 - i][((before >> (8 * i)) ^ std::to_integer<std::uint64_t>(bytes[i])) & 0xFFU];
    }
    for (const std::byte byte : bytes)
        crc = (crc >> 8U) ^ crc_tables[0][(crc ^ std::to_integer<std::uint32_t>(byte)) & 0xFFU];
    return ~crc;
}

std::string_view as_text(std::span<const std::byte> bytes) {
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

Error fault_at_byte(std::size_t offset, std::string cause) {
    return {"", fmt::format("byte {}", offset), std::move(cause)};
}

std::optional<Error> header_fault(std::span<const std::byte> file) {
    const std::string_view text = as_text(file);
    for (std::size_t i = 0; i < std::min(text.size(), baked_signature.size()); ++i) {
        if (text[i] != baked_signature[i])
            return fault_at_byte(i, "this is not the signature of a baked file");
    }
    if (file.size() < header_bytes) {
        return fault_at_byte(file.size(),
                             fmt::format("the file ends within its {}-byte header", header_bytes));
    }
    BakedReader header(file, baked_signature.size(), header_bytes);
    const std::uint32_t version = header.u32();
    if (version == 0) header.fail("the file has no version");
    if (version > baked_version) {
        header.fail(fmt::format("the file is version {}, from a later release; this one reads up to {}",
                                version, baked_version));
    }
    const std::size_t size = header.u32();
    if (size > largest_baked_file)
        header.fail(fmt::format("the header gives {} bytes, which is over 1 GiB", size));
    if (size != file.size()) {
        header.fail_at(std::min(size, file.size()),
                       fmt::format("the file {}: its header gives {} bytes, and it has {}",
                                   size > file.size() ? "is cut off" : "is too long", size, file.size()));
    }
    return header.fault();
}

}  // namespace

BakedWriter::BakedWriter() {
    for (const char letter : baked_signature) put(static_cast<std::uint8_t>(letter));
    put(baked_version);
    put_count(0);
}

void BakedWriter::begin_section(std::string_view tag) {
    assert(tag.size() == 4);
    section_ = bytes_.size();
    for (const char letter : tag) put(static_cast<std::uint8_t>(letter));
    put_count(0);
}

void BakedWriter::end_section() {
    put_at(section_ + 4, bytes_.size() - section_ - section_head_bytes);
    put(crc32_of(std::span(bytes_).subspan(section_)));
}

Result<std::vector<std::byte>> BakedWriter::finish() && {
    if (bytes_.size() > largest_baked_file) {
        return Error{"", "",
                     fmt::format("a baked file has at most 1 GiB, and this needs {} bytes", bytes_.size())};
    }
    put_at(size_offset, bytes_.size());
    return std::move(bytes_);
}

void BakedWriter::put(std::uint8_t value) {
    bytes_.push_back(static_cast<std::byte>(value));
}

void BakedWriter::put(std::uint16_t value) {
    put(static_cast<std::uint8_t>(value));
    put(static_cast<std::uint8_t>(value >> 8U));
}

void BakedWriter::put(std::int16_t value) {
    put(static_cast<std::uint16_t>(value));
}

void BakedWriter::put(std::uint32_t value) {
    put(static_cast<std::uint16_t>(value));
    put(static_cast<std::uint16_t>(value >> 16U));
}

void BakedWriter::put(float value) {
    put(std::bit_cast<std::uint32_t>(value));
}

void BakedWriter::put(const Vector3f& value) {
    for (const float part : {value.x(), value.y(), value.z()}) put(part);
}

void BakedWriter::put(std::string_view text) {
    put_count(text.size());
    for (const char letter : text) put(static_cast<std::uint8_t>(letter));
}

void BakedWriter::put_count(std::size_t count) {
    put(static_cast<std::uint32_t>(count));
}

void BakedWriter::put_at(std::size_t offset, std::size_t value) {
    for (std::size_t i = 0; i < 4; ++i) bytes_[offset + i] = static_cast<std::byte>(value >> (8 * i));
}

std::uint32_t BakedReader::take(std::size_t size) {
    if (fault_) return 0;
    last_ = next_;
    if (file_.size() - next_ < size) {
        fail("the section ends where a value should be");
        return 0;
    }
    std::uint32_t value = 0;
    for (std::size_t i = 0; i < size; ++i) value |= std::to_integer<std::uint32_t>(file_[next_++]) << (8 * i);
    return value;
}

std::uint8_t BakedReader::u8() {
    return static_cast<std::uint8_t>(take(1));
}

std::uint16_t BakedReader::u16() {
    return static_cast<std::uint16_t>(take(2));
}

std::uint32_t BakedReader::u32() {
    return take(4);
}

float BakedReader::number(float limit) {
    const auto value = std::bit_cast<float>(take(4));
    if (std::abs(value) <= limit) return value;
    fail(fmt::format("the number {} is out of range", value));
    return 0;
}

Vector3f BakedReader::vector(float limit) {
    const float x = number(limit);
    const float y = number(limit);
    return {x, y, number(limit)};
}

std::string BakedReader::text() {
    const std::size_t size = count("bytes of a name", 1);
    next_ += size;
    return std::string(as_text(file_.subspan(next_ - size, size)));
}

std::size_t BakedReader::count(std::string_view items, std::size_t least_bytes) {
    const std::uint32_t claimed = take(4);
    return has_room(items, claimed, least_bytes) ? claimed : 0;
}

bool BakedReader::has_room(std::string_view items, std::uint64_t count, std::size_t least_bytes) {
    const std::size_t left = file_.size() - next_;
    if (count > left / least_bytes)
        fail(fmt::format("{} {} cannot fit in the {} bytes left", count, items, left));
    return !fault_;
}

void BakedReader::expect_end() {
    if (next_ == file_.size()) return;
    fail_at(next_, fmt::format("the section has {} bytes too many", file_.size() - next_));
}

void BakedReader::fail_at(std::size_t offset, std::string cause) {
    if (!fault_) fault_ = fault_at_byte(offset, std::move(cause));
}

Result<std::vector<BakedSection>> baked_sections(std::span<const std::byte> file) {
    if (std::optional<Error> fault = header_fault(file)) return *std::move(fault);
    std::vector<BakedSection> sections;
    for (std::size_t start = header_bytes; start < file.size();) {
        if (file.size() - start < section_head_bytes + checksum_bytes) {
            return fault_at_byte(start, "the file ends where a section should be");
        }
        const std::size_t begin = start + section_head_bytes;
        const std::size_t size = BakedReader(file, start + 4, begin).u32();
        if (size > file.size() - begin - checksum_bytes) {
            return fault_at_byte(start + 4,
                                 fmt::format("a section of {} bytes runs past the file's end", size));
        }
        const std::size_t end = begin + size;
        if (BakedReader(file, end, end + checksum_bytes).u32() !=
            crc32_of(file.subspan(start, end - start))) {
            return fault_at_byte(start,
                                 fmt::format("the section from here to byte {} is corrupt: its checksum "
                                             "does not match",
                                             end + checksum_bytes - 1));
        }
        sections.push_back({as_text(file.subspan(start, 4)), begin, end});
        start = end + checksum_bytes;
    }
    return sections;
}

}  // namespace lope
