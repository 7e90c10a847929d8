#include "io/gltf_rig.hpp"

#include "io/importers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace lope {
namespace {

/// By default it allows for the few units in the last place that exporters leave between equal scales.
bool is_even_scale(const Vector3f& scale, float share = 2e-5F) {
    const float slack = share * std::abs(scale.x());
    return std::abs(scale.y() - scale.x()) <= slack && std::abs(scale.z() - scale.x()) <= slack;
}

bool shears(const Affine& matrix) {
    const Vector3f x = normalized(matrix.axes[0]);
    const Vector3f y = normalized(matrix.axes[1]);
    const Vector3f z = normalized(matrix.axes[2]);
    return std::max({std::abs(dot(x, y)), std::abs(dot(y, z)), std::abs(dot(z, x))}) > 0.02F;
}

/// The rotation and scale that come nearest. A mirror goes into the X scale. The Y axis is kept exactly,
/// since most exporters lay bones along it.
JointTransform decompose(const Affine& matrix) {
    JointTransform result{.position = matrix.origin};
    std::array<Vector3f, 3> unit;
    for (std::size_t k = 0; k < 3; ++k) {
        const float sign = k == 0 && matrix.mirrors() ? -1.0F : 1.0F;
        result.scale[static_cast<int>(k)] = sign * length(matrix.axes[k]);
        unit[k] = normalized(matrix.axes[k]) * sign;
    }
    // An axis that is scaled to nothing follows from the other two.
    const Vector3f y = normalized(unit[1], normalized(cross(unit[2], unit[0]), Vector3f::UnitY()));
    const Vector3f x = normalized(flatten(unit[0], y), cross(y, unit[2]));
    // Going by the nearer pole keeps the swing well away from half a turn, where its axis is ill defined.
    const Quaternionf swing = y.y() >= 0 ? rotation_between(Vector3f::UnitY(), y)
                                         : compose(rotation_between(-Vector3f::UnitY(), y), {0, 1, 0, 0});
    const Vector3f level = rotate(inverse(swing), x);
    const float twist = length_squared(level) > 0 ? lope::atan2(-level.z(), level.x()) : 0.0F;
    result.rotation = compose(swing, axis_angle(Vector3f::UnitY(), twist));
    return result;
}

JointTransform node_transform(const tinygltf::Node& node) {
    return node.matrix.empty() ? gltf_node_parts(node) : decompose(gltf_node_matrix(node));
}

}  // namespace

class GltfRig::Builder {
public:
    explicit Builder(const GltfDocument& document)
        : document_(document), model_(document.model), nodes_(model_.nodes.size()) {}

    Result<GltfRig> run() {
        if (const Status ordered = order_nodes(); !ordered) return ordered.errors();
        mark_uses();
        choose_joints();
        if (joints_.empty() || joints_.size() > Skeleton::capacity) {
            return Error{
                document_.name, "nodes",
                fmt::format("a skeleton has 1 to {} joints, not {}", Skeleton::capacity, joints_.size())};
        }
        name_joints();
        std::vector<JointTransform> rest = rig_.stored_;
        rig_.to_pose(rest);
        for (std::size_t i = 0; i < rest.size(); ++i) joints_[i].rest = rest[i];
        Result<Skeleton> skeleton = Skeleton::create(std::move(joints_));
        if (!skeleton) return located(skeleton.errors(), document_.name);
        rig_.skeleton_ = *std::move(skeleton);
        if (std::string cause = rig_.uneven_scale_warning(rest); !cause.empty()) {
            warnings_.push_back({document_.name, "rest pose", std::move(cause)});
        }
        Result<GltfRig> rig = std::move(rig_);
        for (Error& warning : warnings_) rig.warn(std::move(warning));
        return rig;
    }

private:
    struct Node {
        int parent = none;
        bool in_scene = false;
        bool in_skin = false;
        bool animated = false;
        /// Whether it or an ancestor is in a skin.
        bool under_skin = false;
        /// Whether it or a descendant has a mesh with no skin.
        bool carries_mesh = false;
        /// Whether it or a descendant must be a joint.
        bool needed = false;
        /// Whether it only places the figure, as do all its ancestors.
        bool stage = false;
        bool folded = false;
        /// What its children inherit: the scale taken out so far, and the nodes that were folded.
        float carried = 1;
        Transform above;
    };

