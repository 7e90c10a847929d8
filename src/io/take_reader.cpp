#include "io/take_reader.hpp"

#include "core/suggest.hpp"
#include "io/clip_edits.hpp"
#include "io/track_reader.hpp"

#include <algorithm>
#include <cmath>

namespace lope {
namespace {

constexpr std::size_t most_take_rates = 64;
constexpr std::size_t most_take_ranges = 4096;
/// As `unpack` has them: keys a second, and the longest clip in seconds.
constexpr double unpacked_rate = 120;
constexpr float longest_unpacked = 3600;

/// Seconds in a take's source.
struct TakePart {
    float from = 0;
    float to = 0;
};

/// Where a take's keys come from: a file's raw clip, or a packed one. If neither, they cannot be had.
struct TakeSource {
    const ModelFile* file = nullptr;  ///< Null for one of the model's clips.
    const RawClip* raw = nullptr;
    const Clip* packed = nullptr;

    bool is_found() const { return raw != nullptr || packed != nullptr; }
    float duration() const { return raw ? raw->keys.back().time : packed->timing().duration; }

    /// The time of a key, if one is near.
    float snapped(float time) const {
        if (raw) return snapped_to_key(*raw, time);
        const float steps = std::ceil(duration() * static_cast<float>(unpacked_rate));
        const float step = steps > 0 ? std::floor(time / duration() * steps + 0.5F) : 0;
        const float key = step >= steps ? duration() : duration() * step / steps;
        return std::abs(key - time) <= 0.001F ? key : time;
    }
};

/// The "frames" or "seconds" of a node, within `whole`, which is what it gives by default.
TakePart read_take_part(const JsonNode& node, const TakeSource& source, const TakePart& whole) {
    const std::vector<JsonNode> frames = read_pair(node["frames"], "numbers: the first frame and the last");
    const std::vector<JsonNode> seconds = read_pair(node["seconds"], "numbers: the first time and the last");
    if (!frames.empty() && !seconds.empty()) node["seconds"].fail("give frames or seconds, not both");
    if (!source.is_found()) return whole;
    TakePart part = whole;
    if (!seconds.empty()) {
        read_seconds(seconds[0], whole.from, whole.to, part.from);
        read_seconds(seconds[1], part.from, whole.to, part.to);
        return {source.snapped(part.from), source.snapped(part.to)};
    }
    if (frames.empty()) return whole;
    if (source.raw == nullptr) {
        node["frames"].fail("only BVH has frames; give the time in seconds");
        return whole;
    }
    const std::vector<RawKey>& keys = source.raw->keys;
    const auto key_at = [&](float time) {
        return std::min(
            static_cast<std::size_t>(std::ranges::lower_bound(keys, time, {}, &RawKey::time) - keys.begin()),
            keys.size() - 1);
    };
    std::size_t first = key_at(whole.from);
    std::size_t last = key_at(whole.to);
    read_frame(frames[0], *source.file, first, last, first);
    read_frame(frames[1], *source.file, first, last, last);
    return {keys[first].time, keys[last].time};
}

void read_labels(const JsonNode& node, MatchingRange& range) {
    for (const JsonNode& item : node["tags"].items()) {
        std::string tag;
        if (item.read(tag) && tag.empty()) item.fail("a tag needs a name");
        range.tags.push_back(std::move(tag));
    }
    if (node["bias"].read(range.bias) && std::abs(range.bias) > 1000)
        node["bias"].fail("must be from -1000 to 1000");
}

void read_take_copies(const JsonNode& node, MatchingTake& take) {
    node["mirror"].read(take.mirror);
    const JsonNode rates = node["rates"];
    if (!rates.exists()) return;
    take.rates.clear();
    for (const JsonNode& item : rates.items(most_take_rates)) {
        if (item.read(take.rates.emplace_back(1.0F)) &&
            !(take.rates.back() >= 0.1F && take.rates.back() <= 10)) {
            item.fail("must be from 0.1 to 10");
        }
    }
    if (rates.is_empty_array()) rates.fail("needs at least one");
}

/// Reads every take, and counts their keys, before it copies any.
class TakeReader {
public:
    TakeReader(const Model* model, ModelSources* files) : model_(model), files_(files) {
        if (model == nullptr) return;
        for (const Clip& clip : model->clips) clips_.emplace(clip.name(), &clip);
    }

