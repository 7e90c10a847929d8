#include "draw/figure.hpp"

#include <algorithm>

namespace lope::sandbox {
namespace {

std::vector<JointTransform> reference_in_model_space(const Model& model) {
    std::vector<JointTransform> reference(model.skeleton.size());
    local_to_model(model.skeleton, model.reference_pose, reference);
    return reference;
}

/// Sizes are in metres, for a person whose shoulders are 1.45 m up.
class Sculptor {
public:
    Sculptor(const Rig& rig, std::span<const JointTransform> reference)
        : rig_(rig), reference_(reference), unit_(midway("upper_arm").y() / 1.45F) {}

    std::vector<Loft> sculpt() {
        add_trunk();
        add_head();
        for (const std::string side : {"left_", "right_"}) {
            add_arm(side);
            add_leg(side);
            add_foot(side);
        }
        for (Loft& loft : lofts_) loft.unit = unit_;
        return std::move(lofts_);
    }

private:
    const RigBody& body(const std::string& name) const { return rig_.bodies()[rig_.find(name).value()]; }
    std::size_t joint(const std::string& name) const { return body(name).joint; }
    const Vector3f& at(const std::string& name) const { return reference_[joint(name)].position; }
    Vector3f midway(const std::string& name) const { return (at("left_" + name) + at("right_" + name)) / 2; }
    float half_span(const std::string& name) const { return (at("left_" + name) - midway(name)).x() / unit_; }

    Vector3f centre(const std::string& name) const {
        return at(name) + rotate(reference_[joint(name)].rotation, body(name).in_joint.position);
    }

    /// The joints from `first` out to its descendant `last`.
    std::vector<std::size_t> chain(std::size_t first, std::size_t last) const {
        std::vector<std::size_t> joints;
        for (auto index = static_cast<int>(last); index >= static_cast<int>(std::min(first, last));
             index = rig_.skeleton().joints()[joints.back()].parent) {
            joints.push_back(static_cast<std::size_t>(index));
        }
        std::reverse(joints.begin(), joints.end());
        return joints;
    }

    std::optional<std::size_t> first_child(std::size_t parent) const {
        for (std::size_t index = parent + 1; index < reference_.size(); ++index) {
            if (rig_.skeleton().joints()[index].parent == static_cast<int>(parent)) return index;
        }
        return std::nullopt;
    }

    void add_ball(const std::string& name, float radius, Dye dye = Dye::trim) {
        const Vector3f half = Vector3f::UnitY() * (radius * unit_);
        // An octagon, rounded off, is a circle.
        const float narrow = 0.42F * radius;
        lofts_.push_back(
            {at(name) - half,
             at(name) + half,
             {{0, narrow, narrow}, {0.29F, radius, radius}, {0.71F, radius, radius}, {1, narrow, narrow}},
             {joint(name)},
             dye});
        lofts_.back().least = dye == Dye::trim && radius > 0.037F ? Detail::coarse : Detail::medium;
    }

    void add_trunk() {
        const float hips = std::max(half_span("thigh") + 0.075F, 0.15F);
        const float chest = std::max(half_span("upper_arm") - 0.015F, 0.14F);
        const std::vector<std::size_t> spine = chain(joint("pelvis"), joint("chest"));
        const auto add = [&](Dye dye, std::vector<Section> sections) {
            lofts_.push_back({.from = midway("thigh"),
                              .to = midway("upper_arm"),
                              .sections = std::move(sections),
                              .joints = spine,
                              .dye = dye,
                              .squareness = 0.18F});
        };
        add(Dye::legs, {{-0.2F, 0.05F, 0.06F, -0.005F},
                        {-0.06F, hips, 0.112F, -0.012F},
                        {0.1F, hips, 0.112F, -0.008F},
                        {0.23F, 0.88F * hips, 0.098F},
                        {0.25F, 0.85F * hips, 0.094F}});
        add(Dye::trim,
            {{0.15F, 0.13F, 0.09F}, {0.33F, 0.122F, 0.085F, 0.004F}, {0.55F, 0.13F, 0.09F, 0.008F}});
        add(Dye::top, {{0.31F, 0.128F, 0.092F, 0.004F},
                       {0.34F, 0.134F, 0.097F, 0.004F},
                       {0.6F, 0.87F * chest, 0.115F, 0.012F},
                       {0.8F, chest, 0.128F, 0.016F},
                       {1.0F, 1.14F * chest, 0.098F},
                       {1.1F, 1.1F * chest, 0.07F, -0.004F},
                       {1.19F, 0.06F, 0.055F, -0.008F}});
    }

