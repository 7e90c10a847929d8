#include "bake.hpp"

#include <lope/pose/baked.hpp>

#include "output_file.hpp"

#include <fmt/core.h>

#include <cstdio>

namespace lope::cli {

Status bake(Model model, const std::string& source, const BakeOptions& options) {
    // Readers go by the extension. It also keeps a slip of the hand from overwriting a source file.
    if (std::filesystem::path(options.output).extension() != ".lope") {
        return Error{options.output, "--output", "a baked file's name ends in .lope"};
    }
    if (options.strip_keys) model.strip_keys();
    if (options.strip_keys || options.strip_mesh || (model.mesh && model.mesh->parts.empty()))
        model.mesh.reset();
    const Result<std::vector<std::byte>> bytes = bake_model(model);
    if (!bytes) return located(bytes.errors(), source);

    OutputFile file;
    if (Status opened = file.open(options.output); !opened) return opened;
    file.write({reinterpret_cast<const char*>(bytes->data()), bytes->size()});
    if (Status written = file.commit(); !written) return written;
    fmt::print("{}: {} bytes; joints: {}, clips: {}, mesh parts: {}\n", options.output, bytes->size(),
               model.skeleton.size(), model.clips.size(), model.mesh ? model.mesh->parts.size() : 0);
    return success;
}

}  // namespace lope::cli
