#include "ragdoll.hpp"

#include <lope/io/animation.hpp>
#include <lope/kit/stage.hpp>
#include <lope/ragdoll/humanoid.hpp>
#include <lope/ragdoll/ragdoll.hpp>

#include "bench.hpp"
#include "mannequin/mannequin.hpp"

#ifdef LOPE_HAS_BULLET
#include <lope/bullet/stage.hpp>
#endif
#ifdef LOPE_HAS_JOLT
#include <lope/jolt/stage.hpp>
#endif

#include <fmt/format.h>

#include <algorithm>

namespace lope::bench {
namespace {

constexpr std::size_t full_troupe = 100;
/// Enough to find an error, since ragdolls differ only in where they start.
constexpr std::size_t small_troupe = 5;
/// They start at rest, and the animation does not.
constexpr int settling_ticks = 30;

std::vector<Transform> bodies_in(const Rig& rig, std::vector<JointTransform> pose) {
    local_to_model(rig.skeleton(), pose, pose);
    std::vector<Transform> bodies;
    for (const RigBody& body : rig.bodies())
        bodies.push_back(
            compose(Transform{pose[body.joint].position, pose[body.joint].rotation}, body.in_joint));
    return bodies;
}

/// Shoulders and hips swing 30° forward and back, and elbows and knees bend by 30° ± 30°, once a second.
std::vector<JointTransform> swing_pose(const Rig& rig, float time) {
    std::vector<JointTransform> pose(rig.reference_pose().begin(), rig.reference_pose().end());
    const std::vector<Transform> rest = bodies_in(rig, pose);
    constexpr std::pair<Key, float> limbs[] = {
        {"left_upper_arm", 1}, {"left_forearm", 1}, {"right_upper_arm", -1}, {"right_forearm", -1},
        {"left_thigh", -1},    {"left_shin", -1},   {"right_thigh", 1},      {"right_shin", 1}};
    for (const auto& [name, side] : limbs) {
        const std::size_t index = rig.find(name).value_or(0);
        const RigBody& body = rig.bodies()[index];
        const Transform pivot = compose(rest[index], body.frame);
        float angle = 30 * degree * side * sin(2 * pi * time);
        Vector3f axis = normalized(cross(rest[index].position - pivot.position, Vector3f::UnitZ()));
        if (body.limits.type == JointType::hinge) {
            const Quaternionf centre = compose(rest[body.parent], body.parent_frame).rotation;
            const float now = split_swing_twist(compose(inverse(centre), pivot.rotation)).twist;
            angle += std::copysign(30 * degree, body.limits.min_twist + body.limits.max_twist - 2 * now);
            axis = rotate(pivot.rotation, Vector3f::UnitX());
        }
        const Quaternionf joint = compose(rest[index].rotation, inverse(body.in_joint.rotation));
        pose[body.joint].rotation =
            compose(pose[body.joint].rotation, axis_angle(rotate(inverse(joint), axis), angle));
    }
    return pose;
}

/// With no clip, the swing.
Routine routine_of(const Rig& rig, const Clip* clip) {
    Routine routine{rig, {}, {}};
    for (int tick = 0; tick <= Routine::ticks + Routine::stagger; ++tick) {
        const float time = static_cast<float>(tick) * ragdoll_tick;
        routine.poses.push_back(swing_pose(rig, time));
        if (clip != nullptr) clip->sample(time, routine.poses.back());
        routine.bodies.push_back(bodies_in(rig, routine.poses.back()));
    }
    return routine;
}

/// With Lope's defaults, and no module.
class LopeTroupe final : public Troupe {
public:
    LopeTroupe(std::unique_ptr<Stage> stage, const Routine& routine, std::size_t count)
        : stage_(std::move(stage)), rig_(routine.rig), poses_(routine.poses) {
        for (std::size_t i = 0; i < count; ++i) {
            members_.push_back({stage_->add_ragdoll(rig_), StateBlock(rig_.layout())});
            const PlacedPose first{poses_[Routine::frame(i, 0)], {Routine::place(i)}};
            ragdoll(i).start(first, first, ragdoll_tick);
        }
    }

