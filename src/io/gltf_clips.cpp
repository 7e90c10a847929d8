#include <lope/pose/blend.hpp>

#include "io/gltf_rig.hpp"
#include "io/importers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

// glTF gives each part of each node keys of its own, joined in one of three ways. A RawClip has whole poses,
// joined by straight lines. So a key is made wherever any channel has one, two where one jumps, and more
// wherever the straight line strays.
namespace lope {
namespace {

/// The times and values of one file's channels. Any number of them may name one large accessor.
constexpr std::size_t most_channel_elements = std::size_t{1} << 25U;
/// The keys that may be added to follow curves: so many for a file, and so many more for each time in it.
constexpr std::size_t spare_keys = 65536;
constexpr std::size_t spare_keys_for_each_time = 128;
/// How far a straight line may stray, and how far from a joint its turn is felt, in lengths of the skeleton.
constexpr float stray_allowed = 1e-4F;
constexpr float skin_depth = 0.05F;
/// In seconds. No gap between keys is halved to less.
constexpr float least_key_gap = 5e-4F;

/// At a jump, a curve has one value on each side.
enum class Side : std::uint8_t { before, after };

struct Channel {
    enum Part : std::uint8_t { translation, rotation, scale };
    enum Shape : std::uint8_t { step, linear, cubic };
    using Value = Eigen::Vector4f;

    std::size_t joint = 0;
    Part part = translation;
    Shape shape = linear;
    std::vector<float> times;
    /// A cubic key has three: the slope in, the value and the slope out.
    std::vector<Value> values;

    const Value& value(std::size_t key) const { return values[shape == cubic ? 3 * key + 1 : key]; }

    Value at(float time, Side side) const {
        const auto found = side == Side::after ? std::upper_bound(times.begin(), times.end(), time)
                                               : std::lower_bound(times.begin(), times.end(), time);
        const auto next = static_cast<std::size_t>(found - times.begin());
        if (next == 0) return value(0);
        const std::size_t last = next - 1;
        if (next == times.size() || shape == step || time == times[last]) return value(last);
        if (time == times[next]) return value(next);
        const float gap = times[next] - times[last];
        const float t = (time - times[last]) / gap;
        if (shape == cubic) {
            const float u = 1 - t;
            return value(last) * (u * u * (1 + 2 * t)) + values[3 * last + 2] * (gap * t * u * u) +
                   value(next) * (t * t * (1 + 2 * u)) - values[3 * next] * (gap * t * t * u);
        }
        if (part != rotation) return value(last) + (value(next) - value(last)) * t;
        return slerp(normalized(Quaternionf(value(last))), normalized(Quaternionf(value(next))), t).coeffs();
    }

    void apply(float time, Side side, JointTransform& node) const {
        const Value v = at(time, side);
        if (part == rotation) {
            node.rotation = normalized(Quaternionf(v));
        } else {
            (part == translation ? node.position : node.scale) = Vector3f(v.x(), v.y(), v.z());
        }
    }
};

/// The longest run of bones from a root to a tip, or 1 if there are none.
float skeleton_length(const Skeleton& skeleton) {
    std::vector<JointTransform> model;
    for (const Joint& joint : skeleton.joints()) model.push_back(joint.rest);
    local_to_model(skeleton, model, model);
    std::vector<float> runs(model.size());
    for (std::size_t i = 0; i < model.size(); ++i) {
        if (skeleton.joints()[i].parent == Joint::no_parent) continue;
        const auto parent = static_cast<std::size_t>(skeleton.joints()[i].parent);
        runs[i] = runs[parent] + length(Vector3f(model[i].position - model[parent].position));
    }
    const float longest = *std::max_element(runs.begin(), runs.end());
    return longest > 1e-4F ? longest : 1.0F;
}

class ClipReader {
public:
    ClipReader(const GltfDocument& document, const GltfRig& rig)
        : document_(document),
          rig_(rig),
          length_(skeleton_length(rig.skeleton())),
          uneven_(!rig.uneven_scale_warning(rig.stored()).empty()) {}

    Result<std::vector<RawClip>> run() {
        if (const Status fits = check_size(); !fits) return fits.errors();
        std::vector<RawClip> clips;
        UniqueNames names;
        for (const tinygltf::Animation& animation : document_.model.animations) {
            place_ = fmt::format("animations[{}]", clips.size());
            const bool named = !animation.name.empty();
            std::string name = names.take(named ? animation.name : fmt::format("clip_{}", clips.size()));
            if (named && name != animation.name) {
                warn(fmt::format(R"(another clip is named "{}", so this is "{}")", animation.name, name));
            }
            Status made = read_channels(animation);
            if (made) made = make_keys();
            if (!made) return made.errors();
            note_uneven_scale();
            clips.push_back({.name = std::move(name), .keys = std::move(keys_)});
        }
        Result<std::vector<RawClip>> result = std::move(clips);
        for (Error& warning : warnings_) result.warn(std::move(warning));
        return result;
    }

private:
    using Pose = std::vector<JointTransform>;