    static std::size_t at(int index) { return static_cast<std::size_t>(index); }

    Error node_fault(std::size_t node, std::string cause) const {
        return {document_.name, fmt::format("nodes[{}]", node), std::move(cause)};
    }

    /// Depth first, so that each limb's joints are together.
    Status order_nodes() {
        for (std::size_t node = 0; node < nodes_.size(); ++node) {
            for (const int child : model_.nodes[node].children) {
                if (nodes_[at(child)].parent != none) return node_fault(at(child), "it has two parents");
                nodes_[at(child)].parent = static_cast<int>(node);
            }
        }
        std::vector<int> pending;
        for (std::size_t node = nodes_.size(); node-- > 0;) {
            if (nodes_[node].parent == none) pending.push_back(static_cast<int>(node));
        }
        std::vector<bool> seen(nodes_.size());
        while (!pending.empty()) {
            order_.push_back(at(pending.back()));
            pending.pop_back();
            seen[order_.back()] = true;
            const std::vector<int>& children = model_.nodes[order_.back()].children;
            pending.insert(pending.end(), children.rbegin(), children.rend());
        }
        const auto unseen = std::find(seen.begin(), seen.end(), false);
        if (unseen == seen.end()) return success;
        return node_fault(static_cast<std::size_t>(unseen - seen.begin()), "its parents form a cycle");
    }

    void mark_uses() {
        for (const int root : gltf_scene_roots(model_)) nodes_[at(root)].in_scene = true;
        // A skin counts unless only other scenes use it.
        std::vector<bool> used(model_.skins.size());
        std::vector<bool> used_here(model_.skins.size());
        for (const std::size_t index : order_) {
            Node& node = nodes_[index];
            node.in_scene = node.in_scene || (node.parent != none && nodes_[at(node.parent)].in_scene);
            if (node.in_scene) rig_.scene_.push_back(index);
            const int skin = model_.nodes[index].skin;
            if (skin >= 0) (node.in_scene ? used_here : used)[at(skin)] = true;
            node.carries_mesh = node.in_scene && skin < 0 && model_.nodes[index].mesh >= 0;
        }
        for (std::size_t skin = 0; skin < used.size(); ++skin) {
            if (used[skin] && !used_here[skin]) continue;
            skinned_ = true;
            for (const int joint : model_.skins[skin].joints) nodes_[at(joint)].in_skin = true;
        }
        for (const tinygltf::Animation& animation : model_.animations) {
            for (const tinygltf::AnimationChannel& channel : animation.channels) {
                if (moves_a_node(channel)) nodes_[at(channel.target_node)].animated = true;
            }
        }
    }

    void choose_joints() {
        for (const std::size_t index : order_) {
            Node& node = nodes_[index];
            node.under_skin = node.in_skin || (node.parent != none && nodes_[at(node.parent)].under_skin);
        }
        for (std::size_t i = order_.size(); i-- > 0;) {
            Node& node = nodes_[order_[i]];
            const bool moving_part = node.animated && (node.under_skin || node.carries_mesh);
            node.needed = node.needed || (skinned_ ? node.in_skin || moving_part : node.in_scene);
            if (node.parent == none) continue;
            Node& parent = nodes_[at(node.parent)];
            parent.needed = parent.needed || node.needed;
            parent.carries_mesh = parent.carries_mesh || node.carries_mesh;
        }
        rig_.joint_of_.assign(nodes_.size(), none);
        rig_.anchors_.resize(nodes_.size());
        for (const std::size_t index : order_) place(index);
    }

