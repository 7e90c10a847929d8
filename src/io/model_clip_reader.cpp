#include <lope/pose/extraction.hpp>

#include "io/clip_edits.hpp"
#include "io/model_sources.hpp"
#include "io/track_reader.hpp"
#include "pose/packed_keys.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace lope {
namespace {

/// In seconds: about a stride, which is what it takes to average the hips' sway out.
constexpr float capture_smoothing = 1;
constexpr float longest_clip = 1e6F;
constexpr float fastest_clip = 1e3F;

/// The nearest joint that both descend from, or the first if there is none.
std::size_t common_ancestor(const Skeleton& skeleton, std::array<std::size_t, 2> joints) {
    while (joints[0] != joints[1]) {
        std::size_t& later = joints[joints[0] > joints[1] ? 0 : 1];
        if (skeleton.joints()[later].parent == Joint::no_parent) return 0;
        later = static_cast<std::size_t>(skeleton.joints()[later].parent);
    }
    return joints[0];
}

void read_root_axes(const JsonNode& node, RootExtraction& settings) {
    static constexpr const char* names[] = {"x", "y", "z", "yaw"};
    if (!node.exists()) return;
    const std::array flags{&settings.x, &settings.y, &settings.z, &settings.yaw};
    for (bool* flag : flags) *flag = false;
    for (const JsonNode& item : node.items()) {
        if (std::size_t axis = 0; item.read(axis, names)) *flags[axis] = true;
    }
}

/// About how many raw keys of one joint take the memory that a finished clip does.
std::size_t as_joint_keys(const Clip& clip) {
    const ClipTracks& tracks = clip.timing().tracks;
    std::size_t keys = tracks.events.size() + tracks.markers.size() + tracks.root.size();
    for (const ClipCurve& curve : tracks.curves) keys += curve.keys.size();
    return keys + clip.key_bytes() / sizeof(JointTransform);
}

/// Each step returns false at a fault that leaves nothing to go on with.
class ModelClipReader {
public:
    ModelClipReader(const JsonNode& node, const Model& model, ModelSources& sources)
        : node_(node), model_(model), sources_(sources) {}

    /// Finds which keys it will have, and counts them.
    bool choose(const std::string& name, const ModelFile* usual, KeyBudget& budget) {
        // Asking makes them known, so that a fault which stops the reading is not followed by false ones.
        for (const char* key : {"loop", "speed", "events", "markers", "curves", "root", "duration"})
            node_[key];
        raw_.name = name;
        node_["loop"].read(raw_.loop);
        if (node_["duration"].exists()) return true;
        for (const char* key : key_sources) node_[key];
        for (const char* key : key_edits) node_[key];
        node_["keys"].read(has_keys_);
        file_ = choose_file(usual);
        take_ = file_ ? ModelSources::find_clip(*file_, node_["clip"], name) : nullptr;
        if (!take_) return false;
        if (file_->baked) return budget.spend(node_, as_joint_keys(baked()));
        by_frames_ = node_["frames"].exists() || node_["start"].exists();
        if (!(by_frames_ ? choose_frames() : choose_seconds())) return false;
        const std::size_t keys = by_frames_ ? frames_[1] - frames_[0] + 1
                                            : keys_after(*take_, seconds_[0], seconds_[1]).size() + 1;
        return budget.spend(node_,
                            std::uint64_t{keys} * std::max(model_.skeleton.size(), file_->skeleton.size()));
    }

    /// Only after a `choose` that worked.
    std::optional<Clip> make(const PackSettings& packing) {
        if (!take_) return read_timing_alone();
        if (file_->baked) return read_baked(baked(), file_->skeleton);
        if (!take_keys() || !prepare() || !read_speed()) return std::nullopt;
        start_loop_at(raw_, start_);
        const float duration = raw_.keys.back().time;
        read_timing(duration);
        return made(has_keys_ ? Clip::create(raw_, model_.skeleton, packing) : keyless(duration));
    }

private:
    static constexpr const char* key_sources[] = {"file", "clip", "keys"};
    static constexpr const char* key_edits[] = {"frames",  "seconds",  "start",      "start_time",
                                                "capture", "airborne", "root_motion"};

    static bool refuse(const JsonNode& node, std::string cause) {
        node.fail(std::move(cause));
        return false;
    }

    const Clip& baked() const {
        return (*file_->baked)[static_cast<std::size_t>(take_ - file_->clips.data())];
    }

    std::optional<Clip> made(Result<Clip> clip) const {
        if (clip) return *std::move(clip);
        node_.fail(to_string(clip.errors()));
        return std::nullopt;
    }

    Result<Clip> keyless(float duration) const {
        return Clip::create_keyless(raw_.name, {duration, raw_.loop, raw_.speed, raw_.tracks});
    }