    void step(int tick) override {
        for (std::size_t i = 0; i < members_.size(); ++i) {
            ragdoll(i).drive({.pose = poses_[Routine::frame(i, tick)],
                              .place = {Routine::place(i)},
                              .kinematic = body_set(0)},
                             ragdoll_tick);
        }
        stage_->end_tick({}, ragdoll_tick);
        for (std::size_t i = 0; i < members_.size(); ++i) {
            if (!ragdoll(i).sense()) throw std::runtime_error("a ragdoll flew apart");
        }
    }

    Quaternionf rotation(std::size_t ragdoll, std::size_t body) const override {
        return members_[ragdoll].bodies->body(body).pose.rotation;
    }

private:
    struct Member {
        std::unique_ptr<RagdollBodies> bodies;
        StateBlock state;
    };

    Ragdoll ragdoll(std::size_t index) { return {rig_, members_[index].state, *members_[index].bodies}; }

    std::unique_ptr<Stage> stage_;
    const Rig& rig_;
    std::vector<std::vector<JointTransform>> poses_;
    std::vector<Member> members_;
};

using TroupeMaker = std::function<std::unique_ptr<Troupe>(std::size_t count)>;

/// In degrees: the mean, over joints, ticks and ragdolls, of the angle between a body against its parent and
/// the same in the animation. What a hinge or a limit cannot do counts too.
double mean_error(const Routine& routine, const TroupeMaker& make, std::size_t count) {
    const std::unique_ptr<Troupe> troupe = make(count);
    const std::span<const RigBody> bodies = routine.rig.bodies();
    double sum = 0;
    double samples = 0;
    for (int tick = 1; tick <= Routine::ticks; ++tick) {
        troupe->step(tick);
        for (std::size_t who = 0; who < count && tick > settling_ticks; ++who) {
            const std::vector<Transform>& wanted = routine.bodies[Routine::frame(who, tick)];
            for (std::size_t i = 1; i < bodies.size(); ++i, ++samples) {
                const std::size_t parent = bodies[i].parent;
                const Quaternionf found =
                    compose(inverse(troupe->rotation(who, parent)), troupe->rotation(who, i));
                const Quaternionf goal = compose(inverse(wanted[parent].rotation), wanted[i].rotation);
                sum += length(to_rotation_vector(compose(found, inverse(goal))));
            }
        }
    }
    return sum / samples / degree;
}

[[maybe_unused]] Contender timed(const TroupeMaker& make) {
    return [make]() -> Ticker {
        return [troupe = std::shared_ptr(make(full_troupe)), tick = 0]() mutable { troupe->step(++tick); };
    };
}

std::string in_degrees(double angle) {
    return fmt::format("{:.2f} deg", angle);
}

/// One motion on one skeleton.
struct RagdollCase {
    std::string name;
    Routine routine;
    double most_error = 0;  ///< Degrees, on Jolt.
    bool headline = false;  ///< Whether it has 100 ragdolls, and is timed.

