#include "files.hpp"

#include <lope/io/animation.hpp>
#include <lope/io/check.hpp>
#include <lope/io/graph.hpp>
#include <lope/io/matching.hpp>
#include <lope/io/rig.hpp>

#include <fmt/format.h>

#include <cstdio>

namespace lope::cli {

Status print_whole(std::string_view text) {
    if (std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0)
        return success;
    return Error{"standard output", "cannot write", "it is closed, or full"};
}

void print_warnings(const Errors& warnings) {
    for (Error warning : warnings) {
        warning.cause = "warning: " + warning.cause;
        fmt::print(stderr, "{}\n", warning.message());
    }
}

Status check(const FileOptions& options) {
    const CharacterSources sources{.data_folder = options.data, .model_is_optional = true};
    Errors faults;
    for (const std::string& file : options.files) {
        const Result<std::string> kind = check_file(file, sources);
        faults.insert(faults.end(), kind.errors().begin(), kind.errors().end());
        print_warnings(kind.warnings());
        if (kind) fmt::print("{}: {}, with no faults\n", file, *kind);
    }
    if (!faults.empty()) return faults;
    return success;
}

Status graph(const FileOptions& options) {
    const Result<std::string> drawing =
        draw_file(options.files.front(), {.data_folder = options.data, .model_is_optional = true});
    if (!drawing) return drawing.errors();
    print_warnings(drawing.warnings());
    return print_whole(*drawing);
}

Status schema(const FileOptions& options) {
    if (options.kind == "matching") return print_whole(matching_schema());
    if (options.kind == "rig") return print_whole(rig_schema());
    if (options.kind == "animation") return print_whole(state_machine_schema());
    return print_whole(options.kind == "graph" ? graph_schema() : character_schema());
}

}  // namespace lope::cli
