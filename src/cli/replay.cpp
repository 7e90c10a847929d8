#include "replay.hpp"

#include <lope/io/replay.hpp>

#include "files.hpp"

#include <fmt/format.h>

namespace lope::cli {

Status record(const ReplayOptions& options) {
    const Result<std::size_t> ticks = record_scenario(
        options.scenario, options.file, {.data_folder = options.data, .model_is_optional = true});
    if (!ticks) return ticks.errors();
    print_warnings(ticks.warnings());
    fmt::print("{}: {} ticks recorded\n", options.file, *ticks);
    return success;
}

Status replay(const ReplayOptions& options) {
    const ReplayFiles files{
        options.scenario, options.level, {options.characters.begin(), options.characters.end()}};
    const Result<std::size_t> ticks =
        verify_replay(options.file, files, {.data_folder = options.data, .model_is_optional = true});
    print_warnings(ticks.warnings());
    if (!ticks) return ticks.errors();
    fmt::print("{}: {} ticks match\n", options.file, *ticks);
    return success;
}

}  // namespace lope::cli
