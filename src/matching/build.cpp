#include <lope/pose/extraction.hpp>

#include "matching/features.hpp"
#include "matching/footing.hpp"
#include "matching/mirror.hpp"
#include "pose/packed_keys.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace lope {
namespace {

constexpr float longest_take = 3600;
/// Times that differ by less are the same moment, written with different rounding.
constexpr float time_slack = 1e-4F;

std::optional<Error> range_fault(const MatchingRange& range, float duration) {
    if (!(range.start >= 0 && range.start <= duration + time_slack)) {
        return Error{"", "start", fmt::format("{} s is outside the take's {} s", range.start, duration)};
    }
    if (!(range.end >= range.start)) return Error{"", "end", "is before the start"};
    if (!(std::abs(range.bias) <= 1000)) return Error{"", "bias", "must be from -1000 to 1000"};
    if (std::ranges::count(range.tags, "") > 0) return Error{"", "tags", "one has no name"};
    return std::nullopt;
}

/// What must hold before a take can be sampled.
Errors check_take(const MatchingTake& take, const Skeleton& skeleton) {
    const RawClip& clip = take.clip;
    if (clip.keys.empty()) return {{"", "", fmt::format(R"(clip "{}" has no joint keys)", clip.name)}};
    for (std::size_t i = 0; i < clip.keys.size(); ++i) {
        if (const std::string fault = raw_key_fault(clip.keys, i, skeleton); !fault.empty()) {
            return {{"", "", fmt::format(R"(clip "{}", key {}: {})", clip.name, i, fault)}};
        }
    }
    const float duration = clip.keys.back().time;
    if (duration > longest_take)
        return {{"", "", fmt::format("lasts {} s, but the most is an hour", duration)}};
    Errors errors = Clip::create_keyless(clip.name, {duration, clip.loop, clip.speed, clip.tracks}).errors();
    if (take.rates.empty() ||
        !std::ranges::all_of(take.rates, [](float rate) { return rate >= 0.1F && rate <= 10; })) {
        errors.push_back({"", "rates", "needs at least one, and each must be from 0.1 to 10"});
    }
    for (std::size_t i = 0; i < take.ranges.size(); ++i) {
        if (const std::optional<Error> fault = range_fault(take.ranges[i], duration)) {
            errors.push_back(located({*fault}, "", fmt::format("ranges[{}]", i))[0]);
        }
    }
    return errors;
}

/// Gives a take root motion and contacts, whichever way it came.
Result<RawClip> prepare_take(RawClip clip, const MatchingBody& body, const MatchingSettings& settings) {
    const float duration = clip.keys.back().time;
    if (clip.tracks.root.empty() && clip.speed > 0) {
        clip.tracks.root = {{0, {}}, {duration, {Vector3f(0, 0, clip.speed * duration), 0}}};
    } else if (clip.tracks.root.empty()) {
        // A clip that knows its contacts was made for a game, and stands where it is meant to.
        const bool is_raw = std::ranges::count(clip.tracks.curves, "left_contact", &ClipCurve::name) == 0;
        if (is_raw && settings.level) level_floor(body, settings, clip);
        const RootExtraction extraction{.joint = body.hips, .smoothing = settings.smoothing};
        const Status extracted =
            is_raw ? extract_root_motion(clip, *body.skeleton, extraction, body.reference) : success;
        if (!extracted) return extracted.errors();
    }
    mark_contacts(body, settings, clip);
    return clip;
}

RawClip at_rate(RawClip clip, float rate) {
    if (rate == 1) return clip;
    clip.name += fmt::format(" x{}", rate);
    clip.speed *= rate;
    for (RawKey& key : clip.keys) key.time /= rate;
    for (RootKey& key : clip.tracks.root) key.time /= rate;
    for (ClipMarker& marker : clip.tracks.markers) marker.time /= rate;
    for (ClipEvent& event : clip.tracks.events) {
        event.time /= rate;
        event.duration /= rate;
    }
    for (ClipCurve& curve : clip.tracks.curves) {
        for (CurveKey& key : curve.keys) key.time /= rate;
    }
    return clip;
}

bool covers(const MatchingRange& range, float time) {
    return time >= range.start - time_slack && time - time_slack <= range.end;
}

/// In the take's own seconds.
float remaining_at(const MatchingTake& take, float time) {
    const float duration = take.clip.keys.back().time;
    float remaining =
        take.clip.loop ? std::numeric_limits<float>::infinity() : std::max(duration - time, 0.0F);
    for (const MatchingRange& range : take.ranges) {
        if (!range.exclude) continue;
        if (covers(range, time)) return -1;
        if (range.start > time) {
            remaining = std::min(remaining, range.start - time);
        } else if (take.clip.loop) {
            remaining = std::min(remaining, range.start + std::max(duration - time, 0.0F));
        }
    }
    return remaining;
}

class DatabaseBuilder {
public:
    DatabaseBuilder(const MatchingDescription& description, const MatchingBody& body,
                    std::vector<MatchingFeature> features)
        : settings_(description.settings), body_(body), mirror_(body) {
        data_.skeleton = description.skeleton;
        data_.reference_pose = description.reference_pose;
        data_.frame_rate = settings_.frame_rate;
        data_.width = features.back().offset + features.back().size;
        data_.features = std::move(features);
    }

