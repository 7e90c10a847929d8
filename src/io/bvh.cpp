#include "io/bvh_parser.hpp"
#include "io/file.hpp"
#include "io/importers.hpp"
#include "io/text.hpp"

#include <algorithm>
#include <cmath>

namespace lope {
namespace {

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

}  // namespace

Result<Imported> read_bvh(std::string_view text, std::string_view file) {
    const Result<std::string_view> plain = plain_text(text, file);
    if (!plain) return plain.errors();
    Result<BvhContents> contents = parse_bvh_syntax(*plain);
    if (!contents) return located(contents.errors(), file);

    RawClip clip{.name = utf8_text(path_text(text_path(file).stem())), .keys = stored_keys(*contents)};
    Result<Skeleton> skeleton = Skeleton::create(std::move(contents->joints));
    if (!skeleton) return located(skeleton.errors(), file);
    Result<Imported> imported = Imported{ImportFormat::bvh, *std::move(skeleton), clip.keys.front().pose};
    imported->clips.push_back(std::move(clip));
    for (Error& warning : located(std::move(contents->warnings), file)) imported.warn(std::move(warning));
    return imported;
}

}  // namespace lope