    /// All but its keys.
    void plan(const JsonNode& node, MatchingTake& take) {
        Plan& plan = plans_.emplace_back(Plan{node});
        if (!node.is_object()) return node.fail(R"(expected an object, with a "file" or a "clip")");
        if (!node["file"].exists() && !node["clip"].exists())
            node.fail(R"(needs a "file", or the "clip" of the model's)");
        node["clip"];
        if (node["file"].exists() && files_ == nullptr) {
            node["file"].fail(R"(takes from files need the description to have a "model", for their units)");
        }
        read_take_copies(node, take);
        if (model_ != nullptr) plan.source = find_source(node);
        const Clip* packed = plan.source.packed;
        if (packed != nullptr &&
            (packed->joint_count() == 0 || packed->timing().duration > longest_unpacked)) {
            node["clip"].fail("has no joint keys, or lasts over an hour");
            plan.source = {};
        }
        plan.part =
            read_take_part(node, plan.source, {0, plan.source.is_found() ? plan.source.duration() : 0});

        for (const JsonNode& item : node["ranges"].items(most_take_ranges)) {
            const TakePart own = read_take_part(item, plan.source, plan.part);
            MatchingRange& range = take.ranges.emplace_back();
            range.start = std::max(own.from - plan.part.from, 0.0F);
            range.end = std::max(own.to - plan.part.from, range.start);
            read_labels(item, range);
            item["exclude"].read(range.exclude);
        }
        read_labels(node, take.ranges.emplace_back());
        if (plan.source.is_found() && !count_keys(plan, take)) plan.source = {};
    }

    /// Only raw keys can be cut; a finished clip's loop and tracks belong to the whole of it.
    void take_keys(std::size_t index, RawClip& clip) const {
        const auto& [node, source, part] = plans_[index];
        if (!source.is_found() || budget_.is_overspent()) return;
        const bool is_cut = part.from > 0 || part.to < source.duration();
        if (source.packed != nullptr) {
            if (is_cut)
                return node["seconds"].fail(R"(a finished clip cannot be cut; give a range with "exclude")");
            clip = unpack(*source.packed);
        } else {
            const RawClip& raw = *source.raw;
            clip = {raw.name, is_cut ? keys_between(raw, part.from, part.to) : raw.keys, raw.loop, raw.speed,
                    raw.tracks};
        }
        if (source.file == nullptr) return;
        const Status fitted = fit_keys(clip.keys, source.file->skeleton, model_->skeleton);
        if (!fitted) node["file"].fail("its skeleton is not the model's: " + fitted.errors()[0].cause);
        for (const Error& warning : fitted.warnings()) files_->warn(node["file"], warning.cause);
    }

private:
    struct Plan {
        JsonNode node;
        TakeSource source;
        TakePart part;
    };

    TakeSource find_source(const JsonNode& node) const {
        const JsonNode file_node = node["file"];
        const JsonNode clip_node = node["clip"];
        if (!file_node.exists()) return {.packed = find_own_clip(clip_node)};
        const ModelFile* file = files_ != nullptr ? files_->open(file_node) : nullptr;
        const RawClip* clip = file != nullptr ? ModelSources::find_clip(*file, clip_node, "") : nullptr;
        if (clip == nullptr || !file->baked) return {file, clip};
        return {file, nullptr, &(*file->baked)[static_cast<std::size_t>(clip - file->clips.data())]};
    }

    const Clip* find_own_clip(const JsonNode& node) const {
        std::string name;
        if (!node.read(name) || node.is_given_up()) return nullptr;
        if (const auto found = clips_.find(name); found != clips_.end()) return found->second;
        std::vector<std::string> known;
        for (const Clip& clip : model_->clips) known.push_back(clip.name());
        node.fail(unknown_name("clip", name, known));
        return nullptr;
    }

    /// The database holds a clip for each rate, and for the mirror image of each.
    bool count_keys(const Plan& plan, const MatchingTake& take) {
        const auto& [node, source, part] = plan;
        const std::uint64_t keys =
            1 + (source.raw ? keys_after(*source.raw, part.from, part.to).size()
                            : static_cast<std::size_t>(std::ceil(source.duration() * unpacked_rate)));
        const std::size_t joints =
            std::max(model_->skeleton.size(), source.file ? source.file->skeleton.size() : 0);
        bool fits = true;
        for (std::size_t i = 0; fits && i < take.rates.size() * (take.mirror ? 2 : 1); ++i)
            fits = budget_.spend(node, keys * joints);
        return fits && !take.rates.empty();
    }

    const Model* model_;
    ModelSources* files_;
    std::map<std::string_view, const Clip*> clips_;
    std::vector<Plan> plans_;
    KeyBudget budget_;
};

}  // namespace

TakeList::TakeList(const JsonNode& root) {
    read_take_copies(root, usual);
    nodes = root.required("takes").items();
    if (root["takes"].is_empty_array()) root["takes"].fail("there are none, so the database would be empty");
}

std::vector<MatchingTake> TakeList::read(const Model* model, ModelSources* files,
                                         const MatchingProgress& progress) const {
    TakeReader reader(model, files);
    std::vector<MatchingTake> takes;
    for (const JsonNode& node : nodes) {
        if (progress)
            progress("reading", static_cast<float>(takes.size()) / static_cast<float>(nodes.size()));
        reader.plan(node, takes.emplace_back(usual));
    }
    for (std::size_t i = 0; i < takes.size(); ++i) reader.take_keys(i, takes[i].clip);
    return takes;
}

}  // namespace lope
