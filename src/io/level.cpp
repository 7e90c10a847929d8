#include <lope/io/level.hpp>

#include "io/file.hpp"
#include "io/gltf_level.hpp"

namespace lope {

Result<TriangleMesh> load_level(const std::filesystem::path& path) {
    const std::string extension = lower_case_extension(path);
    if (extension == ".gltf" || extension == ".glb") {
#ifdef LOPE_HAS_TINYGLTF
        return load_gltf_level(path);
#else
        return Error{path_text(path), "extension",
                     "Lope was built without tinygltf, so it reads only OBJ levels"};
#endif
    }
    if (extension != ".obj")
        return Error{path_text(path), "extension", "a level is an .obj, .gltf or .glb file"};
    const Result<std::string> text = read_file(path);
    if (!text) return text.errors();
    return parse_obj(*text, path_text(path));
}

}  // namespace lope
