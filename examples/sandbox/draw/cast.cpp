#include "draw/cast.hpp"

#include "draw/anatomy.hpp"
#include "draw/figure.hpp"
#include "draw/targets.hpp"

#include <algorithm>

namespace lope::sandbox {
namespace {

constexpr Colour porcelain = 0xF4F1EA;
constexpr Colour graphite = 0x262B35;

std::array<Vector3f, 5> outfit_of(Colour top, Colour legs) {
    return {Vector3f::Ones(), to_light(top), to_light(legs), to_light(porcelain), to_light(graphite)};
}

/// None of these is the player's orange. The lists' lengths share no factor.
std::array<Vector3f, 5> crowd_outfit(CharacterId id) {
    constexpr std::array<Colour, 11> tops{0x2F7FD6, 0xB9C2CC, 0x22A699, 0xC9465A, 0x7D66CC, 0xF0CB52,
                                          0x2D4A7C, 0x6DB35A, 0xE895B3, 0x6CC3E6, 0x5E6673};
    constexpr std::array<Colour, 5> legs{0x34486B, 0x4A4F59, 0xB0A58E, 0x56749E, 0x7C8794};
    std::array<Vector3f, 5> outfit = outfit_of(tops[id % tops.size()], legs[id % legs.size()]);
    // Its shell is a pale shade of its top, so that white marks out the player.
    outfit[3] = 0.45F * (outfit[3] + outfit[1]);
    return outfit;
}

/// Whether an eye is in or against a figure, which would then fill the picture from inside.
bool is_in_the_way(const Transform& place, float height, const Vector3f& eye) {
    const Vector3f at = transform_point(inverse(place), eye);
    return at.y() > 0 && at.y() < height + 0.1F && length(Vector2f(at.x(), at.z())) < 0.5F;
}

Detail detail_at(float range) {
    return range < 14 ? Detail::medium : range < 45 ? Detail::coarse : Detail::crude;
}

bool built_alike(const CharacterDescription& a, const CharacterDescription& b) {
    const auto same_place = [](const JointTransform& one, const JointTransform& other) {
        return one.position == other.position && one.rotation.coeffs() == other.rotation.coeffs() &&
               one.scale == other.scale;
    };
    const auto joints_of = [](const std::optional<Rig>& rig) {
        std::vector<std::size_t> joints;
        for (const RigBody& body : rig ? rig->bodies() : std::span<const RigBody>())
            joints.push_back(body.joint);
        return joints;
    };
    return a.model->mesh == b.model->mesh && joints_of(a.ragdoll) == joints_of(b.ragdoll) &&
           std::ranges::equal(a.model->reference_pose, b.model->reference_pose, same_place) &&
           std::ranges::equal(a.model->skeleton.joints(), b.model->skeleton.joints(), {}, &Joint::parent,
                              &Joint::parent);
}

/// Shrinks a joint, and all that hangs from it, to a point.
void collapse(const Skeleton& skeleton, std::size_t joint, std::span<JointTransform> pose) {
    pose[joint].scale.setZero();
    for (std::size_t index = joint + 1; index < pose.size(); ++index) {
        const int parent = skeleton.joints()[index].parent;
        if (parent != Joint::no_parent && pose[static_cast<std::size_t>(parent)].scale.isZero(0))
            pose[index] = pose[joint];
    }
}

/// The four sides of what a projection sees, with their unit normals inwards.
std::array<Eigen::Vector4f, 4> sides_of(const Matrix4f& projection) {
    const auto side = [&](int axis, float sign) {
        const Eigen::Vector4f plane = projection.row(3) + sign * projection.row(axis);
        return Eigen::Vector4f(plane / plane.head<3>().norm());
    };
    return {side(0, 1), side(0, -1), side(1, 1), side(1, -1)};
}

}  // namespace

void Cast::Wardrobe::fit(const Character& character) {
    if (character_ && &character_->description() == &character.description()) return;
    if (!character_ || !built_alike(character_->description(), character.description())) {
        meshes_ = {};
        rig_ = humanoid_rig(character);
    }
    character_ = character;
}

const FigureMesh& Cast::Wardrobe::mesh(Detail detail) {
    const Model& model = *character_->description().model;
    const bool own = model.mesh && !model.mesh->parts.empty();
    std::unique_ptr<FigureMesh>& made = meshes_[own ? 0 : static_cast<std::size_t>(detail)];
    if (!made) {
        made = own ? std::make_unique<FigureMesh>(*model.mesh, false)
                   : std::make_unique<FigureMesh>(make_figure(model, rig_ ? &*rig_ : nullptr, detail), true);
    }
    return *made;
}

Cast::Cast() {
    glGenBuffers(1, &buffer_);
    glGenTextures(1, &texture_);
}

int Cast::add_pose(const FigureMesh& mesh, std::span<const JointTransform> pose) {
    const auto first = static_cast<int>(rows_.size() / 12);
    mesh.pose(pose, rows_);
    return first;
}

void Cast::add_player(const Game& game, const View& view, const SceneOptions& options, bool draft) {
    player_.fit(game.character());
    const FigureMesh& mesh = player_.mesh(draft ? Detail::medium : Detail::fine);
    std::vector<JointTransform> pose = shown_pose(game, options.physical);
    const int whole = add_pose(mesh, pose);
    Figure figure{.place = seen_from(view.eye, game.stance().place),
                  .centre = Vector3f::Zero(),
                  .radius = std::numeric_limits<float>::infinity(),
                  .outfit = outfit_of(0xFF7418, 0x3F5478),
                  .meshes = {&mesh, &mesh},
                  .first_joints = {whole, whole},
                  .shadow_maps = ShadowMaps::count};
    if (options.first_person) {
        if (const RigBody* head = find_body(game, "head")) {
            collapse(game.model().skeleton, head->joint, pose);
            figure.first_joints[0] = add_pose(mesh, pose);
        } else {
            figure.meshes[0] = nullptr;
        }
    } else if (is_in_the_way(game.stance().place, game.stance().height, view.eye)) {
        figure.meshes[0] = nullptr;
    }
    figures_.push_back(figure);
}

void Cast::add_crowd(const People& people, const View& view, bool draft) {
    crowd_.fit(people.character());
    const float height = people.character().description().controller.height;

    for (const Person& person : people.shown()) {
        const Vector3f centre = transform_point(person.place, Vector3f(0, height / 2, 0)) - view.eye;
        const float range = length(centre);
        const FigureMesh& mesh = crowd_.mesh(detail_at(draft ? 4 * range : range));
        const int first = add_pose(mesh, person.pose);
        const bool in_the_way = is_in_the_way(person.place, height, view.eye);
        figures_.push_back({.place = seen_from(view.eye, person.place),
                            .centre = centre,
                            .radius = 0.65F * height,
                            .outfit = crowd_outfit(person.id),
                            .meshes = {in_the_way ? nullptr : &mesh,
                                       &crowd_.mesh(detail_at(draft ? 16 * range : 4 * range))},
                            .first_joints = {first, first},
                            .shadow_maps = draft ? ShadowMaps::count - 1 : ShadowMaps::count});
    }
}

void Cast::pose(const Game& game, const View& view, const SceneOptions& options, bool draft) {
    figures_.clear();
    rows_.clear();
    if (options.figure) add_player(game, view, options, draft);
    if (game.people()) add_crowd(*game.people(), view, draft);
    // The nearest hide the rest before those are shaded.
    std::ranges::sort(figures_, {}, [](const Figure& figure) { return length_squared(figure.centre); });

    glBindBuffer(GL_TEXTURE_BUFFER, buffer_);
    glBufferData(GL_TEXTURE_BUFFER, static_cast<GLsizeiptr>(rows_.size() * sizeof(float)), rows_.data(),
                 GL_STREAM_DRAW);
    bind_texture(Unit::joints, GL_TEXTURE_BUFFER, texture_);
    glTexBuffer(GL_TEXTURE_BUFFER, GL_RGBA32F, buffer_);
}

void Cast::draw(const Program& program, const Pass& pass) const {
    const std::array<Eigen::Vector4f, 4> sides = sides_of(pass.projection);
    const std::size_t seer = pass.shadow_map ? 1 : 0;
    for (const Figure& figure : figures_) {
        const auto outside = [&](const Eigen::Vector4f& side) {
            return dot(Vector3f(side.head<3>()), figure.centre) + side.w() < -figure.radius;
        };
        if (figure.meshes[seer] == nullptr || pass.shadow_map.value_or(0) >= figure.shadow_maps ||
            std::ranges::any_of(sides, outside))
            continue;
        program.set("place", figure.place);
        program.set("first_joint", figure.first_joints[seer]);
        program.set("dyes", figure.outfit);
        figure.meshes[seer]->draw(program);
    }
}

}  // namespace lope::sandbox
