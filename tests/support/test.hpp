#pragma once

#include <lope/core/error.hpp>
#include <lope/core/math.hpp>

#include "support/allocations.hpp"

#if __has_include(<catch2/catch_all.hpp>)
#include <catch2/catch_all.hpp>
using Catch::Approx;
#else
#include <catch2/catch.hpp>
#endif

#include <filesystem>
#include <ostream>
#include <string>

namespace lope::test {

/// `CHECK(value == within(1.2, 0.01))`: an absolute tolerance only.
inline Approx within(double value, double tolerance) {
    return Approx(value).epsilon(0).margin(tolerance);
}

float distance(const Vector3f& a, const Vector3f& b);
/// In radians.
float angle_between(const Quaternionf& a, const Quaternionf& b);

/// The value of a result that must have one.
template <typename T>
T must(Result<T> result) {
    INFO(to_string(result.errors()));
    REQUIRE(result);
    return *std::move(result);
}

/// The messages of a result that must have failed.
template <typename T>
std::string refusal(const Result<T>& result) {
    REQUIRE_FALSE(result);
    return to_string(result.errors());
}

inline bool contains(const std::string& text, std::string_view part) {
    UNSCOPED_INFO(text);
    return text.find(part) != std::string::npos;
}

/// A path in this project.
std::filesystem::path source_path(const std::filesystem::path& relative);
/// A path under LOPE_DATA_DIR, for cases tagged [data]. Without that folder the program exits as skipped.
std::filesystem::path data_path(const std::filesystem::path& relative);

/// A folder that is removed with all in it.
class TempFolder {
public:
    TempFolder();
    TempFolder(const TempFolder&) = delete;
    TempFolder& operator=(const TempFolder&) = delete;
    ~TempFolder();

    const std::filesystem::path& path() const { return path_; }
    std::filesystem::path write(const std::string& name, std::string_view bytes) const;

private:
    std::filesystem::path path_;
};

}  // namespace lope::test