    void add_head() {
        const std::size_t head = joint("head");
        const Vector3f middle = centre("head") + Vector3f::UnitY() * (0.015F * unit_);
        const Vector3f half = Vector3f::UnitY() * (0.118F * unit_);
        lofts_.push_back(
            {midway("upper_arm"),
             middle - Vector3f::UnitZ() * (0.015F * unit_),
             {{0, 0.06F, 0.055F}, {0.3F, 0.048F, 0.05F}, {0.6F, 0.044F, 0.047F}, {1, 0.045F, 0.048F}},
             chain(joint("chest"), head),
             Dye::trim});
        lofts_.push_back({middle - half,
                          middle + half,
                          {{0, 0.03F, 0.03F, 0.05F},
                           {0.16F, 0.072F, 0.08F, 0.02F},
                           {0.5F, 0.087F, 0.102F, 0.002F},
                           {0.82F, 0.086F, 0.1F},
                           {1, 0.042F, 0.052F, -0.004F}},
                          {head},
                          Dye::shell});
        // A visor shows which way it looks.
        lofts_.push_back({middle - half,
                          middle + half,
                          {{0.24F, 0.04F, 0.045F, 0.052F},
                           {0.4F, 0.072F, 0.072F, 0.042F},
                           {0.68F, 0.078F, 0.076F, 0.038F},
                           {0.76F, 0.062F, 0.06F, 0.036F}},
                          {head},
                          Dye::trim});
        lofts_.back().least = Detail::coarse;
    }

    void add_bone(const std::string& name, const std::string& next, Dye dye, std::vector<Section> sections) {
        lofts_.push_back({at(name), at(next), std::move(sections), {joint(name)}, dye});
    }

    void add_arm(const std::string& side) {
        add_ball(side + "upper_arm", 0.052F, Dye::top);
        add_bone(side + "upper_arm", side + "forearm", Dye::top,
                 {{-0.03F, 0.042F, 0.046F},
                  {0.18F, 0.057F, 0.061F},
                  {0.55F, 0.045F, 0.052F, 0.003F},
                  {0.86F, 0.038F, 0.04F},
                  {0.95F, 0.036F, 0.037F}});
        add_ball(side + "forearm", 0.038F);
        add_bone(side + "forearm", side + "hand", Dye::shell,
                 {{0.05F, 0.036F, 0.037F},
                  {0.25F, 0.043F, 0.046F},
                  {0.7F, 0.028F, 0.033F},
                  {0.96F, 0.023F, 0.028F}});
        add_ball(side + "hand", 0.026F);

        const std::size_t hand = joint(side + "hand");
        const Vector3f& wrist = at(side + "hand");
        const Vector3f reach = normalized(centre(side + "hand") - wrist) * unit_;
        lofts_.push_back(
            {wrist,
             wrist + 0.165F * reach,
             {{0.06F, 0.018F, 0.026F}, {0.35F, 0.022F, 0.045F}, {0.7F, 0.02F, 0.044F}, {1, 0.012F, 0.028F}},
             {hand},
             Dye::shell});
        lofts_.push_back(
            {wrist + 0.025F * reach,
             wrist + 0.105F * reach,
             {{0, 0.017F, 0.02F, 0.016F}, {0.5F, 0.014F, 0.016F, 0.046F}, {1, 0.01F, 0.011F, 0.058F}},
             {hand},
             Dye::shell});
        lofts_.back().least = Detail::medium;
    }

