#include "io/take_reader.hpp"

#include "core/suggest.hpp"
#include "io/clip_edits.hpp"
#include "io/track_reader.hpp"

#include <algorithm>

namespace lope {
namespace {

/// Seconds in a take's source.
struct TakePart {
    float from = 0;
    float to = 0;
};

/// Where a take's keys come from. `clip` is null if they cannot be had, and `file` for one of the model's
/// clips.
struct TakeSource {
    const ModelFile* file = nullptr;
    const RawClip* clip = nullptr;
};

/// The "frames" or "seconds" of a node, within `whole`, which is what it gives by default.
TakePart read_take_part(const JsonNode& node, const TakeSource& source, const TakePart& whole) {
    const std::vector<JsonNode> frames = read_pair(node["frames"], "numbers: the first frame and the last");
    const std::vector<JsonNode> seconds = read_pair(node["seconds"], "numbers: the first time and the last");
    if (!frames.empty() && !seconds.empty()) node["seconds"].fail("give frames or seconds, not both");
    if (source.clip == nullptr) return whole;
    TakePart part = whole;
    if (!seconds.empty()) {
        read_seconds(seconds[0], whole.from, whole.to, part.from);
        read_seconds(seconds[1], part.from, whole.to, part.to);
        return {snapped_to_key(*source.clip, part.from), snapped_to_key(*source.clip, part.to)};
    }
    if (frames.empty()) return whole;
    if (source.file == nullptr || source.file->baked) {
        node["frames"].fail("only BVH has frames; give the time in seconds");
        return whole;
    }
    const std::vector<RawKey>& keys = source.clip->keys;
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

/// `unpacked` is room for the keys of a clip that came packed.
TakeSource find_take_source(const JsonNode& node, const Model& model, ModelSources* files,
                            RawClip& unpacked) {
    const JsonNode file_node = node["file"];
    const JsonNode clip_node = node["clip"];
    if (!file_node.exists()) {
        std::string name;
        if (!clip_node.read(name)) return {};
        const Clip* clip = model.find_clip(name);
        std::vector<std::string> known;
        for (const Clip& each : model.clips) known.push_back(each.name());
        if (clip == nullptr) clip_node.fail(unknown_name("clip", name, known));
        if (clip != nullptr) unpacked = unpack(*clip);
        return {nullptr, clip != nullptr ? &unpacked : nullptr};
    }
    const ModelFile* file = files != nullptr ? files->open(file_node) : nullptr;
    const RawClip* clip = file != nullptr ? ModelSources::find_clip(*file, clip_node, "") : nullptr;
    if (clip == nullptr || !file->baked) return {file, clip};
    unpacked = unpack((*file->baked)[static_cast<std::size_t>(clip - file->clips.data())]);
    return {file, &unpacked};
}

/// Only raw keys can be cut; a finished clip's loop and tracks belong to the whole of it.
void take_keys(const JsonNode& node, const TakeSource& source, const TakePart& part, const Model& model,
               ModelSources* files, RawClip& clip) {
    clip = *source.clip;
    if (part.from > 0 || part.to < clip.keys.back().time) {
        if (source.file == nullptr || source.file->baked) {
            node["seconds"].fail(R"(a finished clip cannot be cut; give a range with "exclude")");
            return;
        }
        clip.keys = keys_between(*source.clip, part.from, part.to);
    }
    if (source.file == nullptr) return;
    const Status fitted = fit_keys(clip.keys, source.file->skeleton, model.skeleton);
    if (!fitted) node["file"].fail("its skeleton is not the model's: " + fitted.errors()[0].cause);
    for (const Error& warning : fitted.warnings()) files->warn(node["file"], warning.cause);
}

}  // namespace

void read_take_copies(const JsonNode& node, MatchingTake& take) {
    node["mirror"].read(take.mirror);
    const JsonNode rates = node["rates"];
    if (!rates.exists()) return;
    take.rates.clear();
    for (const JsonNode& item : rates.items()) {
        if (item.read(take.rates.emplace_back(1.0F)) &&
            !(take.rates.back() >= 0.1F && take.rates.back() <= 10)) {
            item.fail("must be from 0.1 to 10");
        }
    }
    if (rates.is_array() && take.rates.empty()) rates.fail("needs at least one");
}

void read_take(const JsonNode& node, const Model* model, ModelSources* files, MatchingTake& take) {
    if (!node.is_object()) return node.fail(R"(expected an object, with a "file" or a "clip")");
    if (!node["file"].exists() && !node["clip"].exists())
        node.fail(R"(needs a "file", or the "clip" of the model's)");
    node["clip"];
    if (node["file"].exists() && files == nullptr) {
        node["file"].fail(R"(takes from files need the description to have a "model", for their units)");
    }
    read_take_copies(node, take);
    RawClip unpacked;
    TakeSource source = model != nullptr ? find_take_source(node, *model, files, unpacked) : TakeSource();
    if (source.clip != nullptr && source.clip->keys.empty()) {
        node["clip"].fail("has no joint keys, or lasts over an hour");
        source.clip = nullptr;
    }
    const TakePart part =
        read_take_part(node, source, {0, source.clip != nullptr ? source.clip->keys.back().time : 0});
    if (source.clip != nullptr) take_keys(node, source, part, *model, files, take.clip);

    for (const JsonNode& item : node["ranges"].items()) {
        const TakePart own = read_take_part(item, source, part);
        MatchingRange& range = take.ranges.emplace_back();
        range.start = std::max(own.from - part.from, 0.0F);
        range.end = std::max(own.to - part.from, range.start);
        read_labels(item, range);
        item["exclude"].read(range.exclude);
    }
    read_labels(node, take.ranges.emplace_back());
}

}  // namespace lope
