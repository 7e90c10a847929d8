#include "io/model_sources.hpp"

#include <lope/pose/baked.hpp>

#include "core/suggest.hpp"
#include "io/file.hpp"
#include "io/track_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>

namespace lope {
namespace {

bool descends_from(const Skeleton& skeleton, std::size_t joint, std::size_t ancestor) {
    int parent = skeleton.joints()[joint].parent;
    while (parent > static_cast<int>(ancestor))
        parent = skeleton.joints()[static_cast<std::size_t>(parent)].parent;
    return parent == static_cast<int>(ancestor);
}

/// Finds a left and a right joint by the names in `node`, or by `names` if it is absent.
bool read_joint_pair(const JsonNode& node, const std::array<std::string, 2>& names, const Skeleton& skeleton,
                     std::array<std::size_t, 2>& out) {
    const std::vector<JsonNode> items = read_pair(node, "names: the left joint's, then the right's");
    if (node.exists() && items.empty()) return false;
    for (std::size_t side = 0; side < 2; ++side) {
        const auto joint = read_joint_name(node.exists() ? items[side] : node, names[side], skeleton);
        if (!joint) return false;
        out[side] = *joint;
    }
    if (out[0] == out[1]) node.fail("names one joint twice");
    return out[0] != out[1];
}

std::optional<CaptureJoints> read_capture_joints(const JsonNode& node, const Skeleton& skeleton) {
    CaptureJoints joints;
    const bool hips = read_joint_pair(node["hips"], {"LeftUpLeg", "RightUpLeg"}, skeleton, joints.hips);
    const bool ankles = read_joint_pair(node["ankles"], {"LeftFoot", "RightFoot"}, skeleton, joints.ankles);
    const bool toes = read_joint_pair(node["toes"], {"LeftToeBase", "RightToeBase"}, skeleton, joints.toes);
    if (!hips || !ankles || !toes) return std::nullopt;
    const auto hangs = [&](const char* key, std::size_t lower, std::size_t upper) {
        if (descends_from(skeleton, lower, upper)) return true;
        node[key].fail(fmt::format(R"("{}" does not descend from "{}")", skeleton.joints()[lower].name,
                                   skeleton.joints()[upper].name));
        return false;
    };
    for (std::size_t side = 0; side < 2; ++side) {
        if (!hangs("ankles", joints.ankles[side], joints.hips[side]) ||
            !hangs("toes", joints.toes[side], joints.ankles[side])) {
            return std::nullopt;
        }
    }
    return joints;
}

Result<ModelFile> open_raw(const std::filesystem::path& path, const ImportSettings& options) {
    Result<Imported> imported = import_file(path, options);
    if (!imported) return imported.errors();
    Result<ModelFile> file = ModelFile{std::move(*imported)};
    for (const Error& warning : imported.warnings()) file.warn(warning);
    return file;
}

Result<ModelFile> open_baked(const std::filesystem::path& path) {
    Result<Model> model = load_baked_file(path);
    if (!model) return model.errors();
    ModelFile file;
    file.skeleton = std::move(model->skeleton);
    file.reference_pose = std::move(model->reference_pose);
    for (std::size_t i = file.reference_pose.size(); i < file.skeleton.size(); ++i) {
        file.reference_pose.push_back(file.skeleton.joints()[i].rest);
    }
    if (model->mesh) file.mesh = *model->mesh;
    for (const Clip& clip : model->clips) {
        file.clips.push_back(
            {clip.name(), {}, clip.timing().loop, clip.timing().speed, clip.timing().tracks});
    }
    file.baked = std::move(model->clips);
    return file;
}

}  // namespace

bool is_baked_file(const std::filesystem::path& path) {
    // One that is damaged or absent should get the baked loader's error.
    if (lower_case_extension(path) == ".lope") return true;
    if (host_reads_files()) {
        const Result<std::string> bytes = read_file(path);
        return bytes && bytes->starts_with("\x89LOPE");
    }
    // Opening a pipe could wait for ever.
    if (std::error_code fault; !std::filesystem::is_regular_file(path, fault)) return false;
    std::string start(5, '\0');
    std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
    return start == "\x89LOPE";
}

Result<Model> load_baked_file(const std::filesystem::path& path) {
    const Result<std::string> bytes = read_file(path);
    if (!bytes) return bytes.errors();
    return read_baked_model(std::as_bytes(std::span(*bytes)), path_text(path));
}

std::optional<std::size_t> read_joint_name(const JsonNode& node, std::string name, const Skeleton& skeleton) {
    if (node.exists() && !node.read(name)) return std::nullopt;
    if (const std::optional<std::size_t> joint = skeleton.find(name)) return joint;
    std::vector<std::string> known;
    for (const Joint& each : skeleton.joints()) known.push_back(each.name);
    node.fail(unknown_name("joint", name, known));
    return std::nullopt;
}

bool read_frame(const JsonNode& node, const ModelFile& file, std::size_t least, std::size_t most,
                std::size_t& frame) {
    if (!node.exists()) return true;
    if (file.format != ImportFormat::bvh) {
        node.fail("only BVH has frames; give the time in seconds");
        return false;
    }
    std::int64_t value = 0;
    if (!node.read(value, static_cast<std::int64_t>(least), static_cast<std::int64_t>(most))) return false;
    frame = static_cast<std::size_t>(value);
    return true;
}

bool KeyBudget::spend(const JsonNode& node, std::uint64_t joint_keys) {
    if (is_overspent()) return false;
    if (joint_keys > most_joint_keys) {
        node.fail(fmt::format("it comes to over {} joints times keys", most_joint_keys));
        return false;
    }
    spent_ += joint_keys;
    if (is_overspent())
        node.fail(fmt::format("with those before it, it comes to over {} joints times keys",
                              most_joint_keys_in_all));
    return !is_overspent();
}

ModelSources::ModelSources(const JsonNode& section, std::filesystem::path data_folder, Errors* warnings)
    : data_folder_(std::move(data_folder)), warnings_(warnings), legs_node_(section["joints"]) {
    static constexpr const char* axis_names[] = {"x", "y", "z", "-x", "-y", "-z"};
    const auto read_axis = [&](const JsonNode& node) -> std::optional<Axis> {
        std::size_t index = 0;
        if (node.read(index, axis_names)) return static_cast<Axis>(index);
        ok_ = ok_ && !node.exists();
        return std::nullopt;
    };
    options_.up = read_axis(section["up"]).value_or(Axis::y);
    options_.forward = read_axis(section["forward"]);
    if (ok_ && options_.forward &&
        static_cast<int>(*options_.forward) % 3 == static_cast<int>(options_.up) % 3) {
        section["forward"].fail("must be another axis than up");
        ok_ = false;
    }
    const JsonNode unit = section["unit"];
    if (unit.exists() && !unit.read(options_.unit)) ok_ = false;
    if (options_.unit < 1e-6F || options_.unit > 1e3F) {
        unit.fail(fmt::format("must be from 1e-06 to 1000 m, not {:g}", options_.unit));
        ok_ = false;
    }
    if (bool capture = false; section["capture"].read(capture)) capture_ = capture;
}

const ModelFile* ModelSources::open(const JsonNode& node) {
    std::filesystem::path path;
    if (!node.read(path)) return nullptr;
    if (std::string name; !data_folder_.empty() && node.read(name)) path = data_folder_ / portable_path(name);
    const std::filesystem::path identity = file_identity(path);
    auto known = files_.find(identity);
    if (known == files_.end()) {
        if (joint_keys_ > most_joint_keys_in_all) {
            node.fail(
                fmt::format("the files before it come to over {} joints times keys", most_joint_keys_in_all));
            return nullptr;
        }
        known =
            files_.emplace(identity, is_baked_file(path) ? open_baked(path) : open_raw(path, options_)).first;
        if (known->second) take_stock(*known->second);
        for (const Error& warning : known->second.warnings()) warn(warning);
    }
    for (const Error& error : known->second.errors()) node.fail(error.message());
    return known->second ? &*known->second : nullptr;
}

void ModelSources::take_stock(ModelFile& file) {
    for (std::size_t i = 0; i < file.clips.size(); ++i) {
        file.clip_indices.emplace(file.clips[i].name, i);
        joint_keys_ += file.clips[i].keys.size() * file.skeleton.size();
    }
}

const RawClip* ModelSources::find_clip(const ModelFile& file, const JsonNode& node,
                                       const std::string& fallback) {
    if (file.clips.empty()) {
        node.fail("the file has no clips");
        return nullptr;
    }
    if (!node.exists() && file.clips.size() == 1) return file.clips.data();
    if (node.is_number()) {
        std::int64_t index = 0;
        return node.read(index, 0, std::ssize(file.clips) - 1) ? file.clips.data() + index : nullptr;
    }
    std::string name = fallback;
    if (node.exists() && !node.read(name)) return nullptr;
    if (const auto found = file.clip_indices.find(name); found != file.clip_indices.end())
        return &file.clips[found->second];
    if (node.is_given_up()) return nullptr;
    std::vector<std::string> known;
    for (const RawClip& clip : file.clips) known.push_back(clip.name);
    node.fail(name.empty() && !node.exists() ? "is missing" : unknown_name("clip", name, known));
    return nullptr;
}

const CaptureJoints* ModelSources::legs(const Skeleton& skeleton) {
    if (!legs_read_) legs_ = read_capture_joints(legs_node_, skeleton);
    legs_read_ = true;
    return legs_ ? &*legs_ : nullptr;
}

bool ModelSources::is_capture(const ModelFile& file) const {
    return !file.baked && capture_.value_or(file.format == ImportFormat::bvh);
}

void ModelSources::warn(const Error& warning) {
    if (warnings_) warnings_->push_back(warning);
}

}  // namespace lope