    std::optional<Clip> read_timing_alone() {
        const auto forbid = [&](const char* key) {
            if (node_[key].exists()) node_[key].fail(R"(a clip with a "duration" takes nothing from a file)");
        };
        std::ranges::for_each(key_sources, forbid);
        std::ranges::for_each(key_edits, forbid);
        float duration = 0;
        if (!read_seconds(node_["duration"], 0, longest_clip, duration) || !read_speed()) return std::nullopt;
        read_timing(duration);
        return made(keyless(duration));
    }

    void read_timing(float duration) {
        const JsonNode root = node_["root"];
        if (root.exists() && node_["root_motion"].exists())
            root.fail(R"(give this or "root_motion", not both)");
        read_tracks(node_, duration, raw_.tracks);
        if (!root.exists() || node_["speed"].exists()) return;
        const std::vector<RootKey>& keys = raw_.tracks.root;
        float distance = 0;
        for (std::size_t i = 1; i < keys.size(); ++i) {
            distance += length(
                flatten(keys[i].motion.translation - keys[i - 1].motion.translation, Vector3f::UnitY()));
        }
        raw_.speed = duration > 0 ? distance / duration : 0;
    }

    /// The entry's own, or else the model's. Null if there is none to use.
    const ModelFile* choose_file(const ModelFile* usual) {
        const JsonNode node = usual ? node_["file"] : node_.required("file");
        if (!node.exists()) return usual;
        if (model_.skeleton.size() > 0) return sources_.open(node);
        node.fail(R"(the model needs a "file" or a "reference" for its skeleton)");
        return nullptr;
    }

    /// Packed keys are final, but the name and the tracks are not.
    std::optional<Clip> read_baked(const Clip& baked, const Skeleton& skeleton) {
        for (const char* key : key_edits) {
            if (node_[key].exists()) node_[key].fail("a baked clip's keys are final; set this before baking");
        }
        const auto same = [](const Joint& a, const Joint& b) {
            return a.name == b.name && a.parent == b.parent;
        };
        if (!std::ranges::equal(skeleton.joints(), model_.skeleton.joints(), same)) {
            node_["file"].fail("its joints are not the model's, in the same order");
            return std::nullopt;
        }
        if (!node_["loop"].exists()) raw_.loop = baked.timing().loop;
        raw_.speed = baked.timing().speed;
        raw_.tracks = baked.timing().tracks;
        if (!read_speed()) return std::nullopt;
        read_timing(baked.timing().duration);
        std::optional<Clip> clip = made(keyless(baked.timing().duration));
        if (const PackedKeys* packed = PackedKeys::of(baked); clip && has_keys_ && packed)
            PackedKeys::give(*packed, *clip);
        return clip;
    }

    bool take_keys() {
        const JsonNode file_node = node_["file"];
        capture_ = sources_.is_capture(*file_);
        node_["capture"].read(capture_);
        if (start_ > 0 && !raw_.loop) {
            return refuse(node_[by_frames_ ? "start" : "start_time"], "only a loop can start in the middle");
        }
        if (!by_frames_) raw_.keys = keys_between(*take_, seconds_[0], seconds_[1]);
        // Frames are evenly spaced, so the take's own first times are those of any range.
        for (std::size_t i = frames_[0]; by_frames_ && i <= frames_[1]; ++i) {
            raw_.keys.push_back({take_->keys[i - frames_[0]].time, take_->keys[i].pose});
        }
        const Status fitted = fit_keys(raw_.keys, file_->skeleton, model_.skeleton);
        if (!fitted) return refuse(file_node, "its skeleton is not the model's: " + fitted.errors()[0].cause);
        for (const Error& warning : fitted.warnings()) sources_.warn(file_node, warning.cause);
        return true;
    }

    bool choose_frames() {
        const ModelFile& file = *file_;
        const RawClip& take = *take_;
        for (const char* key : {"seconds", "start_time"}) {
            if (node_[key].exists()) return refuse(node_[key], "give frames or seconds, not both");
        }
        std::size_t first = 0;
        std::size_t last = take.keys.size() - 1;
        const std::vector<JsonNode> ends =
            read_pair(node_["frames"], "numbers: the first frame and the last");
        if (node_["frames"].exists() && (ends.empty() || !read_frame(ends[0], file, first, last, first) ||
                                         !read_frame(ends[1], file, first, last, last))) {
            return false;
        }
        std::size_t start = first;
        if (!read_frame(node_["start"], file, first, last, start)) return false;
        frames_ = {first, last};
        start_ = take.keys[start - first].time;
        return true;
    }