    Status add_take(const MatchingTake& take) {
        const Result<RawClip> clip = prepare_take(take.clip, body_, settings_);
        if (!clip) return clip.errors();
        if (Status added = add_rates(take, *clip, take.ranges); !added || !take.mirror) return added;
        RawClip reflection = mirror_.reflect(*clip);
        reflection.name += " mirrored";
        std::vector<MatchingRange> ranges = take.ranges;
        for (MatchingRange& range : ranges) {
            for (std::string& tag : range.tags) tag = mirrored_name(tag);
        }
        return add_rates(take, reflection, ranges);
    }

    Result<MatchingDatabase> finish() {
        if (std::ranges::all_of(data_.frames,
                                [](const MatchingFrame& frame) { return frame.remaining < 0; })) {
            return Error{"", "takes", "every frame is excluded, so there is nothing to search"};
        }
        const bool measurable = std::ranges::all_of(data_.values, is_sane_value);
        normalise_features(body_.size, data_);
        if (!measurable || !std::ranges::all_of(data_.values, is_sane_value)) {
            return Error{"", "takes", "a joint or a root is too far away or too fast to measure"};
        }
        return MatchingData::seal(std::move(data_));
    }

private:
    Status add_rates(const MatchingTake& take, const RawClip& clip, std::span<const MatchingRange> ranges) {
        std::vector<std::uint32_t> bits;
        for (const MatchingRange& range : ranges) {
            const Result<std::uint32_t> tags = tag_bits(range.tags);
            if (!tags) return tags.errors();
            bits.push_back(*tags);
        }
        for (const float rate : take.rates) {
            const RawClip played = at_rate(clip, rate);
            Result<Clip> packed = Clip::create(played, data_.skeleton, {settings_.tolerance * body_.size});
            if (!packed) return packed.errors();
            const std::uint32_t count = count_frames(packed->timing().duration, clip.loop, data_.frame_rate);
            const auto index = static_cast<std::uint32_t>(data_.clips.size());
            data_.clips.push_back(
                {*std::move(packed), static_cast<std::uint32_t>(data_.frames.size()), count});
            for (std::uint32_t i = 0; i < count; ++i) {
                MatchingFrame frame{index, static_cast<float>(i) / data_.frame_rate};
                frame.remaining = remaining_at(take, frame.time * rate) / rate;
                for (std::size_t r = 0; r < ranges.size(); ++r) {
                    if (!covers(ranges[r], frame.time * rate)) continue;
                    frame.tags |= bits[r];
                    frame.bias += ranges[r].bias;
                }
                data_.frames.push_back(frame);
            }
            measure_frames(played, count, data_);
        }
        return success;
    }

    Result<std::uint32_t> tag_bits(std::span<const std::string> names) {
        std::uint32_t bits = 0;
        for (const std::string& name : names) {
            const auto index =
                static_cast<std::size_t>(std::ranges::find(data_.tags, name) - data_.tags.begin());
            if (index == MatchingDatabase::tag_capacity) {
                return Error{"", "tags", fmt::format(R"("{}" is one too many: the most is {})", name, index)};
            }
            if (index == data_.tags.size()) data_.tags.push_back(name);
            bits |= 1U << index;
        }
        return bits;
    }

