#pragma once

#include <lope/core/api.hpp>
#include <lope/core/fields.hpp>

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

/// All that changes in a character is one flat block of bytes with no pointers, so a snapshot is a copy.
namespace lope {

/// A block, or one module's part of it. It starts on a multiple of `state_alignment`.
using State = std::span<std::byte>;
using ConstState = std::span<const std::byte>;

inline constexpr std::size_t state_alignment = 16;

/// The struct at an offset that a StateLayout gave out.
template <typename T>
T& state_at(State state, std::uint32_t offset) {
    return *std::launder(reinterpret_cast<T*>(state.data() + offset));
}

template <typename T>
const T& state_at(ConstState state, std::uint32_t offset) {
    return *std::launder(reinterpret_cast<const T*>(state.data() + offset));
}

/// Which structs a block holds, and where. A definition builds one; it is constant from then on,
/// and any number of threads may read it.
class StateLayout {
public:
    struct Section {
        std::string name{};
        const FieldTable* table = nullptr;
        std::uint32_t offset = 0;
        std::uint32_t count = 1;
    };

    /// Appends `count` structs, and returns the first one's offset. The table must outlive the layout, and
    /// hold no text, numbers or parameter names.
    LOPE_API std::uint32_t add(std::string name, const FieldTable& table, std::uint32_t count = 1);
    std::uint32_t add(std::string name, const FieldTable&& table, std::uint32_t count = 1) = delete;
    /// Appends a whole module's layout under a name, and returns where it starts.
    LOPE_API std::uint32_t add(std::string_view name, const StateLayout& inner);

    /// In bytes: a multiple of `state_alignment`.
    LOPE_API std::size_t size() const;
    std::span<const Section> sections() const { return sections_; }

    /// Gives each struct its defaults.
    LOPE_API void construct(State state) const;
    /// A hash of every field, padding aside. It is the same on every machine.
    LOPE_API std::uint64_t hash(ConstState state) const;
    /// The first field whose bits differ, such as "controller.position"; empty if there is none.
    LOPE_API std::string first_difference(ConstState a, ConstState b) const;

private:
    std::vector<Section> sections_;
    std::uint32_t end_ = 0;
};

/// Memory for one block, for hosts that do not bring their own. Copying it takes a snapshot.
class StateBlock {
public:
    StateBlock() = default;
    /// Holds the layout's defaults.
    LOPE_API explicit StateBlock(const StateLayout& layout);

    operator State() { return std::as_writable_bytes(std::span(chunks_)); }
    operator ConstState() const { return std::as_bytes(std::span(chunks_)); }

private:
    struct alignas(state_alignment) Chunk {
        std::byte bytes[state_alignment];
    };
    std::vector<Chunk> chunks_;
};

/// Folds the fields of one state struct into a running hash.
LOPE_API std::uint64_t hash_fields(const FieldTable& table, const void* object, std::uint64_t seed = 0);

}  // namespace lope
