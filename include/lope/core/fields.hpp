#pragma once

#include <lope/core/api.hpp>
#include <lope/core/error.hpp>
#include <lope/core/key.hpp>
#include <lope/core/math.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <new>
#include <span>
#include <string>
#include <type_traits>

/// Each settings or state struct describes its fields once, in a table. Validation, JSON, sliders, hashes
/// and diffs read the table, so a game's own struct gets them all:
///
///     struct Hover {
///         float lift = 2.0F;
///         static const lope::FieldTable& fields() {
///             static constexpr lope::Field list[] = {LOPE_FIELD(Hover, lift, .unit = "m/s", .min = 0)};
///             static constexpr auto table = lope::make_table<Hover>(list);
///             return table;
///         }
///     };
namespace lope {

enum class FieldType : std::uint8_t {
    boolean,
    int8,
    uint8,
    int16,
    uint16,
    int32,
    uint32,
    uint64,
    real,       ///< float
    vector2,    ///< Vector2f
    vector3,    ///< Vector3f
    rotation,   ///< Quaternionf
    key,        ///< Key
    choice,     ///< A one-byte enum that counts from zero, with a name for each value.
    record,     ///< A struct with a table of its own.
    text,       ///< std::string. This type and those below are for settings, never for state.
    number,     ///< Number
    parameter,  ///< ParameterName
};

/// A setting that is a literal, or the name of an entry in a character's motion data.
struct Number {
    static constexpr std::uint32_t literal = ~0U;

    float value = 0;
    std::uint32_t slot = literal;  ///< Lope's own: set by the definition that takes the settings.
    std::string data;

    Number(float literal_value = 0) : value(literal_value) {}
    Number(const char* data_name) : data(data_name) {}
};

struct FieldTable;

/// What a table says of a field besides its type.
struct FieldInfo {
    /// Such as "m/s". A field whose unit starts with "rad" is in degrees in files, as `<name>_degrees`.
    const char* unit = "";
    float min = std::numeric_limits<float>::lowest();
    float max = (std::numeric_limits<float>::max)();
    const char* help = "";
    std::span<const char* const> choices{};
};

struct Field {
    const char* name = "";
    FieldType type = FieldType::real;
    std::uint32_t offset = 0;
    std::uint32_t size = 0;   ///< Of one element.
    std::uint32_t count = 1;  ///< More than one for a std::array.
    FieldInfo info{};
    const FieldTable& (*record)() = nullptr;
};

struct FieldTable {
    std::span<const Field> fields{};
    std::uint32_t size = 0;
    std::uint32_t alignment = 1;
    /// Makes a struct at `memory`: a copy of `source`, or the defaults if that is null.
    void (*construct)(void* memory, const void* source) = nullptr;
    void (*destroy)(void* object) = nullptr;
};

struct ParameterName;
LOPE_API const FieldTable& transform_fields();

namespace detail {

template <typename T>
inline constexpr bool is_array = false;
template <typename T, std::size_t N>
inline constexpr bool is_array<std::array<T, N>> = true;

/// The position of T in a list of types, or the list's length.
template <typename T, typename... List>
constexpr std::size_t index_of() {
    std::size_t index = 0;
    static_cast<void>(((std::is_same_v<T, List> || (++index, false)) || ...));
    return index;
}

template <typename T>
constexpr Field make_field(const char* name, std::size_t offset, const FieldInfo& info) {
    if constexpr (is_array<T>) {
        Field field = make_field<typename T::value_type>(name, offset, info);
        field.count *= static_cast<std::uint32_t>(std::tuple_size_v<T>);
        return field;
    } else {
        // In the order of FieldType.
        constexpr std::size_t index =
            index_of<T, bool, std::int8_t, std::uint8_t, std::int16_t, std::uint16_t, std::int32_t,
                     std::uint32_t, std::uint64_t, float, Vector2f, Vector3f, Quaternionf, Key, void, void,
                     std::string, Number, ParameterName>();
        Field field{name, FieldType::record, static_cast<std::uint32_t>(offset), sizeof(T), 1, info};
        if constexpr (index <= static_cast<std::size_t>(FieldType::parameter)) {
            field.type = static_cast<FieldType>(index);
        } else if constexpr (std::is_enum_v<T>) {
            static_assert(sizeof(T) == 1, "an enum in a table is one byte wide");
            field.type = FieldType::choice;
        } else if constexpr (std::is_same_v<T, Transform>) {
            field.record = &transform_fields;
        } else {
            field.record = &T::fields;
        }
        return field;
    }
}

}  // namespace detail

/// One row of a table. What follows the member's name initialises a FieldInfo.
#define LOPE_FIELD(Struct, member, ...)                                                     \
    ::lope::detail::make_field<decltype(Struct::member)>(#member, offsetof(Struct, member), \
                                                         ::lope::FieldInfo{__VA_ARGS__})

/// The table of a struct. `fields` must outlive it.
template <typename T>
constexpr FieldTable make_table(std::span<const Field> fields = {}) {
    return {fields, sizeof(T), alignof(T),
            [](void* memory, const void* source) {
                source ? new (memory) T(*static_cast<const T*>(source)) : new (memory) T();
            },
            [](void* object) { static_cast<T*>(object)->~T(); }};
}

/// Every field of `object` that is out of range or not finite, by name.
[[nodiscard]] LOPE_API Errors check_fields(const FieldTable& table, const void* object);

/// Faults in a table itself: bytes of the struct that no field covers, which a hash or a snapshot would
/// miss, fields out of order, and choices without names. A member that could be padding goes unseen.
[[nodiscard]] LOPE_API Errors check_table(const FieldTable& table);

/// A struct of any type that has a table, held by value. The table must outlive it.
class Record {
public:
    Record() = default;
    /// A copy of `source`, or the defaults if that is null.
    LOPE_API explicit Record(const FieldTable& table, const void* source = nullptr);
    template <typename T>
    requires requires { T::fields(); }
    Record(const T& value) : Record(T::fields(), &value) {}
    LOPE_API Record(const Record& other);
    LOPE_API Record(Record&& other) noexcept;
    LOPE_API Record& operator=(Record other) noexcept;
    LOPE_API ~Record();

    /// Null for an empty record.
    const FieldTable* table() const { return table_; }
    void* data() { return data_; }
    const void* data() const { return data_; }

private:
    const FieldTable* table_ = nullptr;
    void* data_ = nullptr;
};

}  // namespace lope
