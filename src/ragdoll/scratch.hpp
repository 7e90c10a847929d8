#pragma once

#include <lope/ragdoll/rig.hpp>

#include <memory>

namespace lope {

/// Room on the stack for one T a body, which pays only for those that are used.
template <typename T>
class PerBody {
public:
    explicit PerBody(std::size_t count) : count_(count) {
        std::uninitialized_value_construct_n(items_, count);
    }
    PerBody(std::size_t count, const T& value) : count_(count) {
        std::uninitialized_fill_n(items_, count, value);
    }

    T& operator[](std::size_t index) { return items_[index]; }
    const T& operator[](std::size_t index) const { return items_[index]; }
    std::span<T> span() { return {items_, count_}; }
    std::span<const T> span() const { return {items_, count_}; }

private:
    std::size_t count_;
    union {
        T items_[Rig::capacity];
    };
};

}  // namespace lope
