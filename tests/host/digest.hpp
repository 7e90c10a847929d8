#pragma once

#include <lope/pose/skeleton.hpp>

#include <bit>
#include <cstdint>
#include <span>

namespace lope::test {

/// A running hash of bits. It does no floating-point arithmetic.
struct Digest {
    std::uint64_t value = 0;

    void add(std::uint64_t bits) { value = std::rotl(value ^ bits, 23) * 0x9E3779B97F4A7C15ULL + 1; }
    void add(float real) { add(std::uint64_t{std::bit_cast<std::uint32_t>(real)}); }

    void add(const Vector3f& vector) {
        for (const float part : std::span(vector.data(), 3)) add(part);
    }

    void add(const Quaternionf& rotation) {
        for (const float part : std::span(rotation.coeffs().data(), 4)) add(part);
    }

    void add(const Transform& transform) {
        add(transform.position);
        add(transform.rotation);
    }

    void add(std::span<const JointTransform> pose) {
        for (const JointTransform& joint : pose) add(Transform{joint.position, joint.rotation});
    }

    void add(std::span<const std::byte> bytes) {
        for (const std::byte byte : bytes) add(std::to_integer<std::uint64_t>(byte));
    }
};

}  // namespace lope::test
