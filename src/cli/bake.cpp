#include "bake.hpp"

#include <lope/io/matching.hpp>
#include <lope/matching/baked.hpp>
#include <lope/matching/coverage.hpp>
#include <lope/pose/baked.hpp>

#include "files.hpp"
#include "output_file.hpp"
#include "progress_bar.hpp"

#include <fmt/format.h>

#include <cstdio>

namespace lope::cli {
namespace {

Status open_baked_output(const BakeOptions& options, OutputFile& file) {
    // Readers go by the extension. It also keeps a slip of the hand from overwriting a source file.
    if (std::filesystem::path(options.output).extension() != ".lope") {
        return Error{options.output, "--output", "a baked file's name ends in .lope"};
    }
    return file.open(options.output);
}

Status write_baked(const Result<std::vector<std::byte>>& bytes, const std::string& source, OutputFile& file) {
    if (!bytes) return located(bytes.errors(), source);
    file.write({reinterpret_cast<const char*>(bytes->data()), bytes->size()});
    return file.commit();
}

Result<MatchingDatabase> build_with_bar(const std::string& source, const std::string& data_folder) {
    ProgressBar bar;
    return load_database(
        source, {nullptr, data_folder, [&](std::string_view step, float done) { bar.show(step, done); }});
}

}  // namespace

Status bake(Model model, const std::string& source, const BakeOptions& options) {
    OutputFile file;
    if (Status opened = open_baked_output(options, file); !opened) return opened;
    if (options.strip_keys) model.strip_keys();
    if (options.strip_keys || options.strip_mesh || (model.mesh && model.mesh->parts.empty()))
        model.mesh.reset();
    const Result<std::vector<std::byte>> bytes = bake_model(model);
    if (Status written = write_baked(bytes, source, file); !written) return written;
    fmt::print("{}: {} bytes; joints: {}, clips: {}, mesh parts: {}\n", options.output, bytes->size(),
               model.skeleton.size(), model.clips.size(), model.mesh ? model.mesh->parts.size() : 0);
    return success;
}

Status bake_matching(const std::string& source, const std::string& data_folder, const BakeOptions& options) {
    OutputFile file;
    if (Status opened = open_baked_output(options, file); !opened) return opened;
    const Result<MatchingDatabase> database = build_with_bar(source, data_folder);
    if (!database) return database.errors();
    print_warnings(database.warnings());
    const Result<std::vector<std::byte>> bytes =
        bake_database(options.strip_keys ? database->without_keys() : *database);
    if (Status written = write_baked(bytes, source, file); !written) return written;
    fmt::print("{}: {} bytes; clips: {}, frames: {}, values in a frame: {}, tags: {}\n\n{}", options.output,
               bytes->size(), database->clips().size(), database->frames().size(), database->values(0).size(),
               database->tags().size(), to_string(measure_coverage(*database)));
    return success;
}

}  // namespace lope::cli