    void add_leg(const std::string& side) {
        add_ball(side + "thigh", 0.07F, Dye::legs);
        add_bone(side + "thigh", side + "shin", Dye::legs,
                 {{-0.04F, 0.066F, 0.072F},
                  {0.18F, 0.086F, 0.095F, 0.004F},
                  {0.55F, 0.072F, 0.08F, 0.008F},
                  {0.87F, 0.054F, 0.057F},
                  {0.96F, 0.051F, 0.053F}});
        add_ball(side + "shin", 0.054F);
        add_bone(side + "shin", side + "foot", Dye::legs,
                 {{0.04F, 0.049F, 0.051F},
                  {0.12F, 0.051F, 0.053F},
                  {0.3F, 0.059F, 0.067F, -0.013F},
                  {0.72F, 0.035F, 0.039F, -0.003F},
                  {0.96F, 0.031F, 0.035F}});
        add_ball(side + "foot", 0.036F);
    }

    /// Along the ground, with each section shifted up by its own depth so that the sole is flat.
    void add_foot(const std::string& side) {
        std::vector<std::size_t> joints{joint(side + "foot")};
        const Vector3f ankle = flatten(at(side + "foot"), Vector3f::UnitY());
        const Vector3f toes = normalized(flatten(centre(side + "foot") - ankle, Vector3f::UnitY())) * unit_;
        if (const auto ball = first_child(joints.front())) joints.push_back(*ball);
        const float instep = std::max(at(side + "foot").y() / unit_ / 2, 0.045F);
        lofts_.push_back({.from = ankle - 0.065F * toes,
                          .to = ankle + 0.2F * toes,
                          .sections = {{0, 0.032F, 0.034F, 0.034F},
                                       {0.15F, 0.039F, instep, instep},
                                       {0.36F, 0.041F, instep, instep},
                                       {0.6F, 0.048F, 0.028F, 0.028F},
                                       {0.82F, 0.05F, 0.022F, 0.022F},
                                       {1, 0.032F, 0.015F, 0.016F}},
                          .joints = joints,
                          .dye = Dye::shell,
                          .front = Vector3f::UnitY(),
                          .squareness = 0.3F});
    }

    const Rig& rig_;
    std::span<const JointTransform> reference_;
    float unit_;
    std::vector<Loft> lofts_;
};

std::vector<Loft> rods_of(const Skeleton& skeleton, std::span<const JointTransform> reference) {
    std::vector<Loft> lofts;
    for (std::size_t index = 0; index < reference.size(); ++index) {
        if (skeleton.joints()[index].parent == Joint::no_parent) continue;
        const auto parent = static_cast<std::size_t>(skeleton.joints()[index].parent);
        const Vector3f& from = reference[parent].position;
        const Vector3f& to = reference[index].position;
        lofts.push_back({from,
                         to,
                         {{0, 0.1F, 0.1F}, {0.2F, 0.15F, 0.15F}, {1, 0.06F, 0.06F}},
                         {parent},
                         Dye::top,
                         length(Vector3f(to - from))});
    }
    return lofts;
}

}  // namespace

bool is_humanoid(const Rig* rig) {
    const auto has = [&](const std::string& name) { return rig->find(name).has_value(); };
    const auto has_both = [&](const std::string& limb) {
        return has("left_" + limb) && has("right_" + limb);
    };
    return rig != nullptr && has("pelvis") && has("chest") && has("head") &&
           std::ranges::all_of(std::array{"upper_arm", "forearm", "hand", "thigh", "shin", "foot"}, has_both);
}

SkinnedMesh make_figure(const Model& model, const Rig* rig, Detail detail) {
    const std::vector<JointTransform> reference = reference_in_model_space(model);
    return make_skin(
        reference, is_humanoid(rig) ? Sculptor(*rig, reference).sculpt() : rods_of(model.skeleton, reference),
        detail);
}

}  // namespace lope::sandbox
