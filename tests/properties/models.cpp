#include <lope/matching/database.hpp>

#include "mannequin/mannequin.hpp"
#include "properties/definitions.hpp"

#include <algorithm>
#include <stdexcept>

namespace lope::test {
namespace {

template <typename T>
T made(Result<T> result) {
    if (!result) throw std::logic_error(to_string(result.errors()));
    return *std::move(result);
}

Model make_base_model() {
    Model model = examples::make_mannequin();
    MatchingDescription matching{.skeleton = model.skeleton, .reference_pose = model.reference_pose};
    for (const std::string name : {"idle", "walk", "run", "walk_stop"}) {
        MatchingTake& take =
            matching.takes.emplace_back(MatchingTake{.clip = unpack(*model.find_clip(name))});
        take.ranges.push_back({.tags = {name}});
        const float length = take.clip.keys.back().time;
        take.clip.tracks.events.push_back({"range", 0.7F * length, (take.clip.loop ? 0.6F : 0.25F) * length});
        std::ranges::stable_sort(take.clip.tracks.events, {}, &ClipEvent::time);
    }
    made(attach(model, "gaits", made(MatchingDatabase::create(matching))));
    const std::string_view kept[] = {"idle",      "walk",   "run",    "walk_left",
                                     "turn_left", "mantle", "recoil", "aim"};
    std::erase_if(model.clips, [&](const Clip& clip) { return std::ranges::count(kept, clip.name()) == 0; });
    return model;
}

/// Rising, and often at an end of the clip.
std::vector<float> random_times(Roll& roll, float duration, std::uint32_t count) {
    std::vector<float> times;
    for (std::uint32_t i = 0; i < count; ++i)
        times.push_back(duration * std::clamp(roll.between(-0.15F, 1.15F), 0.0F, 1.0F));
    std::ranges::sort(times);
    return times;
}

ClipTracks random_tracks(Roll& roll, float duration) {
    ClipTracks tracks;
    for (const float time : random_times(roll, duration, roll.below(5))) {
        const float length = roll.chance(0.5F) ? 0 : random_times(roll, duration, 1)[0];
        tracks.events.push_back({roll.pick(std::array{"range", "left_step"}), time, length, 1});
    }
    if (roll.chance(0.6F)) {
        const std::vector<float> times = random_times(roll, duration, 2);
        tracks.markers = {{"left_down", times[0]}, {"right_down", times[1]}};
    }
    tracks.curves.push_back({"left_contact", {{0, roll.real(0)}, {duration, roll.real(0)}}});
    if (roll.chance(0.7F)) {
        tracks.root.emplace_back();
        for (const float time : random_times(roll, duration, 2))
            tracks.root.push_back({time, {roll.vector(2), roll.real(0)}});
    }
    return tracks;
}

Result<Clip> random_clip(Roll& roll, const Model& model, const std::string& name) {
    const float duration = roll.real(0.6F, {.min = 0});
    RawClip raw{.name = name, .loop = roll.chance(0.6F), .tracks = random_tracks(roll, duration)};
    if (roll.chance(0.2F)) raw.speed = roll.real(2, {.min = 0});
    if (roll.chance(0.5F)) return Clip::create_keyless(name, {duration, raw.loop, raw.speed, raw.tracks});
    for (const float time : {0.0F, duration}) {
        RawKey& key = raw.keys.emplace_back(RawKey{time, model.reference_pose});
        key.pose[roll.below(key.pose.size())].rotation = roll.rotation();
        key.pose[roll.below(key.pose.size())].position = roll.within_box(1);
        if (roll.chance(0.3F))
            key.pose[roll.below(key.pose.size())].scale = roll.vector(2, {.min = -9, .max = 9});
    }
    return Clip::create(raw, model.skeleton);
}

}  // namespace

Model random_model(const Case& trial) {
    static const Model base = make_base_model();
    Model model = base;
    Roll roll(trial, trial.setup + 3);
    for (Seed i = 0; i < 8; ++i) {
        if (const Result<Clip> clip = random_clip(roll, base, name_for("clip", i)))
            model.clips.push_back(*clip);
    }
    return model;
}

}  // namespace lope::test
