#include "matching/body.hpp"

#include "core/suggest.hpp"
#include "pose/ancestry.hpp"
#include "pose/packed_keys.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace lope {
namespace {

/// The joint whose name differs only in its side, and that hangs from `parent`.
std::optional<std::size_t> find_twin(const Skeleton& skeleton, const std::string& name, int parent) {
    constexpr std::pair<std::string_view, std::string_view> sides[] = {
        {"Left", "Right"}, {"left", "right"}, {"LEFT", "RIGHT"}, {"L", "R"}, {"l", "r"}};
    for (const auto& [left, right] : sides) {
        for (const auto& [from, to] : {std::pair(left, right), std::pair(right, left)}) {
            for (std::size_t at = name.find(from); at != std::string::npos; at = name.find(from, at + 1)) {
                const auto twin = skeleton.find(std::string(name).replace(at, from.size(), to));
                if (twin && skeleton.joints()[*twin].parent == parent) return twin;
            }
        }
    }
    return std::nullopt;
}

std::vector<std::size_t> find_twins(const Skeleton& skeleton) {
    std::vector<std::size_t> twins(skeleton.size());
    std::iota(twins.begin(), twins.end(), std::size_t{0});
    for (std::size_t i = 0; i < skeleton.size(); ++i) {
        if (twins[i] != i) continue;
        const Joint& joint = skeleton.joints()[i];
        const int parent = joint.parent == Joint::no_parent
                               ? Joint::no_parent
                               : static_cast<int>(twins[static_cast<std::size_t>(joint.parent)]);
        const std::optional<std::size_t> twin = find_twin(skeleton, joint.name, parent);
        if (twin && twins[*twin] == *twin) std::swap(twins[i], twins[*twin]);
    }
    return twins;
}

bool sounds_like_ankle(std::string name) {
    for (char& letter : name) {
        if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
    }
    return name.find("foot") != std::string::npos || name.find("ankle") != std::string::npos;
}

/// Of the pairs so named, the first with the most ancestors above its own kind: rigs also have foot targets,
/// which hang from the root.
Status guess_ankles(MatchingBody& body) {
    const std::span<const Joint> joints = body.skeleton->joints();
    std::vector<int> depths(joints.size());
    int deepest = -1;
    for (std::size_t i = 0; i < joints.size(); ++i) {
        if (joints[i].parent == Joint::no_parent) continue;
        const auto parent = static_cast<std::size_t>(joints[i].parent);
        depths[i] = depths[parent] + (sounds_like_ankle(joints[parent].name) ? 0 : 1);
        const std::size_t twin = body.twins[i];
        if (depths[i] <= deepest || twin == i || !sounds_like_ankle(joints[i].name)) continue;
        deepest = depths[i];
        const bool is_left = body.standing[i].position.x() > body.standing[twin].position.x();
        body.ankles = {is_left ? i : twin, is_left ? twin : i};
    }
    if (deepest < 0) return Error{"", "ankles", "no left and right joints are named as feet, so name them"};
    return success;
}

Status find_ankles(const MatchingDescription& description, MatchingBody& body) {
    if (description.ankles[0].empty() && description.ankles[1].empty()) return guess_ankles(body);
    for (std::size_t side = 0; side < 2; ++side) {
        const auto ankle =
            find_joint(*body.skeleton, description.ankles[side], fmt::format("ankles[{}]", side));
        if (!ankle) return ankle.errors();
        body.ankles[side] = *ankle;
    }
    if (body.ankles[0] == body.ankles[1]) return Error{"", "ankles", "names one joint twice"};
    return success;
}

Result<std::size_t> find_hips(const MatchingDescription& description, const MatchingBody& body) {
    const Skeleton& skeleton = description.skeleton;
    if (!description.hips.empty()) return find_joint(skeleton, description.hips, "hips");
    for (std::size_t joint = body.ankles[0]; joint-- > 0;) {
        if (carries(skeleton, joint, body.ankles[0]) && carries(skeleton, joint, body.ankles[1]))
            return joint;
    }
    return Error{"", "hips", "the legs do not meet at a joint, so name one"};
}

}  // namespace

Result<std::size_t> find_joint(const Skeleton& skeleton, const std::string& name, std::string place) {
    if (const std::optional<std::size_t> joint = skeleton.find(name)) return *joint;
    std::vector<std::string> known;
    for (const Joint& joint : skeleton.joints()) known.push_back(joint.name);
    return Error{"", std::move(place), unknown_name("joint", name, known)};
}

Result<MatchingBody> measure_body(const MatchingDescription& description) {
    const Skeleton& skeleton = description.skeleton;
    if (skeleton.size() == 0) return Error{"", "skeleton", "has no joints"};
    if (description.reference_pose.size() != skeleton.size() ||
        std::ranges::any_of(description.reference_pose,
                            [](const auto& joint) { return transform_fault(joint) != nullptr; })) {
        return Error{"", "reference_pose", "is not a pose of the skeleton"};
    }
    MatchingBody body;
    body.skeleton = &skeleton;
    body.reference = description.reference_pose;
    body.standing = description.reference_pose;
    local_to_model(skeleton, body.standing, body.standing);
    body.twins = find_twins(skeleton);
    if (const Status found = find_ankles(description, body); !found) return found.errors();
    const Result<std::size_t> hips = find_hips(description, body);
    if (!hips) return hips.errors();
    body.hips = *hips;
    for (std::size_t side = 0; side < 2; ++side) {
        const auto toe =
            std::ranges::find(skeleton.joints(), static_cast<int>(body.ankles[side]), &Joint::parent);
        const auto index = static_cast<std::size_t>(toe - skeleton.joints().begin());
        body.toes[side] = index < skeleton.size() ? index : body.ankles[side];
    }
    body.size = body.standing[body.hips].position.y();
    if (!(body.size > 1e-4F && body.size < 1e6F)) {
        return Error{"", "hips",
                     fmt::format(R"("{}" is not above the floor in the reference pose)",
                                 skeleton.joints()[body.hips].name)};
    }
    // Swapped, each foot would be locked while the other is planted.
    const float across =
        body.standing[body.ankles[0]].position.x() - body.standing[body.ankles[1]].position.x();
    if (across < -0.05F * body.size)
        return Error{"", "ankles", "the first must be the left, which is towards +X in the reference pose"};
    return body;
}

}  // namespace lope
