#include "ragdoll/roles.hpp"

#include "ragdoll/reference.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>

namespace lope {
namespace {

enum class BodySide : std::uint8_t { middle, left, right };

/// A joint's name without its side and its numbers: "mixamorig:LeftUpLeg" is left, {mixamorig, up, leg}.
struct JointWords {
    BodySide side = BodySide::middle;
    std::vector<std::string> words;
};

/// The runs of letters in a name, in lower case, also split where a capital starts a word.
std::vector<std::string> split_joint_name(std::string_view name) {
    const auto upper = [&](std::size_t i) { return i < name.size() && name[i] >= 'A' && name[i] <= 'Z'; };
    const auto lower = [&](std::size_t i) { return i < name.size() && name[i] >= 'a' && name[i] <= 'z'; };
    std::vector<std::string> words;
    for (std::size_t i = 0; i < name.size(); ++i) {
        if (!upper(i) && !lower(i)) continue;
        const bool follows_letter = i > 0 && (upper(i - 1) || lower(i - 1));
        if (!follows_letter || (upper(i) && (lower(i - 1) || lower(i + 1)))) words.emplace_back();
        words.back() += upper(i) ? static_cast<char>(name[i] - 'A' + 'a') : name[i];
    }
    return words;
}

JointWords joint_words(std::string_view name) {
    JointWords result;
    for (std::string& word : split_joint_name(name)) {
        if (word == "l" || word == "left") {
            result.side = BodySide::left;
        } else if (word == "r" || word == "right") {
            result.side = BodySide::right;
        } else if (word != "jnt" && word != "bone") {
            result.words.push_back(std::move(word));
        }
    }
    return result;
}

/// How many words come before `alias` in a name that ends with it, on that side.
std::optional<std::size_t> words_before(const JointWords& name, BodySide side, std::string_view alias) {
    const std::string side_word = side == BodySide::left ? "left" : "right";
    std::string ending;
    for (std::size_t i = name.words.size(); i-- > 0;) {
        ending.insert(0, name.words[i]);
        if (name.side == side && ending == alias) return i;
        // Names in one case, such as "lfemur" and "RIGHTFOOT", have the side in the same word.
        if (name.side == BodySide::middle && side != BodySide::middle &&
            (ending == side_word + std::string(alias) || ending == side_word[0] + std::string(alias))) {
            return i;
        }
    }
    return std::nullopt;
}

/// What riggers call a joint, the least doubtful name first: a "shoulder" is often a collar bone.
using Aliases = std::array<std::string_view, 6>;

struct LimbNames {
    std::array<const char*, 3> roles;
    std::array<Aliases, 3> aliases;
};

constexpr LimbNames arm_names{{"upper_arm", "forearm", "hand"},
                              {{{"upperarm", "uparm", "armupper", "humerus", "arm", "shoulder"},
                                {"forearm", "lowerarm", "lowarm", "armlower", "elbow", "radius"},
                                {"wrist", "hand"}}}};
constexpr LimbNames leg_names{{"thigh", "shin", "foot"},
                              {{{"thigh", "upperleg", "upleg", "femur", "leg", "hip"},
                                {"calf", "shin", "lowerleg", "knee", "tibia", "leg"},
                                {"ankle", "foot"}}}};

class RoleFinder {
public:
    using Test = std::function<bool(std::size_t)>;

    RoleFinder(const Skeleton& skeleton, std::span<const JointTransform> model, bool with_abdomen)
        : skeleton_(skeleton), model_(model), with_abdomen_(with_abdomen) {
        for (const Joint& joint : skeleton.joints()) names_.push_back(joint_words(joint.name));
    }

    Result<HumanoidRoles> find(const HumanoidJoints& given) {
        HumanoidRoles roles;
        roles.arms = {
            limb(arm_names, BodySide::left, {given.left_upper_arm, given.left_forearm, given.left_hand}),
            limb(arm_names, BodySide::right, {given.right_upper_arm, given.right_forearm, given.right_hand})};
        roles.legs = {
            limb(leg_names, BodySide::left, {given.left_thigh, given.left_shin, given.left_foot}),
            limb(leg_names, BodySide::right, {given.right_thigh, given.right_shin, given.right_foot})};
        const auto anywhere = [](std::size_t) { return true; };
        roles.head =
            choose("head", given.head, by_name(BodySide::middle, {"head", "skull"}, anywhere)).value_or(0);
        if (errors_.empty()) find_trunk(given, roles);
        if (!errors_.empty()) return errors_;
        return roles;
    }

    Result<std::array<LimbJoints, 2>> legs() {
        const std::array both{limb(leg_names, BodySide::left, {}), limb(leg_names, BodySide::right, {})};
        if (!errors_.empty()) return errors_;
        return both;
    }

private:
    std::optional<std::size_t> by_name(BodySide side, const Aliases& aliases, const Test& fits) const {
        for (const std::string_view alias : aliases) {
            std::optional<std::size_t> best;
            std::size_t fewest = ~std::size_t{0};
            for (std::size_t i = 0; i < names_.size() && !alias.empty(); ++i) {
                const std::size_t before = words_before(names_[i], side, alias).value_or(fewest);
                if (before >= fewest || !fits(i)) continue;
                best = i;
                fewest = before;
            }
            if (best) return best;
        }
        return std::nullopt;
    }

