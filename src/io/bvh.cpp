#include <lope/io/bvh.hpp>

#include "io/bvh_parser.hpp"
#include "io/file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace lope {
namespace {

// In metres: from a small child to a tall adult with raised arms.
constexpr float least_human_height = 0.5F;
constexpr float most_human_height = 3.0F;

Vector3f axis_vector(Axis axis) {
    const int index = static_cast<int>(axis);
    return Vector3f::Unit(index % 3) * (index < 3 ? 1.0F : -1.0F);
}

/// The rotation from the file's axes to the model's.
Quaternionf axes_rotation(const BvhOptions& options) {
    const Quaternionf upright = rotation_between(axis_vector(options.up), Vector3f::UnitY());
    const Vector3f forward = rotate(upright, axis_vector(options.forward));
    return compose(axis_angle(Vector3f::UnitY(), -lope::atan2(forward.x(), forward.z())), upright);
}

/// Whether each joint's position channels count. Some writers give every joint three that hold only
/// zeros, and mean its offset.
std::vector<bool> joints_with_positions(const BvhContents& contents) {
    std::vector<bool> moved(contents.joints.size());
    for (std::size_t i = 0; i < contents.values.size(); ++i) {
        const BvhChannel& channel = contents.channels[i % contents.channels.size()];
        if (channel.kind == BvhChannel::position && contents.values[i] != 0) moved[channel.joint] = true;
    }
    return moved;
}

/// The frames in the file's own units and axes.
std::vector<RawKey> stored_keys(const BvhContents& contents) {
    RawKey rest;
    for (const Joint& joint : contents.joints) rest.pose.push_back(joint.rest);
    std::vector<RawKey> keys(std::max<std::size_t>(contents.frame_count, 1), rest);
    const std::vector<bool> moved = joints_with_positions(contents);
    auto value = contents.values.begin();
    for (std::size_t frame = 0; frame < contents.frame_count; ++frame) {
        keys[frame].time = static_cast<float>(static_cast<double>(frame) * contents.frame_time);
        for (const BvhChannel& channel : contents.channels) {
            JointTransform& joint = keys[frame].pose[channel.joint];
            if (channel.kind == BvhChannel::rotation) {
                // The first that is listed is the outermost.
                const float angle = std::fmod(*value, 360.0F) * degree;
                joint.rotation = compose(joint.rotation, axis_angle(Vector3f::Unit(channel.axis), angle));
            } else if (channel.kind == BvhChannel::scale) {
                joint.scale[channel.axis] = *value;
            } else if (moved[channel.joint]) {
                joint.position[channel.axis] = *value;
            }
            ++value;
        }
    }
    return keys;
}

/// False if a position no longer fits a float.
bool convert_units_and_axes(std::vector<Joint>& joints, std::vector<RawKey>& keys,
                            const BvhOptions& options) {
    const Quaternionf turn = axes_rotation(options);
    bool finite = true;
    const auto convert = [&](JointTransform& transform, const Joint& joint) {
        transform.position *= options.unit;
        if (joint.parent == Joint::no_parent) {
            transform.position = rotate(turn, transform.position);
            transform.rotation = compose(turn, transform.rotation);
        }
        finite = finite && is_finite(transform.position);
    };
    for (Joint& joint : joints) convert(joint.rest, joint);
    for (RawKey& key : keys) {
        for (std::size_t i = 0; i < joints.size(); ++i) convert(key.pose[i], joints[i]);
    }
    return finite;
}

float figure_height(const Skeleton& skeleton, std::vector<JointTransform> pose) {
    local_to_model(skeleton, pose, pose);
    const auto [lowest, highest] = std::minmax_element(
        pose.begin(), pose.end(),
        [](const JointTransform& a, const JointTransform& b) { return a.position.y() < b.position.y(); });
    return highest->position.y() - lowest->position.y();
}

}  // namespace

Result<Bvh> parse_bvh(std::string_view text, std::string_view file, const BvhOptions& options) {
    const auto refuse = [&](const char* place, const char* cause) {
        return Error{std::string(file), place, cause};
    };
    if (!(options.unit > 0 && std::isfinite(options.unit))) return refuse("unit", "must be above zero");
    if (dot(axis_vector(options.up), axis_vector(options.forward)) != 0) {
        return refuse("forward", "must be another axis than up");
    }
    const Result<std::string_view> plain = plain_text(text, file);
    if (!plain) return plain.errors();
    Result<BvhContents> contents = parse_bvh_syntax(*plain);
    if (!contents) return located(contents.errors(), file);

    RawClip clip{.name = path_text(text_path(file).stem()), .keys = stored_keys(*contents)};
    if (!convert_units_and_axes(contents->joints, clip.keys, options)) {
        return refuse("unit", "makes a position too large");
    }
    Result<Skeleton> skeleton = Skeleton::create(std::move(contents->joints));
    if (!skeleton) return located(skeleton.errors(), file);

    const float height = figure_height(*skeleton, clip.keys.front().pose);
    Result<Bvh> result = Bvh{*std::move(skeleton), std::move(clip), height};
    for (Error& warning : located(std::move(contents->warnings), file)) result.warn(std::move(warning));
    if (!(height >= least_human_height && height <= most_human_height)) {
        result.warn({std::string(file), "frame 0",
                     fmt::format("the figure is {:.3g} m tall; check the unit and the up axis", height)});
    }
    return result;
}

Result<Bvh> load_bvh(const std::filesystem::path& path, const BvhOptions& options) {
    const Result<std::string> bytes = read_file(path);
    if (!bytes) return bytes.errors();
    return parse_bvh(*bytes, path_text(path), options);
}

}  // namespace lope
