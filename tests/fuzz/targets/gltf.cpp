#include <lope/io/level.hpp>
#include <lope/io/reload.hpp>

#include "fuzz/targets/text_uses.hpp"
#include "samples/samples.hpp"

#include <algorithm>

#ifdef LOPE_HAS_TINYGLTF

namespace lope::fuzz {
namespace {

/// As a level and as a character. Its first bytes say whether it is a GLB.
bool play_gltf(Input input) {
    static const std::filesystem::path folder =
        canonical(write_scratch_file("figure.bin", as_bytes(samples::figure_gltf().buffer)).parent_path());
    const std::filesystem::path path = canonical(write_scratch_file("figure.gltf", input));
    bool accepted = false;
    const std::vector<FileStamp> files = files_read_by([&] {
        const Result<TriangleMesh> level = load_level(path);
        if (loaded(level)) query_level(*level);
        const Result<Imported> imported = import_file(path);
        if (loaded(imported)) animate_import(*imported);
        accepted = level && imported;
    });
    for (const FileStamp& file : files) {
        expect(std::ranges::mismatch(folder, file.path).in1 == folder.end(),
               "a glTF reads nothing outside its folder");
    }
    return accepted;
}

std::vector<Bytes> gltf_seeds() {
    const samples::Gltf figure = samples::figure_gltf();
    return {as_bytes(figure.json), as_bytes(figure.glb())};
}

const Target gltf_target("gltf", play_gltf, gltf_seeds);

}  // namespace
}  // namespace lope::fuzz

#endif
