#include <lope/io/animation.hpp>
#include <lope/io/bvh.hpp>

#include "core/suggest.hpp"
#include "io/animation_readers.hpp"
#include "io/capture.hpp"
#include "io/file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace lope {
namespace {

using JointNames = std::array<std::string, 2>;

/// The plain settings of a "model" section.
struct ModelSettings {
    float unit = 1;
    Axis up = Axis::y;
    float ankle_height = 0.08F;

    static const FieldTable& fields() {
        static constexpr const char* axis_names[] = {"x", "y", "z", "-x", "-y", "-z"};
        static constexpr Field list[] = {
            LOPE_FIELD(ModelSettings, unit, .unit = "m", .min = 1e-6F, .max = 1e3F),
            LOPE_FIELD(ModelSettings, up, .choices = axis_names),
            LOPE_FIELD(ModelSettings, ankle_height, .unit = "m", .min = 0, .max = 10),
        };
        static constexpr auto table = make_table<ModelSettings>(list);
        return table;
    }
};

bool descends_from(const Skeleton& skeleton, std::size_t joint, std::size_t ancestor) {
    int parent = skeleton.joints()[joint].parent;
    while (parent > static_cast<int>(ancestor))
        parent = skeleton.joints()[static_cast<std::size_t>(parent)].parent;
    return parent == static_cast<int>(ancestor);
}

/// Empty if one skeleton's poses fit the other.
std::string skeleton_mismatch(const Skeleton& found, const Skeleton& wanted) {
    for (std::size_t i = 0; i < std::min(found.size(), wanted.size()); ++i) {
        const Joint& a = found.joints()[i];
        const Joint& b = wanted.joints()[i];
        if (a.name != b.name) return fmt::format(R"(joint {} is "{}", not "{}")", i, a.name, b.name);
        if (a.parent != b.parent) return fmt::format("\"{}\" has another parent", a.name);
    }
    if (found.size() == wanted.size()) return {};
    return fmt::format("it has {} joints, not {}", found.size(), wanted.size());
}

/// Finds a left and a right joint by the names in `node`, or by `names` if it is absent.
bool read_joint_pair(const JsonNode& node, JointNames names, const Skeleton& skeleton,
                     std::array<std::size_t, 2>& out) {
    const std::vector<JsonNode> items = node.items();
    if (node.exists() && items.size() != 2) {
        if (node.is_array()) node.fail("expected two names: the left joint's, then the right's");
        return false;
    }
    for (std::size_t side = 0; side < 2; ++side) {
        if (node.exists() && !items[side].read(names[side])) return false;
        const std::optional<std::size_t> joint = skeleton.find(names[side]);
        if (!joint) {
            std::vector<std::string> known;
            for (const Joint& each : skeleton.joints()) known.push_back(each.name);
            node.fail(unknown_name("joint", names[side], known));
            return false;
        }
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

/// An absent node leaves `frame` as it is.
bool read_frame(const JsonNode& node, std::size_t least, std::size_t most, std::size_t& frame) {
    auto value = static_cast<std::int64_t>(frame);
    if (node.exists() &&
        !node.read(value, static_cast<std::int64_t>(least), static_cast<std::int64_t>(most))) {
        return false;
    }
    frame = static_cast<std::size_t>(value);
    return true;
}

/// Narrows `first` and `last` to the range in the node, if it is present.
bool read_frame_range(const JsonNode& node, std::size_t& first, std::size_t& last) {
    if (!node.exists()) return true;
    const std::vector<JsonNode> ends = node.items();
    if (ends.size() != 2) {
        if (node.is_array()) node.fail("expected two numbers: the first frame and the last");
        return false;
    }
    return read_frame(ends[0], first, last, first) && read_frame(ends[1], first, last, last);
}

/// Makes a closed loop of evenly spaced keys begin at another of them.
void start_loop_at(std::vector<RawKey>& keys, std::size_t start) {
    const std::vector<RawKey> old = keys;
    for (std::size_t i = 0; i < keys.size(); ++i) keys[i].pose = old[(i + start) % (keys.size() - 1)].pose;
}

class ModelReader {
public:
    ModelReader(const std::filesystem::path& data_folder, Errors* warnings)
        : data_folder_(data_folder), warnings_(warnings) {}

    std::optional<Model> read(const JsonNode& node) {
        read_fields(node, settings_);
        std::string credit;
        node["credit"].read(credit);
        const JsonNode reference = node.required("reference");
        const JsonNode joints = node["joints"];
        const JsonNode clips = node.required("clips");
        // Nothing else can be checked without a skeleton, and a wrong data folder should be one error.
        if (!validate(ModelSettings::fields(), &settings_).empty() || !read_reference(reference, joints)) {
            return std::nullopt;
        }
        bool complete = clips.is_object();
        for (const auto& [name, entry] : clips.members()) complete = read_clip(name, entry) && complete;
        if (!complete) return std::nullopt;
        return std::move(model_);
    }

private:
    std::optional<Bvh> read_take(const JsonNode& node) {
        std::filesystem::path path;
        if (!node.read(path)) return std::nullopt;
        if (std::string name; !data_folder_.empty() && node.read(name)) path = data_folder_ / text_path(name);
        // Facing is measured, so any axis that is not up will do for forward.
        const bool z_up = settings_.up == Axis::z || settings_.up == Axis::minus_z;
        Result<Bvh> bvh = load_bvh(path, {settings_.unit, settings_.up, z_up ? Axis::minus_y : Axis::z});
        if (!bvh) {
            for (const Error& error : bvh.errors()) node.fail(error.message());
            return std::nullopt;
        }
        for (const Error& warning : bvh.warnings()) warn(warning);
        return *std::move(bvh);
    }

    /// One file may serve several clips.
    void warn(const Error& warning) {
        const auto same = [&](const Error& other) { return other.message() == warning.message(); };
        if (warnings_ && std::none_of(warnings_->begin(), warnings_->end(), same))
            warnings_->push_back(warning);
    }

    bool read_reference(const JsonNode& node, const JsonNode& joints_node) {
        const JsonNode frame_node = node["frame"];
        std::optional<Bvh> take = read_take(node.required("file"));
        std::size_t frame = 0;
        if (!take || !read_frame(frame_node, 0, take->clip.keys.size() - 1, frame)) return false;
        const std::optional<CaptureJoints> joints = read_capture_joints(joints_node, take->skeleton);
        if (!joints) return false;
        joints_ = *joints;
        model_.skeleton = std::move(take->skeleton);
        model_.reference_pose =
            stand_at_origin(model_.skeleton, joints_, take->clip.keys[frame].pose, settings_.ankle_height);
        const char* fault = reference_fault(model_.skeleton, joints_, model_.reference_pose);
        if (fault) node.fail(fault);
        return fault == nullptr;
    }

    bool read_clip(const std::string& name, const JsonNode& node) {
        RawClip raw{.name = name};
        bool airborne = false;
        node["loop"].read(raw.loop);
        node["airborne"].read(airborne);
        const JsonNode file = node.required("file");
        const JsonNode frames = node["frames"];
        const JsonNode start_node = node["start"];
        std::optional<Bvh> take = read_take(file);
        if (!take) return false;
        if (const std::string why = skeleton_mismatch(take->skeleton, model_.skeleton); !why.empty()) {
            file.fail("its skeleton is not the reference's: " + why);
            return false;
        }
        std::vector<RawKey>& keys = take->clip.keys;
        std::size_t first = 0;
        std::size_t last = keys.size() - 1;
        if (!read_frame_range(frames, first, last)) return false;
        std::size_t start = first;
        if (!read_frame(start_node, first, last, start)) return false;
        if (start != first && !raw.loop) {
            start_node.fail("only a loop can start in the middle");
            return false;
        }
        // Frames are evenly spaced, so the take's own first times are those of any range.
        for (std::size_t i = first; i <= last; ++i)
            raw.keys.push_back({keys[i - first].time, std::move(keys[i].pose)});
        pose_in_place(model_.skeleton, joints_, model_.reference_pose, airborne, raw);
        if (start != first) start_loop_at(raw.keys, start - first);

        Result<Clip> clip = Clip::create(raw, model_.skeleton);
        if (!clip) {
            node.fail(to_string(clip.errors()));
            return false;
        }
        model_.clips.push_back(*std::move(clip));
        return true;
    }

    const std::filesystem::path& data_folder_;
    Errors* warnings_;
    ModelSettings settings_;
    CaptureJoints joints_;
    Model model_;
};

}  // namespace

std::optional<Model> read_model(const JsonNode& node, const std::filesystem::path& data_folder,
                                Errors* warnings) {
    return ModelReader(data_folder, warnings).read(node);
}

Result<Model> load_model(const std::filesystem::path& path, const std::filesystem::path& data_folder) {
    const Result<JsonFile> file = JsonFile::load(path);
    if (!file) return file.errors();
    file->check_version(1);
    file->root().allow_any_key();
    Errors warnings;
    std::optional<Model> model = read_model(file->root().required("model"), data_folder, &warnings);
    Errors errors = file->finish();
    if (!model || !errors.empty()) return errors;
    Result<Model> result = *std::move(model);
    for (Error& warning : warnings) result.warn(std::move(warning));
    return result;
}

}  // namespace lope
