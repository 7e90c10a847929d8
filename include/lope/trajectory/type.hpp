#pragma once

#include <lope/core/registry.hpp>
#include <lope/trajectory/generator.hpp>

/// A character's file can name a game's own generator. Its type is a struct of settings:
///
///     struct Drift {
///         static constexpr std::string_view type_name = "drift";
///         static constexpr std::string_view help = "Goes on as it is going";
///         float grip = 1;
///         static const lope::FieldTable& fields();
///
///         lope::GeneratorResult create(lope::TrajectorySampling sampling, lope::InputProfile profile) const;
///     };
///     registry.add(lope::trajectory_type<Drift>);
namespace lope {

struct TrajectoryType : TypeInfo {
    static constexpr std::string_view kind_name = "trajectory";
    static constexpr std::string_view reserved_keys[] = {"type", "times", "model_yaw_degrees", "profile"};

    GeneratorResult (*create)(const void* settings, TrajectorySampling sampling,
                              InputProfile profile) = nullptr;
};

/// What goes into a Registry.
template <typename T>
inline constexpr TrajectoryType trajectory_type{
    {TrajectoryType::kind_name, T::type_name, T::help, &T::fields, nullptr, TrajectoryType::reserved_keys},
    [](const void* settings, TrajectorySampling sampling, InputProfile profile) -> GeneratorResult {
        return static_cast<const T*>(settings)->create(std::move(sampling), std::move(profile));
    }};

}  // namespace lope