    /// Makes a node a joint, folds it into the joints below it, or hangs it from the joint above it.
    void place(std::size_t index) {
        const tinygltf::Node& source = model_.nodes[index];
        Node& node = nodes_[index];
        const bool top = node.parent == none;
        if (!node.needed) {
            if (top) return;
            const Anchor& outer = rig_.anchors_[at(node.parent)];
            rig_.anchors_[index] = {outer.joint, outer.matrix.after(gltf_node_matrix(source))};
            return;
        }
        if (!source.matrix.empty() && shears(gltf_node_matrix(source))) {
            warnings_.push_back(node_fault(index, "its matrix has a shear, which is ignored"));
        }
        const Node parent = top ? Node{.stage = true, .folded = true} : nodes_[at(node.parent)];
        const JointTransform stored = node_transform(source);
        // With no skin to tell by, the figure begins at the first node below the top that moves.
        const bool in_figure = skinned_ ? node.in_skin : node.animated && !top;
        node.stage = parent.stage && !in_figure && !source.children.empty();
        const bool plain = is_even_scale(stored.scale) && stored.scale.x() > 1e-6F;
        const float own = node.stage && plain ? stored.scale.x() : 1.0F;
        node.carried = parent.carried * own;
        node.folded = skinned_ && parent.folded && node.stage && plain && !node.animated;
        if (node.folded) {
            node.above = compose(parent.above, Transform{stored.position * parent.carried, stored.rotation});
            return;
        }
        const int joint = static_cast<int>(joints_.size());
        const int outer = top ? none : rig_.joint_of_[at(node.parent)];
        rig_.joint_of_[index] = joint;
        rig_.anchors_[index] = {joint, Affine().scaled(node.carried)};
        rig_.stored_.push_back(stored);
        rig_.links_.push_back({outer, parent.above, parent.carried, own});
        joints_.push_back({"", outer});
    }

    void name_joints() {
        UniqueNames names;
        // Where two want one name, a skin's joint has the better claim.
        for (const bool in_skin : {true, false}) {
            for (const std::size_t index : order_) {
                if (rig_.joint_of_[index] == none || nodes_[index].in_skin != in_skin) continue;
                const std::string& wanted = model_.nodes[index].name;
                std::string& name = joints_[at(rig_.joint_of_[index])].name;
                name = names.take(wanted.empty() ? fmt::format("node_{}", index) : wanted);
                if (wanted.empty() || name == wanted) continue;
                warnings_.push_back(node_fault(
                    index, fmt::format(R"(another joint is named "{}", so this is "{}")", wanted, name)));
            }
        }
    }

    const GltfDocument& document_;
    const tinygltf::Model& model_;
    std::vector<Node> nodes_;
    std::vector<std::size_t> order_;
    bool skinned_ = false;
    std::vector<Joint> joints_;
    GltfRig rig_;
    Errors warnings_;
};

Result<GltfRig> GltfRig::create(const GltfDocument& document) {
    return Builder(document).run();
}

void GltfRig::to_pose(std::span<JointTransform> transforms) const {
    for (std::size_t i = 0; i < links_.size(); ++i) {
        const Link& link = links_[i];
        JointTransform& joint = transforms[i];
        joint.position *= link.carried;
        joint.scale /= link.own;
        if (link.parent != Joint::no_parent) continue;
        joint.position = transform_point(link.above, joint.position);
        joint.rotation = compose(link.above.rotation, joint.rotation);
    }
}

std::string GltfRig::uneven_scale_warning(std::span<const JointTransform> pose) const {
    for (const auto& link : links_) {
        if (link.parent == Joint::no_parent) continue;
        const auto parent = static_cast<std::size_t>(link.parent);
        if (is_even_scale(pose[parent].scale, 0.02F)) continue;
        return fmt::format(
            "\"{}\" is scaled unevenly; below it, skinning is exact, but IK and ragdolls are not",
            skeleton_.joints()[parent].name);
    }
    return {};
}

Result<Imported> read_gltf(const std::filesystem::path& path) {
    const Result<GltfDocument> document = load_gltf(path, GltfUse::character);
    if (!document) return document.errors();
    const Result<GltfRig> rig = GltfRig::create(*document);
    if (!rig) return rig.errors();
    Result<std::vector<RawClip>> clips = read_gltf_clips(*document, *rig);
    if (!clips) return clips.errors();
    Result<SkinnedMesh> mesh = read_gltf_mesh(*document, *rig);
    if (!mesh) return mesh.errors();

    Result<Imported> imported =
        Imported{ImportFormat::gltf, rig->skeleton(), {}, std::move(*clips), std::move(*mesh)};
    for (const Joint& joint : rig->skeleton().joints()) imported->reference_pose.push_back(joint.rest);
    for (const Errors* warnings : {&rig.warnings(), &clips.warnings(), &mesh.warnings()}) {
        for (const Error& warning : *warnings) imported.warn(warning);
    }
    return imported;
}

}  // namespace lope
