#include <lope/io/animation.hpp>

#include "core/suggest.hpp"
#include "io/animation_readers.hpp"
#include "io/clip_edits.hpp"
#include "io/model_sources.hpp"
#include "io/track_reader.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace lope {
namespace {

constexpr std::size_t most_hidden_parts = 4096;

/// Why a reference pose cannot be a standing figure; null if it can.
const char* reference_fault(const Skeleton& skeleton, const CaptureJoints& joints,
                            std::vector<JointTransform> pose) {
    local_to_model(skeleton, pose, pose);
    const auto between = [&](const auto& from, const auto& to) -> Vector3f {
        return pose[to[0]].position + pose[to[1]].position - pose[from[0]].position - pose[from[1]].position;
    };
    if (!(normalized(between(joints.ankles, joints.hips)).y() > 0.7F)) {
        return R"(the hips are not above the ankles; check "up", and that the figure stands in this frame)";
    }
    if (!(between(joints.ankles, joints.toes).z() > 0)) {
        return R"(the toes point backwards; check that "joints" has each left joint before the right)";
    }
    return nullptr;
}

/// An absent node leaves `out` as it is.
void read_metres(const JsonNode& node, float most, float& out) {
    float value = 0;
    if (!node.read(value)) return;
    if (value < 0 || value > most) {
        node.fail(fmt::format("must be from 0 to {:g} m, not {:g}", most, value));
    } else {
        out = value;
    }
}

class ModelReader {
public:
    ModelReader(const JsonNode& section, const std::filesystem::path& data_folder, Errors* warnings)
        : section_(section), sources_(section, data_folder, warnings) {}

    std::optional<Model> read() {
        std::string credit;
        section_["credit"].read(credit);
        bool keys = true;
        section_["keys"].read(keys);
        read_metres(section_["ankle_height"], 10, ankle_height_);
        const JsonNode tolerance = section_["tolerance"];
        const JsonNode hidden = section_["hidden_parts"];
        const JsonNode file = section_["file"];
        const JsonNode reference = section_["reference"];
        const JsonNode clips = file.exists() ? section_["clips"] : section_.required("clips");
        // Nothing else can be checked without a skeleton, and a wrong data folder should be one error.
        if (!sources_.ok() || !read_figure(file, reference)) return std::nullopt;
        read_metres(tolerance, 1, packing_.tolerance);
        take_mesh(hidden);

        const bool complete =
            clips.exists()
                ? read_model_clips(clips.members(), file_, packing_, sources_, model_) && clips.is_object()
                : file_ != nullptr && take_all_clips(file);
        if (!complete) return std::nullopt;
        if (!keys) model_.strip_keys();
        return std::move(model_);
    }

private:
    /// The skeleton and the reference pose. A model of timing alone has neither.
    bool read_figure(const JsonNode& file, const JsonNode& reference) {
        if (!file.exists() && !reference.exists()) return true;
        const JsonNode posed_file = file.exists() ? reference["file"] : reference.required("file");
        const std::array moment{reference["clip"], reference["frame"], reference["time"]};
        file_ = sources_.open(file);
        if (file.exists() && !file_) return false;
        const ModelFile* posed = posed_file.exists() ? sources_.open(posed_file) : file_;
        if (!posed) return false;
        figure_ = file_ ? file_ : posed;
        model_.skeleton = figure_->skeleton;
        packing_ = figure_->packing;

        std::vector<RawKey> pose{{0, posed->reference_pose}};
        if (!read_moment(*posed, moment, pose[0].pose)) return false;
        if (const Status fitted = fit_keys(pose, posed->skeleton, model_.skeleton); !fitted) {
            posed_file.fail("its skeleton is not the model's: " + fitted.errors()[0].cause);
            return false;
        }
        model_.reference_pose = std::move(pose[0].pose);
        if (sources_.is_capture(*posed)) return stand_up(reference.exists() ? reference : file);
        return !section_["joints"].exists() || sources_.legs(model_.skeleton) != nullptr;
    }

