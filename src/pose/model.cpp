#include <lope/pose/model.hpp>

namespace lope {

const Clip* Model::find_clip(std::string_view name) const {
    for (const Clip& clip : clips) {
        if (clip.name() == name) return &clip;
    }
    return nullptr;
}

void Model::strip_keys() {
    for (Clip& clip : clips) clip = clip.without_keys();
}

}  // namespace lope