    void warn(std::string cause) { warnings_.push_back({document_.name, place_, std::move(cause)}); }

    /// Once is enough for a file.
    void note_uneven_scale() {
        for (std::size_t i = 0; i < keys_.size() && !uneven_; ++i) {
            std::string cause = rig_.uneven_scale_warning(keys_[i].pose);
            uneven_ = !cause.empty();
            if (uneven_) warn(std::move(cause));
        }
    }

    Error sampler_fault(int sampler, std::string cause) const {
        return {document_.name, fmt::format("{}.samplers[{}]", place_, sampler), std::move(cause)};
    }

    Error too_many_keys() const {
        return {document_.name, place_,
                fmt::format("the clips come to over {} joints times keys", most_joint_keys)};
    }

    /// `none` for a channel that moves no joint.
    int joint_of(const tinygltf::AnimationChannel& channel) const {
        return moves_a_node(channel) ? rig_.joint_of(static_cast<std::size_t>(channel.target_node))
                                     : GltfRig::none;
    }

    /// Before anything is read. A clip has at least as many keys as its longest channel.
    Status check_size() {
        std::size_t elements = 0;
        std::uint64_t keys = 0;
        for (std::size_t i = 0; i < document_.model.animations.size(); ++i) {
            const tinygltf::Animation& animation = document_.model.animations[i];
            place_ = fmt::format("animations[{}]", i);
            std::size_t longest = 1;
            for (const tinygltf::AnimationChannel& channel : animation.channels) {
                const auto& sampler = animation.samplers[static_cast<std::size_t>(channel.sampler)];
                const bool is_read = joint_of(channel) != GltfRig::none;
                const std::size_t times = gltf_count(document_, sampler.input);
                if (is_read) longest = std::max(longest, times);
                elements += times + (is_read ? gltf_count(document_, sampler.output) : 0);
                if (elements <= most_channel_elements) continue;
                return Error{document_.name, place_,
                             fmt::format("the channels have over {} keys and times", most_channel_elements)};
            }
            keys += longest;
            if (keys * rig_.stored().size() > most_joint_keys) return too_many_keys();
        }
        return success;
    }

    Result<std::vector<float>> read_times(const tinygltf::AnimationSampler& sampler, int index) {
        Result<std::vector<float>> times = read_gltf_floats(document_, sampler.input, TINYGLTF_TYPE_SCALAR);
        if (!times) return times;
        if (times->empty()) return sampler_fault(index, "it has no keys");
        if (times->front() < 0) {
            return sampler_fault(index, fmt::format("expected times from 0 on, found {}", times->front()));
        }
        // The specification forbids two keys at one time too, but exporters write them and mean a jump.
        const auto fall = std::is_sorted_until(times->begin(), times->end());
        if (fall == times->end()) return times;
        return sampler_fault(index, fmt::format("expected rising times, found {} after {}", *fall, fall[-1]));
    }

    Status read_values(const tinygltf::AnimationSampler& sampler, int index, Channel& channel) {
        const bool turns = channel.part == Channel::rotation;
        const auto numbers =
            read_gltf_floats(document_, sampler.output, turns ? TINYGLTF_TYPE_VEC4 : TINYGLTF_TYPE_VEC3);
        if (!numbers) return numbers.errors();
        for (std::size_t i = 0; i < numbers->size(); i += turns ? 4 : 3) {
            const float* v = numbers->data() + i;
            channel.values.emplace_back(v[0], v[1], v[2], turns ? v[3] : 0.0F);
        }
        const std::size_t due = channel.times.size() * (channel.shape == Channel::cubic ? 3 : 1);
        if (channel.values.size() != due) {
            return sampler_fault(index, fmt::format("expected {} values for its {} times, found {}", due,
                                                    channel.times.size(), channel.values.size()));
        }
        for (std::size_t key = 0; turns && key < channel.times.size(); ++key) {
            const Quaternionf rotation(channel.value(key));
            const float size = dot(rotation, rotation);
            if (!(size > 1e-12F && std::isfinite(size))) {
                return sampler_fault(index, fmt::format("key {} is not a rotation", key));
            }
        }
        return success;
    }

