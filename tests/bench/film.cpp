#include "film.hpp"

#include <lope/character/feet.hpp>
#include <lope/character/view.hpp>

#include "course.hpp"
#include "levels.hpp"

#include <cmath>

namespace lope::bench {
namespace {

Shot shoot(const Skeleton& skeleton, std::span<const JointTransform> local, const Transform& place) {
    std::vector<JointTransform> model(skeleton.size());
    local_to_model(skeleton, local, model);
    Shot shot;
    for (std::size_t i = 0; i < model.size(); ++i) {
        const bool is_root = skeleton.joints()[i].parent == Joint::no_parent;
        shot.positions.push_back(transform_point(place, model[i].position));
        shot.rotations.push_back(is_root ? compose(place.rotation, local[i].rotation) : local[i].rotation);
    }
    return shot;
}

}  // namespace

Film film_course(const Character& character, bool running, Trace* trace, std::optional<FootRig> feet) {
    CharacterView view = value_of(CharacterView::create(character, {}, std::move(feet)));
    Film film;
    run_course(character, running, trace, [&](const CourseTick& tick) {
        const Appearance& shown = view.update(tick.state, tick.scene);
        Shot& shot =
            film.emplace_back(shoot(character.description().model->skeleton, shown.pose, shown.place));
        shot.leg = tick.leg;
        shot.capsule = character.body(tick.state).position;
        shot.velocity = character.body(tick.state).velocity;
        shot.wished_velocity = tick.wished_velocity;
    });
    return film;
}

std::vector<Film> film_source(const MatchingDatabase& database, std::string_view tag) {
    std::vector<Film> films;
    std::vector<JointTransform> local(database.skeleton().size());
    for (std::uint32_t index = 0; index < database.clips().size(); ++index) {
        const Clip& clip = database.clips()[index].clip;
        films.emplace_back();
        for (long tick = 0; tick < std::lround(clip.timing().duration / course_dt); ++tick) {
            const float time = static_cast<float>(tick) * course_dt;
            const MatchingFrame& frame = database.frames()[database.frame_at(index, time)];
            if (frame.remaining < 0 || (!tag.empty() && (frame.tags & database.tag(tag)) == 0)) {
                if (!films.back().empty()) films.emplace_back();
                continue;
            }
            clip.sample(time, local);
            const RootMotion root = sample(clip.timing().tracks.root, time);
            films.back().push_back(shoot(database.skeleton(), local,
                                         {root.translation, axis_angle(Vector3f::UnitY(), root.yaw)}));
        }
    }
    return films;
}

Toes::Toes(const Model& model) {
    const FootSettings legs = value_of(make_foot_rig(model)).settings();
    const Shot standing = shoot(model.skeleton, model.reference_pose, {});
    const std::span<const Joint> joints = model.skeleton.joints();
    for (std::size_t side = 0; side < 2; ++side) {
        const std::size_t ankle = model.skeleton.find((side == 0 ? legs.left : legs.right).ankle).value_or(0);
        const auto toe = std::ranges::find(joints, static_cast<int>(ankle), &Joint::parent);
        if (toe == joints.end()) throw std::runtime_error("the skeleton has no toes");
        joints_[side] = static_cast<std::size_t>(toe - joints.begin());
        standing_[side] = position(standing, side).y();
    }
}

bool Toes::is_planted(const Shot& before, const Shot& after, std::size_t side, float height) const {
    const float from = position(before, side).y() - standing_[side];
    const float to = position(after, side).y() - standing_[side];
    return std::max(from, to) < height && std::abs(to - from) < planted_rise * course_dt;
}

float Toes::slide(const Shot& before, const Shot& after, std::size_t side) const {
    return length(flatten(position(after, side) - position(before, side), Vector3f::UnitY())) / course_dt;
}

}  // namespace lope::bench