    /// The joint that the author gave for a role, or else the one found. Records why if there is neither.
    std::optional<std::size_t> choose(std::string_view role, std::string_view given,
                                      std::optional<std::size_t> found) {
        const std::string place = fmt::format("joints.{}", role);
        if (given.empty()) {
            if (!found) errors_.push_back({"", place, "no joint was recognised as this; give its name"});
            return found;
        }
        const Result<std::size_t> joint = joint_named(skeleton_, given, place);
        if (joint) return *joint;
        errors_.push_back(joint.errors().front());
        return std::nullopt;
    }

    /// Starts from the elbow or knee: the other two must lie above and below it, which rules out the
    /// look-alikes among a rig's helpers and IK targets.
    LimbJoints limb(const LimbNames& names, BodySide side, const std::array<std::string_view, 3>& given) {
        const auto find_part = [&](std::size_t part, const Test& fits) {
            return choose(fmt::format("{}_{}", side == BodySide::left ? "left" : "right", names.roles[part]),
                          given[part], by_name(side, names.aliases[part], fits));
        };
        const std::optional<std::size_t> middle = find_part(1, [&](std::size_t i) { return has_child(i); });
        if (!middle) return {};
        const auto above = [&](std::size_t i) { return is_ancestor(skeleton_, i, *middle); };
        const auto below = [&](std::size_t i) { return is_ancestor(skeleton_, *middle, i); };
        return {find_part(0, above).value_or(0), *middle, find_part(2, below).value_or(0)};
    }

    bool has_child(std::size_t joint) const {
        return std::any_of(skeleton_.joints().begin(), skeleton_.joints().end(),
                           [&](const Joint& other) { return other.parent == static_cast<int>(joint); });
    }

    /// The last joint that all of `joints` hang from.
    std::optional<std::size_t> fork_of(std::initializer_list<std::size_t> joints) const {
        for (std::size_t i = skeleton_.size(); i-- > 0;) {
            const auto below = [&](std::size_t joint) { return is_ancestor(skeleton_, i, joint); };
            if (std::all_of(joints.begin(), joints.end(), below)) return i;
        }
        return std::nullopt;
    }

    /// Of the joints below `low`, up to and with `high`, the one nearest to a height.
    std::optional<std::size_t> spine_near(std::size_t low, std::optional<std::size_t> high,
                                          float height) const {
        const auto gap = [&](std::size_t joint) { return std::abs(model_[joint].position.y() - height); };
        std::optional<std::size_t> best;
        for (auto i = high; i && is_ancestor(skeleton_, low, *i); i = parent_joint(skeleton_, *i)) {
            if (!best || gap(*i) < gap(*best)) best = i;
        }
        return best;
    }

    /// No two rigs number their spines alike, so the trunk goes by the shape of the tree and by height.
    void find_trunk(const HumanoidJoints& given, HumanoidRoles& roles) {
        const std::size_t arm = roles.arms[0][0];
        const std::size_t leg = roles.legs[0][0];
        const auto pelvis = choose("pelvis", given.pelvis, fork_of({leg, roles.legs[1][0], roles.head}));
        if (!pelvis) return;
        const float hips = model_[leg].position.y();
        const float trunk = model_[arm].position.y() - hips;
        const auto top = fork_of({arm, roles.arms[1][0], roles.head});
        // With no abdomen, the chest bends at the waist.
        const float height = hips + (with_abdomen_ ? 0.55F : 0.35F) * trunk;
        const auto chest = choose("chest", given.chest, spine_near(*pelvis, top, height));
        if (!chest) return;
        roles.pelvis = *pelvis;
        roles.chest = *chest;
        if (!with_abdomen_) return;
        roles.abdomen = spine_near(*pelvis, parent_joint(skeleton_, *chest), hips + 0.25F * trunk);
        if (!given.abdomen.empty()) roles.abdomen = choose("abdomen", given.abdomen, std::nullopt);
    }

    const Skeleton& skeleton_;
    std::span<const JointTransform> model_;
    bool with_abdomen_;
    std::vector<JointWords> names_;
    Errors errors_;
};

}  // namespace

Result<HumanoidRoles> find_roles(const Skeleton& skeleton, std::span<const JointTransform> model,
                                 const HumanoidJoints& given, bool with_abdomen) {
    return RoleFinder(skeleton, model, with_abdomen || !given.abdomen.empty()).find(given);
}

Result<std::array<LimbJoints, 2>> find_legs(const Skeleton& skeleton) {
    return RoleFinder(skeleton, {}, false).legs();
}

}  // namespace lope