    bool choose_seconds() {
        const RawClip& take = *take_;
        const auto read_time = [&](const JsonNode& node, float least, float most, float& time) {
            if (!read_seconds(node, least, most, time)) return false;
            time = std::clamp(snapped_to_key(take, time), least, most);
            return true;
        };
        float from = 0;
        float to = take.keys.back().time;
        const std::vector<JsonNode> ends =
            read_pair(node_["seconds"], "numbers: the first time and the last");
        if (node_["seconds"].exists() &&
            (ends.empty() || !read_time(ends[0], from, to, from) || !read_time(ends[1], from, to, to))) {
            return false;
        }
        float start = from;
        if (node_["start_time"].exists() && !read_time(node_["start_time"], from, to, start)) return false;
        seconds_ = {from, to};
        start_ = start - from;
        return true;
    }

    /// Leaves the keys in place over the origin.
    bool prepare() {
        const JsonNode root_motion = node_["root_motion"];
        bool extract = root_motion.exists();
        if (root_motion.is_bool()) root_motion.read(extract);
        bool airborne = false;
        node_["airborne"].read(airborne);
        if (!capture_) {
            if (airborne) return refuse(node_["airborne"], R"(is only for a clip that is a "capture")");
            return !extract || extract_root(root_motion, {});
        }
        const CaptureJoints* legs = sources_.legs(model_.skeleton);
        if (!legs) return false;
        straighten_take(model_.skeleton, *legs, raw_);
        const RootExtraction hips{.joint = common_ancestor(model_.skeleton, legs->hips),
                                  .smoothing = capture_smoothing};
        if (!extract) remove_steady_travel(model_.skeleton, *legs, raw_);
        if (extract && !extract_root(root_motion, hips)) return false;
        settle_take(model_.skeleton, *legs, model_.reference_pose, airborne, raw_);
        return true;
    }

    bool extract_root(const JsonNode& node, RootExtraction settings) {
        bool recentre = true;
        if (!node.is_bool()) {
            read_root_axes(node["axes"], settings);
            read_seconds(node["smoothing"], 0, 60, settings.smoothing);
            node["recentre"].read(recentre);
            const std::string& usual = model_.skeleton.joints()[settings.joint].name;
            const std::optional<std::size_t> joint = read_joint_name(node["joint"], usual, model_.skeleton);
            if (!joint) return false;
            settings.joint = *joint;
        }
        std::span<const JointTransform> reference;
        if (recentre) reference = model_.reference_pose;
        const Status extracted = extract_root_motion(raw_, model_.skeleton, settings, reference);
        if (!extracted) return refuse(node, to_string(extracted.errors()));
        if (raw_.tracks.root.empty()) {
            sources_.warn(node, fmt::format("\"{}\" does not move on these axes, so there is none",
                                            model_.skeleton.joints()[settings.joint].name));
        }
        return true;
    }

    bool read_speed() {
        static constexpr const char* ways[] = {"feet"};
        const JsonNode speed = node_["speed"];
        if (!speed.is_string() || raw_.keys.empty()) {
            if (!speed.read(raw_.speed) || (raw_.speed >= 0 && raw_.speed <= fastest_clip)) return true;
            return refuse(speed,
                          fmt::format("must be from 0 to {:g} m/s, not {:g}", fastest_clip, raw_.speed));
        }
        std::size_t way = 0;
        const CaptureJoints* legs = speed.read(way, ways) ? sources_.legs(model_.skeleton) : nullptr;
        if (legs) raw_.speed = planted_speed(model_.skeleton, *legs, raw_);
        return legs != nullptr;
    }

    const JsonNode& node_;
    const Model& model_;
    ModelSources& sources_;
    const ModelFile* file_ = nullptr;
    const RawClip* take_ = nullptr;  ///< Null for a clip of timing alone.
    /// The first and the last of the take, one way or the other.
    bool by_frames_ = false;
    std::array<std::size_t, 2> frames_{};
    std::array<float, 2> seconds_{};
    bool has_keys_ = true;
    RawClip raw_;
    bool capture_ = false;
    /// The time in the trimmed clip that becomes a loop's start.
    float start_ = 0;
};

}  // namespace

bool read_model_clips(std::span<const std::pair<std::string, JsonNode>> entries, const ModelFile* file,
                      const PackSettings& packing, ModelSources& sources, Model& model) {
    KeyBudget budget;
    std::vector<ModelClipReader> readers;
    for (const auto& [name, entry] : entries) {
        if (!readers.emplace_back(entry, model, sources).choose(name, file, budget)) readers.pop_back();
    }
    if (budget.is_overspent()) return false;
    for (ModelClipReader& reader : readers) {
        // Its raw keys go once it is packed.
        std::optional<Clip> clip = ModelClipReader(std::move(reader)).make(packing);
        if (clip) model.clips.push_back(*std::move(clip));
    }
    return model.clips.size() == entries.size();
}

}  // namespace lope