    Status read_channels(const tinygltf::Animation& animation) {
        channels_.clear();
        duration_ = 0;
        std::set<std::pair<int, std::string>> targets;
        for (const tinygltf::AnimationChannel& source : animation.channels) {
            const auto& sampler = animation.samplers[static_cast<std::size_t>(source.sampler)];
            Result<std::vector<float>> times = read_times(sampler, source.sampler);
            if (!times) return times.errors();
            // What is not read, such as a morph, still says how long the clip is.
            duration_ = std::max(duration_, times->back());
            const int joint = joint_of(source);
            if (joint == GltfRig::none) continue;
            if (!targets.emplace(joint, source.target_path).second) {
                return Error{document_.name, place_,
                             fmt::format("two channels set the {} of nodes[{}]", source.target_path,
                                         source.target_node)};
            }
            Channel channel{.joint = static_cast<std::size_t>(joint), .times = *std::move(times)};
            if (source.target_path == "rotation") channel.part = Channel::rotation;
            if (source.target_path == "scale") channel.part = Channel::scale;
            if (sampler.interpolation == "STEP") channel.shape = Channel::step;
            if (sampler.interpolation == "CUBICSPLINE") channel.shape = Channel::cubic;
            if (Status read = read_values(sampler, source.sampler, channel); !read) return read;
            channels_.push_back(std::move(channel));
        }
        return success;
    }

    Pose pose_at(float time, Side side) const {
        Pose pose = rig_.stored();
        for (const Channel& channel : channels_) channel.apply(time, side, pose[channel.joint]);
        rig_.to_pose(pose);
        return pose;
    }

    bool differ(Pose a, Pose b) const {
        local_to_model(rig_.skeleton(), a, a);
        local_to_model(rig_.skeleton(), b, b);
        for (std::size_t i = 0; i < a.size(); ++i) {
            const Quaternionf turn = compose(a[i].rotation, inverse(b[i].rotation));
            const float size = std::max(length(a[i].scale), 1.0F);
            const float bend = 2 * length(Vector3f(turn.x(), turn.y(), turn.z())) +
                               length(Vector3f(a[i].scale - b[i].scale)) / size;
            const float stray = length(Vector3f(a[i].position - b[i].position)) + bend * skin_depth * length_;
            // Far from the origin, rounding alone can be more than is allowed.
            if (stray > stray_allowed * length_ + 1e-6F * length(a[i].position)) return true;
        }
        return false;
    }

    /// False once the file has too many keys.
    bool push(RawKey key) {
        joint_keys_ += key.pose.size();
        keys_.push_back(std::move(key));
        return joint_keys_ <= most_joint_keys;
    }

    /// Adds `end`, after whatever keys the way there needs.
    bool reach(RawKey end) {
        const float start = keys_.back().time;
        const float middle = start + (end.time - start) / 2;
        // A slerp is true at its middle, and an S-shaped spline can be; neither is at the quarters.
        for (const float share : {0.25F, 0.5F, 0.75F}) {
            if (std::min(middle - start, end.time - middle) < least_key_gap) break;
            const float time = start + (end.time - start) * share;
            Pose straight(end.pose.size());
            blend(keys_.back().pose, end.pose, (time - start) / (end.time - start), straight);
            if (differ(std::move(straight), pose_at(time, Side::before))) {
                if (spare_keys_ == 0) return false;
                --spare_keys_;
                return reach({middle, pose_at(middle, Side::after)}) && reach(std::move(end));
            }
        }
        return push(std::move(end));
    }

    /// Goes on to a time at which some channel has a key, and so may jump.
    bool reach_key_time(float time) {
        RawKey before{time, pose_at(time, Side::before)};
        RawKey after{time, pose_at(time, Side::after)};
        if (!differ(before.pose, after.pose)) return reach(std::move(after));
        return reach(std::move(before)) && push(std::move(after));
    }

    Status make_keys() {
        std::vector<float> times{0, duration_};
        for (const Channel& channel : channels_) {
            times.insert(times.end(), channel.times.begin(), channel.times.end());
        }
        std::sort(times.begin(), times.end());
        times.erase(std::unique(times.begin(), times.end()), times.end());
        keys_.clear();
        spare_keys_ += spare_keys_for_each_time * times.size();
        bool fits = joint_keys_ + times.size() * rig_.stored().size() <= most_joint_keys &&
                    push({0, pose_at(0, Side::after)});
        for (std::size_t i = 1; fits && i < times.size(); ++i) fits = reach_key_time(times[i]);
        if (fits) return success;
        if (spare_keys_ > 0) return too_many_keys();
        return Error{document_.name, place_,
                     "its curves bend too much between its keys to be followed; export it with more keys"};
    }

    const GltfDocument& document_;
    const GltfRig& rig_;
    float length_;
    std::size_t spare_keys_ = spare_keys;
    std::size_t joint_keys_ = 0;
    bool uneven_;
    Errors warnings_;

    // Of the clip in hand.
    std::string place_;
    std::vector<Channel> channels_;
    float duration_ = 0;
    std::vector<RawKey> keys_;
};

}  // namespace

Result<std::vector<RawClip>> read_gltf_clips(const GltfDocument& document, const GltfRig& rig) {
    return ClipReader(document, rig).run();
}

}  // namespace lope
