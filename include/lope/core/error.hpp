#pragma once

#include <lope/core/api.hpp>

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

namespace lope {

/// One fault in a file or a definition.
struct Error {
    std::string file{};   ///< Empty for something built in code.
    std::string place{};  ///< A line, a JSON path or a field's name.
    std::string cause{};

    /// One line: "file: place: cause".
    LOPE_API std::string message() const;
};

using Errors = std::vector<Error>;

namespace detail {
[[noreturn]] LOPE_API void abort_with(const Errors& errors);
}

/// A value, or every fault that stopped it from being made. Either may come with warnings.
template <typename T>
class [[nodiscard]] Result {
public:
    Result(T value) : value_(std::move(value)) {}
    Result(Error error) : errors_{std::move(error)} {}
    /// `errors` must not be empty.
    Result(Errors errors) : errors_(std::move(errors)) {}

    explicit operator bool() const { return value_.has_value(); }

    // Only for a result that holds a value. Any other prints its errors, and aborts the program.
    T& operator*() & { return value_of(*this); }
    const T& operator*() const& { return value_of(*this); }
    T operator*() && { return std::move(value_of(*this)); }
    T* operator->() { return &value_of(*this); }
    const T* operator->() const { return &value_of(*this); }

    const Errors& errors() const { return errors_; }
    const Errors& warnings() const { return warnings_; }
    void warn(Error warning) { warnings_.push_back(std::move(warning)); }

private:
    template <typename Self>
    static auto& value_of(Self& self) {
        if (!self.value_) detail::abort_with(self.errors_);
        return *self.value_;
    }

    std::optional<T> value_;
    Errors errors_;
    Errors warnings_;
};

/// The result of something that makes no value. Return `success` for one that worked.
using Status = Result<std::monostate>;
inline constexpr std::monostate success;

/// The messages, a line each, with no final line break.
LOPE_API std::string to_string(std::span<const Error> errors);

/// The same errors, naming `file` where they named none, with their places put under the path `place`.
LOPE_API Errors located(Errors errors, std::string_view file, std::string_view place = {});

}  // namespace lope
