#include <lope/pose/axes.hpp>

namespace lope {

void convert(const AxisConverter& converter, std::span<JointTransform> pose) {
    for (JointTransform& joint : pose) {
        joint = {converter.rotation(joint.rotation), converter.vector(joint.position),
                 converter.scale(joint.scale)};
    }
}

void convert(const AxisConverter& converter, std::span<Joint> joints) {
    for (Joint& joint : joints) convert(converter, std::span(&joint.rest, 1));
}

void convert(const AxisConverter& converter, RawClip& clip) {
    for (RawKey& key : clip.keys) convert(converter, key.pose);
    for (RootKey& key : clip.tracks.root)
        key.motion = {converter.vector(key.motion.translation), converter.angle(key.motion.yaw)};
    clip.speed = converter.length(clip.speed);
}

}  // namespace lope