    /// Replaces `pose` if the reference names a clip, a frame or a time.
    static bool read_moment(const ModelFile& file, const std::array<JsonNode, 3>& moment,
                            std::vector<JointTransform>& pose) {
        const auto& [clip_node, frame_node, time_node] = moment;
        if (!clip_node.exists() && !frame_node.exists() && !time_node.exists()) return true;
        if (file.baked) {
            for (const JsonNode& node : moment) {
                if (node.exists()) node.fail("a baked file has its reference pose already");
            }
            return false;
        }
        const RawClip* clip = ModelSources::find_clip(file, clip_node, "");
        std::size_t frame = 0;
        if (!clip || !read_frame(frame_node, file, 0, clip->keys.size() - 1, frame)) return false;
        float time = clip->keys[frame].time;
        if (frame_node.exists() && time_node.exists()) time_node.fail(R"(give this or "frame", not both)");
        if (time_node.exists() && !read_seconds(time_node, 0, clip->keys.back().time, time)) return false;
        pose = raw_pose_at(*clip, time);
        return true;
    }

    bool stand_up(const JsonNode& node) {
        const CaptureJoints* legs = sources_.legs(model_.skeleton);
        if (!legs) return false;
        model_.reference_pose = stand_at_origin(model_.skeleton, *legs, model_.reference_pose, ankle_height_);
        const char* fault = reference_fault(model_.skeleton, *legs, model_.reference_pose);
        if (fault) node.fail(fault);
        return fault == nullptr;
    }

    void take_mesh(const JsonNode& hidden) {
        auto mesh = std::make_shared<SkinnedMesh>(figure_ ? figure_->mesh : SkinnedMesh());
        std::vector<std::string> known;
        for (const MeshPart& part : mesh->parts) known.push_back(part.name);
        for (const JsonNode& item : hidden.items(most_hidden_parts)) {
            std::string name;
            if (!item.read(name) || item.is_given_up()) continue;
            if (std::find(known.begin(), known.end(), name) == known.end()) {
                item.fail(unknown_name("part", name, known));
            }
            std::erase_if(mesh->parts, [&](const MeshPart& part) { return part.name == name; });
        }
        if (!mesh->parts.empty()) model_.mesh = std::move(mesh);
    }

    /// Each as if it had an empty entry. `node` is where faults go.
    bool take_all_clips(const JsonNode& node) {
        const Result<JsonFile> empty = JsonFile::parse("{}", "");
        std::vector<std::pair<std::string, JsonNode>> entries;
        for (const RawClip& raw : file_->clips) entries.emplace_back(raw.name, empty->root());
        const bool complete = read_model_clips(entries, file_, packing_, sources_, model_);
        for (const Error& error : empty->finish()) node.fail(error.cause);
        return complete;
    }

    const JsonNode& section_;
    ModelSources sources_;
    float ankle_height_ = 0.08F;
    PackSettings packing_;
    /// The section's "file", and the file that has the skeleton: that one, or else the reference's.
    const ModelFile* file_ = nullptr;
    const ModelFile* figure_ = nullptr;
    Model model_;
};

}  // namespace

std::optional<Model> read_model(const JsonNode& node, const std::filesystem::path& data_folder,
                                Errors* warnings) {
    return ModelReader(node, data_folder, warnings).read();
}

Result<Model> load_model(const std::filesystem::path& path, const std::filesystem::path& data_folder) {
    if (is_baked_file(path)) return load_baked_file(path);
    const Result<JsonFile> file = JsonFile::load(path);
    if (!file) return file.errors();
    file->check_version(1);
    file->root().allow_any_key();
    Errors warnings;
    std::optional<Model> model = read_model(file->root().required("model"), data_folder, &warnings);
    Errors errors = file->finish();
    if (!model || !errors.empty()) return errors;
    Result<Model> result = *std::move(model);
    for (Error& warning : located(std::move(warnings), file->name())) result.warn(std::move(warning));
    return result;
}

}  // namespace lope