    const MatchingSettings& settings_;
    const MatchingBody& body_;
    Mirror mirror_;
    MatchingData data_;
};

/// With its mirror image and at all of its rates.
double frames_of_take(const MatchingTake& take, float frame_rate) {
    double sum = 0;
    for (const float rate : take.rates)
        sum += count_frames(take.clip.keys.back().time / rate, take.clip.loop, frame_rate);
    return take.mirror ? 2 * sum : sum;
}

Errors check_takes(const MatchingDescription& description, const MatchingBody& body) {
    Errors errors;
    for (std::size_t i = 0; i < description.takes.size(); ++i) {
        Errors faults = check_take(description.takes[i], description.skeleton);
        if (description.takes[i].mirror && body.twins[body.ankles[0]] != body.ankles[1]) {
            faults.push_back(
                {"", "mirror",
                 R"(the legs' joints must have names that differ only in "left" and "right", or "l" and "r")"});
        }
        for (Error& fault : located(std::move(faults), "", fmt::format("takes[{}]", i)))
            errors.push_back(std::move(fault));
    }
    return errors;
}

/// A matcher may jump into or out of a range in any tick, so it raises none.
void warn_of_ranges(const MatchingDescription& description, Result<MatchingDatabase>& database) {
    for (std::size_t i = 0; i < description.takes.size(); ++i) {
        const std::vector<ClipEvent>& events = description.takes[i].clip.tracks.events;
        const auto ranged =
            std::ranges::find_if(events, [](const ClipEvent& each) { return each.duration > 0; });
        if (ranged == events.end()) continue;
        database.warn(
            {"", fmt::format("takes[{}]", i),
             fmt::format(R"(its ranged event "{}" will not fire; a curve can say the same)", ranged->name)});
    }
}

}  // namespace

std::uint32_t count_frames(float duration, bool loop, float frame_rate) {
    const double steps = std::min(static_cast<double>(duration) * frame_rate, 1e9);
    return static_cast<std::uint32_t>(loop ? std::max(std::ceil(steps - 0.01), 1.0)
                                           : std::floor(steps + 0.01) + 1);
}

Result<MatchingDatabase> MatchingDatabase::create(const MatchingDescription& description,
                                                  const MatchingProgress& progress) {
    if (description.takes.empty())
        return Error{"", "takes", "there are none, so the database would be empty"};
    if (Errors errors = check_fields(MatchingSettings::fields(), &description.settings); !errors.empty())
        return errors;
    const Result<MatchingBody> body = measure_body(description);
    if (!body) return body.errors();
    Result<std::vector<MatchingFeature>> features = lay_out_features(description, *body);
    Errors errors = check_takes(description, *body);
    errors.insert(errors.end(), features.errors().begin(), features.errors().end());
    if (!errors.empty()) return errors;

    const float rate = description.settings.frame_rate;
    double total = 0;
    for (const MatchingTake& take : description.takes) total += frames_of_take(take, rate);
    if (total > frame_capacity) {
        return Error{"", "takes",
                     fmt::format("they have {} frames, but the most is {}", total, frame_capacity)};
    }
    DatabaseBuilder builder(description, *body, *std::move(features));
    constexpr double takes_share = 0.9;
    double done = 0;
    for (std::size_t i = 0; i < description.takes.size(); ++i) {
        const MatchingTake& take = description.takes[i];
        if (progress) progress(take.clip.name, static_cast<float>(takes_share * done / total));
        if (const Status added = builder.add_take(take); !added) {
            return located(added.errors(), "", fmt::format("takes[{}]", i));
        }
        done += frames_of_take(take, rate);
    }
    if (progress) progress("the index", static_cast<float>(takes_share));
    Result<MatchingDatabase> database = builder.finish();
    if (database) warn_of_ranges(description, database);
    if (progress && database) progress("done", 1);
    return database;
}

}  // namespace lope