    std::size_t count() const { return headline ? full_troupe : small_troupe; }
    template <typename Engine>
    TroupeMaker on() const {
        return [this](std::size_t size) {
            return std::make_unique<LopeTroupe>(std::make_unique<Engine>(), routine, size);
        };
    }
    void judge(Scoreboard& scores, const char* engine, const TroupeMaker& make, double limit) const {
        const double error = mean_error(routine, make, count());
        scores.at_most(fmt::format("{}, {}", name, engine), in_degrees(error), "limit " + in_degrees(limit),
                       error / limit, 1);
    }
};

#ifdef LOPE_HAS_JOLT
void race_on_jolt(const RagdollCase& work, const Options& options, Scoreboard& scores) {
    const TroupeMaker ours = work.on<JoltStage>();
    work.judge(scores, "Jolt", ours, work.most_error);
    if (!work.headline) return;
    if (!options.peers) {
        scores.note("  a ragdoll",
                    microseconds(race({timed(ours)}, Routine::ticks, options)[0] / full_troupe), "", 1);
        return;
    }
    const auto motors = [&](float frequency) -> TroupeMaker {
        return [&work, frequency](std::size_t count) {
            return jolt_motor_troupe(work.routine, count, frequency);
        };
    };
    std::pair<double, float> best(1e9, 0);
    for (const float frequency : {10.0F, 15.0F, 20.0F, 30.0F, 45.0F, 60.0F, 90.0F, 120.0F, 240.0F})
        best = std::min(best, {mean_error(work.routine, motors(frequency), small_troupe), frequency});
    const double error = mean_error(work.routine, ours, full_troupe);
    for (const float frequency : {0.0F, 20.0F, best.second}) {
        const double theirs = mean_error(work.routine, motors(frequency), full_troupe);
        scores.note(
            frequency > 0 ? fmt::format("  beside motors at {:g} Hz", frequency) : "  beside default motors",
            in_degrees(error), in_degrees(theirs), error / theirs);
    }
    const std::vector<double> times =
        race({timed(ours), timed(motors(best.second))}, Routine::ticks, options);
    scores.at_most("  a ragdoll, beside the best", microseconds(times[0] / full_troupe),
                   microseconds(times[1] / full_troupe), times[0] / times[1], 1.2);
}
#endif

void run_ragdoll_case(const RagdollCase& work, [[maybe_unused]] const Options& options, Scoreboard& scores) {
    const auto chosen = [&](const char* engine) {
        return fmt::format("{}, {}", work.name, engine).find(options.only) != std::string::npos;
    };
#ifdef LOPE_HAS_JOLT
    if (chosen("Jolt")) race_on_jolt(work, options, scores);
#else
    if (chosen("Jolt")) scores.unmeasured(work.name + ", Jolt", "built without it");
#endif
    if (!chosen("Bullet")) return;
#ifdef LOPE_HAS_BULLET
    work.judge(scores, "Bullet", work.on<BulletStage>(), 5);
    if (work.headline) {
        const Options once{.rounds = 1};
        scores.note("  a ragdoll",
                    microseconds(race({timed(work.on<BulletStage>())}, 60, once)[0] / full_troupe), "", 1);
    }
#else
    scores.unmeasured(work.name + ", Bullet", "built without it");
#endif
}

void bench_ragdoll(const Options& options, Scoreboard& scores) {
    const auto run = [&](const std::string& name, const Result<Model>& model) {
        const Result<Rig> rig =
            model ? make_humanoid_rig(model->skeleton, model->reference_pose) : model.errors();
        if (!rig) return scores.unmeasured(name, rig.errors().front().message());
        run_ragdoll_case({name + " swing", routine_of(*rig, nullptr), 2, name == "mannequin"}, options,
                         scores);
        const Clip* walk = model->find_clip("walk");
        if (walk == nullptr) return scores.unmeasured(name + " walk", "it has no such clip");
        run_ragdoll_case({name + " walk", routine_of(*rig, walk), 3, name == "ACCAD"}, options, scores);
    };
    const std::filesystem::path source = LOPE_SOURCE_DIR;
    const std::filesystem::path data = options.data / "data";
    run("mannequin", examples::make_mannequin());
    run("ACCAD", load_model(source / "examples/assets/accad.json", data / "mocap/accad-male1"));
    run("CMU", load_model(source / "tests/bench/cmu.json", data / "mocap/cmu-16"));
    run("Quaternius",
        load_model(source / "examples/assets/quaternius.json", data / "characters/quaternius-ual"));
}

const Listing ragdoll_listing("ragdoll", bench_ragdoll);

}  // namespace
}  // namespace lope::bench
