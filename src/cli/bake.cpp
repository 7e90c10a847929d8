#include "bake.hpp"

#include <lope/io/file.hpp>
#include <lope/io/matching.hpp>
#include <lope/matching/baked.hpp>
#include <lope/matching/coverage.hpp>
#include <lope/pose/baked.hpp>

#include "files.hpp"
#include "progress_bar.hpp"

#include <fmt/format.h>

#include <cstdio>

namespace lope::cli {
namespace {

/// `make` may take minutes, so it is not called if the output cannot be written. Returns the size in bytes.
Result<std::size_t> write_baked(const std::string& source, const BakeOptions& options,
                                const std::function<Result<std::vector<std::byte>>()>& make) {
    // Readers go by the extension. It also keeps a slip of the hand from overwriting a source file.
    if (std::filesystem::path(options.output).extension() != ".lope") {
        return Error{options.output, "--output", "a baked file's name ends in .lope"};
    }
    std::size_t size = 0;
    const Status written = write_file(options.output, [&](const AppendBytes& append) -> Status {
        const Result<std::vector<std::byte>> bytes = make();
        if (!bytes) return located(bytes.errors(), source);
        size = bytes->size();
        append({reinterpret_cast<const char*>(bytes->data()), size});
        return success;
    });
    if (!written) return written.errors();
    return size;
}

Result<MatchingDatabase> build_with_bar(const std::string& source, const std::string& data_folder) {
    ProgressBar bar;
    return load_database(
        source, {nullptr, data_folder, [&](std::string_view step, float done) { bar.show(step, done); }});
}

}  // namespace

Status bake(Model model, const std::string& source, const BakeOptions& options) {
    if (options.strip_keys) model.strip_keys();
    if (options.strip_keys || options.strip_mesh || (model.mesh && model.mesh->parts.empty()))
        model.mesh.reset();
    const Result<std::size_t> size = write_baked(source, options, [&] { return bake_model(model); });
    if (!size) return size.errors();
    fmt::print("{}: {} bytes; joints: {}, clips: {}, mesh parts: {}\n", options.output, *size,
               model.skeleton.size(), model.clips.size(), model.mesh ? model.mesh->parts.size() : 0);
    return success;
}

Status bake_matching(const std::string& source, const std::string& data_folder, const BakeOptions& options) {
    Result<MatchingDatabase> database = Error{};
    const Result<std::size_t> size = write_baked(source, options, [&]() -> Result<std::vector<std::byte>> {
        database = build_with_bar(source, data_folder);
        if (!database) return database.errors();
        print_warnings(database.warnings());
        return bake_database(options.strip_keys ? database->without_keys() : *database);
    });
    if (!size) return size.errors();
    fmt::print("{}: {} bytes; clips: {}, frames: {}, values in a frame: {}, tags: {}\n\n{}", options.output,
               *size, database->clips().size(), database->frames().size(), database->values(0).size(),
               database->tags().size(), to_string(measure_coverage(*database)));
    return success;
}

}  // namespace lope::cli
