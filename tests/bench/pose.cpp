// Samples two clips, blends them and goes to model space, for 200 characters.
#include <lope/io/import.hpp>
#include <lope/pose/blend.hpp>

#include "bench.hpp"
#include "peers/plain_pose.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <numeric>
#include <random>

namespace lope::bench {
namespace {

constexpr std::size_t posed_characters = 200;
constexpr int posed_ticks = 240;

/// A skeleton and its clips, as imported.
struct ClipSet {
    Skeleton skeleton;
    std::vector<RawClip> clips;
    /// Keys a second at which they were made.
    float rate = 30;
};

float uniform(std::mt19937& random, float low, float high) {
    return low + (high - low) * static_cast<float>(random() >> 8U) / 16777216.0F;
}

/// A human with fingers: 65 joints, in the tree that Mixamo's rigs have.
Skeleton fingered_human() {
    std::vector<Joint> joints;
    const auto chain = [&](int parent, const std::vector<Vector3f>& offsets) {
        for (const Vector3f& offset : offsets) {
            joints.push_back({std::to_string(joints.size()), parent, {.position = offset}});
            parent = static_cast<int>(joints.size()) - 1;
        }
        return parent;
    };
    const int hips = chain(Joint::no_parent, {{0, 1, 0}});
    const int chest = chain(hips, {{0, 0.1F, 0}, {0, 0.12F, 0}, {0, 0.14F, 0}});
    chain(chest, {{0, 0.15F, 0}, {0, 0.1F, 0}, {0, 0.18F, 0}});
    for (const float side : {1.0F, -1.0F}) {
        const Vector3f out(side, 0, 0);
        const int hand = chain(chest, {{0.06F * side, 0.1F, 0}, 0.13F * out, 0.28F * out, 0.27F * out});
        for (const float across : {-0.04F, -0.02F, 0.0F, 0.02F, 0.04F})
            chain(hand, {{0.09F * side, 0, across}, 0.04F * out, 0.03F * out, 0.02F * out});
        chain(hips,
              {{0.09F * side, -0.06F, 0}, {0, -0.42F, 0}, {0, -0.42F, 0}, {0, -0.1F, 0.1F}, {0, 0, 0.1F}});
    }
    return *Skeleton::create(joints);
}

/// Sixteen clips of 2 s. Every joint turns about all three axes, so no rotation packs to a constant.
ClipSet synthetic_clips() {
    ClipSet set{fingered_human()};
    std::mt19937 random(65);
    const auto some = [&](float low, float high) {
        return Vector3f{uniform(random, low, high), uniform(random, low, high), uniform(random, low, high)};
    };
    for (int index = 0; index < 16; ++index) {
        RawClip& clip = set.clips.emplace_back();
        for (int key = 0; key <= 60; ++key) clip.keys.push_back({static_cast<float>(key) / set.rate, {}});
        for (const Joint& joint : set.skeleton.joints()) {
            const Vector3f swing = some(0.1F, 0.6F);
            const Vector3f phase = some(0, 2 * pi);
            for (RawKey& key : clip.keys) {
                const Vector3f wave = (phase.array() + 2 * pi * key.time).sin() * swing.array();
                JointTransform& local = key.pose.emplace_back(joint.rest);
                local.rotation = from_rotation_vector(wave);
                if (joint.parent == Joint::no_parent) local.position += 0.2F * wave;
            }
        }
    }
    return set;
}

/// One file, or a folder of files that share a skeleton. Clips of zero length have nothing to play.
Result<ClipSet> real_clips(const std::filesystem::path& path, float unit, float rate) {
    std::vector<std::filesystem::path> files;
    std::error_code not_a_folder;
    for (const auto& entry : std::filesystem::directory_iterator(path, not_a_folder)) {
        if (entry.path().extension() == ".bvh") files.push_back(entry.path());
    }
    if (files.empty()) files = {path};
    std::sort(files.begin(), files.end());
    ClipSet set{.rate = rate};
    for (const std::filesystem::path& file : files) {
        Result<Imported> imported = import_file(file, {.unit = unit});
        if (!imported) return imported.errors();
        if (set.clips.empty()) set.skeleton = imported->skeleton;
        for (RawClip& clip : imported->clips) {
            if (clip.keys.back().time > 0) set.clips.push_back(std::move(clip));
        }
    }
    return set;
}

/// The imported keys at a time, in doubles: the truth that packing is judged by.
std::vector<Eigen::Vector3d> true_positions(const Skeleton& skeleton, const RawClip& clip, float time) {
    const auto after = std::upper_bound(clip.keys.begin(), clip.keys.end(), time,
                                        [](float t, const RawKey& key) { return t < key.time; });
    const RawKey& a = *(after - 1);
    const RawKey& b = after == clip.keys.end() ? a : *after;
    const double t = &a == &b ? 0 : (double{time} - a.time) / (double{b.time} - a.time);
    std::vector<Eigen::Affine3d> model;
    std::vector<Eigen::Vector3d> positions;
    for (const Joint& joint : skeleton.joints()) {
        const JointTransform& from = a.pose[model.size()];
        const JointTransform& to = b.pose[model.size()];
        const auto mix = [&](const auto& x, const auto& y, double take) {
            return (x.template cast<double>() * (1 - t) + y.template cast<double>() * take).eval();
        };
        const Eigen::Quaterniond rotation(
            mix(from.rotation.coeffs(), to.rotation.coeffs(), from.rotation.dot(to.rotation) < 0 ? -t : t));
        Eigen::Affine3d local;
        local.fromPositionOrientationScale(mix(from.position, to.position, t), rotation.normalized(),
                                           mix(from.scale, to.scale, t));
        if (joint.parent != Joint::no_parent) local = model[static_cast<std::size_t>(joint.parent)] * local;
        model.push_back(local);
        positions.emplace_back(local.translation());
    }
    return positions;
}

/// Metres, over every key and three times between each pair.
double worst_packing_error(const ClipSet& set, std::span<const Clip> clips) {
    double worst = 0;
    std::vector<JointTransform> pose(set.skeleton.size());
    for (std::size_t i = 0; i < clips.size(); ++i) {
        const std::vector<RawKey>& keys = set.clips[i].keys;
        for (std::size_t quarter = 0; quarter <= 4 * (keys.size() - 1); ++quarter) {
            const float start = keys[quarter / 4].time;
            const float gap = keys[(quarter + 3) / 4].time - start;
            const float time = start + gap * static_cast<float>(quarter % 4) / 4;
            clips[i].sample(time, pose);
            local_to_model(set.skeleton, pose, pose);
            const std::vector<Eigen::Vector3d> truth = true_positions(set.skeleton, set.clips[i], time);
            for (std::size_t joint = 0; joint < pose.size(); ++joint) {
                const double error = (pose[joint].position.cast<double>() - truth[joint]).norm();
                if (!(error <= worst)) worst = std::isnan(error) ? 1e9 : error;
            }
        }
    }
    return worst;
}

/// The baseline's keys: even, at the rate at which the clip was made.
PlainClip plain_clip(const ClipSet& set, const RawClip& raw) {
    const Clip whole = *Clip::create(raw, set.skeleton, {.tolerance = 0});
    const float duration = whole.timing().duration;
    const int gaps = std::max(1, static_cast<int>(std::lround(duration * set.rate)));
    PlainClip clip{static_cast<float>(gaps) / duration, gaps + 1, {}};
    std::vector<JointTransform> pose(set.skeleton.size());
    for (int key = 0; key <= gaps; ++key) {
        whole.sample(std::min(static_cast<float>(key) / clip.rate, duration), pose);
        for (const JointTransform& joint : pose) {
            const bool flip =
                key > 0 && joint.rotation.dot(clip.keys[clip.keys.size() - pose.size()].rotation) < 0;
            clip.keys.push_back({Quaternionf(joint.rotation.coeffs() * (flip ? -1 : 1)), joint.position});
        }
    }
    return clip;
}

/// Every character's job on every tick. Each keeps its two clips, and plays them at 60 Hz or seeks.
std::vector<PoseJob> pose_jobs(std::span<const Clip> clips, bool seeking) {
    std::mt19937 random(200);
    std::vector<PoseJob> characters(posed_characters);
    for (PoseJob& job : characters) {
        for (std::size_t side = 0; side < 2; ++side) {
            job.clips[side] = static_cast<std::uint32_t>(random() % clips.size());
            job.times[side] = uniform(random, 0, clips[job.clips[side]].timing().duration);
        }
        job.weight = uniform(random, 0.1F, 0.9F);
    }
    std::vector<PoseJob> jobs;
    for (int tick = 0; tick < posed_ticks; ++tick) {
        for (PoseJob& job : characters) {
            for (std::size_t side = 0; side < 2; ++side) {
                const float duration = clips[job.clips[side]].timing().duration;
                job.times[side] =
                    seeking ? uniform(random, 0, duration) : std::fmod(job.times[side] + 1.0F / 60, duration);
            }
            jobs.push_back(job);
        }
    }
    return jobs;
}

/// Each character has its own output, and all share two scratch poses.
template <typename Transform, typename Work>
Contender posing(std::span<const PoseJob> jobs, std::size_t joints, Work work) {
    return [=]() -> Ticker {
        return [=, left = jobs, poses = std::vector<Transform>((posed_characters + 2) * joints)]() mutable {
            const auto pose = [&](std::size_t i) { return std::span(poses).subspan(i * joints, joints); };
            for (std::size_t i = 0; i < posed_characters; ++i) work(left[i], pose(0), pose(1), pose(2 + i));
            left = left.subspan(posed_characters);
        };
    };
}

void race_poses(const std::string& name, const ClipSet& set, std::span<const Clip> clips,
                std::span<const PlainClip> plain, const Options& options, Scoreboard& scores) {
    using Pose = std::span<JointTransform>;
    const auto sample = [&](const PoseJob& job, Pose a, Pose b, Pose /*model*/) {
        clips[job.clips[0]].sample(job.times[0], a);
        clips[job.clips[1]].sample(job.times[1], b);
    };
    const auto whole = [&](const PoseJob& job, Pose a, Pose b, Pose model) {
        sample(job, a, b, model);
        blend(a, b, job.weight, a);
        local_to_model(set.skeleton, a, model);
    };
    std::vector<int> parents;
    for (const Joint& joint : set.skeleton.joints()) parents.push_back(joint.parent);
    const auto baseline = [&](const PoseJob& job, auto a, auto b, auto model) {
        plain_pose(plain, parents, job, a, b, model);
    };

    const std::size_t joints = set.skeleton.size();
    const std::vector<PoseJob> playing = pose_jobs(clips, false);
    const std::vector<PoseJob> seeking = pose_jobs(clips, true);
    std::vector<JointTransform> ours(3 * joints);
    std::vector<PlainTransform> theirs(3 * joints);
    const auto third = [&](auto& poses, std::size_t i) {
        return std::span(poses).subspan(i * joints, joints);
    };
    double apart = 0;
    for (const PoseJob& job : std::span(playing).first(posed_characters)) {
        whole(job, third(ours, 0), third(ours, 1), third(ours, 2));
        baseline(job, third(theirs, 0), third(theirs, 1), third(theirs, 2));
        for (std::size_t i = 2 * joints; i < 3 * joints; ++i)
            apart += length(Vector3f(ours[i].position - theirs[i].position));
    }
    // On average, since the baseline's even keys miss what lies between them.
    apart /= static_cast<double>(posed_characters * joints);
    if (!(apart < 0.005))
        return scores.unmeasured(name, fmt::format("the baseline's poses are {} m from Lope's", apart));

    std::vector<Contender> contenders = {
        posing<JointTransform>(playing, joints, whole), posing<JointTransform>(seeking, joints, whole),
        posing<JointTransform>(playing, joints, sample), posing<JointTransform>(seeking, joints, sample)};
    if (options.peers) contenders.push_back(posing<PlainTransform>(playing, joints, baseline));
    // A round is short here, so there is time for more of them against a noisy machine.
    Options often = options;
    often.rounds *= 8;
    const std::vector<double> seconds = race(contenders, posed_ticks, often);
    const auto each = [&](std::size_t i) { return microseconds(seconds[i] / posed_characters); };

    if (options.peers) {
        scores.at_least(name + ": a pose", each(0), "plain " + each(4), seconds[4] / seconds[0], 2);
    } else {
        scores.unmeasured(name + ": a pose", "no baseline, but it takes " + each(0));
    }
    scores.at_most(name + ": a pose, seeking", each(1), "playing " + each(0), seconds[1] / seconds[0], 1.2);
    scores.at_most(name + ": two samples, seeking", each(3), "playing " + each(2), seconds[3] / seconds[2],
                   1.2);
}

void measure_set(const std::string& name, const Result<ClipSet>& set, const Options& options,
                 Scoreboard& scores) {
    if (!set) return scores.unmeasured(name, set.errors().front().message());
    std::vector<Clip> clips;
    std::vector<PlainClip> plain;
    double bytes = 0;
    double plain_bytes = 0;
    for (const RawClip& raw : set->clips) {
        const Result<Clip> clip = Clip::create(raw, set->skeleton);
        if (!clip) return scores.unmeasured(name, clip.errors().front().message());
        clips.push_back(*clip);
        plain.push_back(plain_clip(*set, raw));
        bytes += static_cast<double>(clip->key_bytes());
        plain_bytes += static_cast<double>(plain.back().keys.size() * plain_key_bytes);
    }
    fmt::print("{}: {} joints, {} clips\n", name, set->skeleton.size(), clips.size());
    race_poses(name, *set, clips, plain, options, scores);
    scores.at_most(name + ": size", fmt::format("{:.0f} kB", bytes / 1e3),
                   fmt::format("plain {:.0f} kB", plain_bytes / 1e3), bytes / plain_bytes, 0.35);
    const double error = worst_packing_error(*set, clips);
    scores.at_most(name + ": worst joint", fmt::format("{:.3f} mm", error * 1e3), "1 mm", error * 1e3, 1);
}

}  // namespace

void pose(const Options& options, Scoreboard& scores) {
    const auto wanted = [&](std::string_view name) { return name.find(options.only) != std::string::npos; };
    if (wanted("synthetic")) measure_set("synthetic", synthetic_clips(), options, scores);
    const auto real = [&](const std::string& name, const char* path, float unit, float rate) {
        if (wanted(name))
            measure_set(name, real_clips(options.data / "data" / path, unit, rate), options, scores);
    };
    real("accad", "mocap/accad-male1", 0.01F, 30);
    real("cmu", "mocap/cmu-16", 0.056444F, 120);
    real("quaternius", "characters/quaternius-ual/AnimationLibrary_Godot_Standard.gltf", 1, 24);
    real("knight", "characters/kaykit/Knight.glb", 1, 30);
}

const Listing pose_listing("pose", pose);

}  // namespace lope::bench
