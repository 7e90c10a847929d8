#include "controller/sweep.hpp"

#include "controller/limits.hpp"

namespace lope {
namespace {

constexpr int most_steps = 8192;
/// Metres that one cast through open air covers.
constexpr float longest_leap = 16;

void scale_way(Way& way, float share) {
    way.carry *= share;
    way.steer *= share;
    way.rest *= share;
}

/// Removes a share of a way, and returns it.
Way take_share(Way& way, float share) {
    Way part = way;
    scale_way(part, share);
    way = {way.carry - part.carry, way.steer - part.steer, way.rest - part.rest};
    return part;
}

/// Around the capsule, here and where it was.
Aabb path_from(const Solver& solver, const Vector3f& from) {
    return merged(reach_of(solver.at(from)), reach_of(solver.capsule));
}

/// Samples the way that the capsule has just come, as far as its end or just short of that.
void sample_way(const Solver& solver, const Vector3f& from, bool with_end, TriggerSense& triggers) {
    const Vector3f move = solver.capsule.centre - from;
    const int samples = static_cast<int>(length(move) / solver.capsule.radius) + 1;
    for (int i = 1; i < samples + (with_end ? 1 : 0); ++i)
        triggers.sample(solver, from + move * (static_cast<float>(i) / static_cast<float>(samples)));
}

class Sweep {
public:
    Sweep(Solver& solver, Way way, const Pipeline& pipeline, TriggerSense& triggers, MoveReport& report)
        : solver_(solver), way_(std::move(way)), pipeline_(pipeline), triggers_(triggers), report_(report) {}

    void run() {
        start_ = solver_.capsule.centre;
        survey();
        while (time_ < 1) {
            const int steps = count_steps();
            if (steps > 1 && leap()) continue;
            step(steps);
        }
        if (!senses_) return;
        triggers_.sample(solver_, solver_.capsule.centre);
        triggers_.sweep_movers(solver_, start_);
    }

private:
    /// Finds out what there is to watch for on the way.
    void survey() {
        const float squared = std::max(length_squared(way_.steer + way_.rest), length_squared(way_.carry));
        if (squared > longest_move * longest_move) {
            scale_way(way_, longest_move / std::sqrt(squared));
            report_.overflow = true;
        }
        const Aabb box = swept(standing_reach(solver_), way_.carry + way_.steer + way_.rest);
        surveyed_ = box;
        if (solver_.world.is_plain(box)) return;
        const std::optional<float> fastest = fastest_mover(solver_, box, way_.carry);
        solver_.movers = solver_.movers || fastest.has_value();
        mover_distance_ = std::max(mover_distance_, fastest.value_or(0.0F));
        senses_ = senses_ || triggers_near(solver_, box);
        solids_ = true;
    }

    /// So many that nothing moves further than a stride against the capsule in one.
    int count_steps() {
        const Vector3f own = way_.steer + way_.rest;
        float distance = length(Vector3f(own + way_.carry));
        if (solver_.movers) distance = std::max(distance, length(own) + mover_distance_ * (1 - time_));
        if (distance <= solver_.stride) return 1;
        const int left = std::max(most_steps - steps_taken_, 1);
        if (distance > solver_.stride * static_cast<float>(left)) {
            scale_way(way_, 0.5F * solver_.stride * static_cast<float>(left) / distance);
            report_.overflow = true;
            return left;
        }
        return static_cast<int>(distance / solver_.stride) + 1;
    }

    /// Crosses open air in one go.
    bool leap() {
        if (solver_.grounded() || solver_.movers || solver_.fences.size > 0 || !pipeline_.empty())
            return false;
        if (steps_taken_ == 0) check_start();
        if (steps_taken_ < next_leap_) return false;
        const Vector3f move = way_.carry + way_.steer + way_.rest;
        const float distance = length(move);
        const float range = std::min(distance, longest_leap);
        const Contact contact = solver_.world.first(solver_.capsule, move / distance, range);
        const float clear = contact ? contact.value - solver_.stride / 2 : range;
        if (contact && clear < solver_.stride) {
            next_leap_ = steps_taken_ + 8;
            return false;
        }
        const Vector3f from = solver_.capsule.centre;
        const Way part = advance(clear / distance);
        solver_.capsule.centre += part.carry + part.steer + part.rest;
        after_move(from, part);
        return true;
    }

    void step(int steps) {
        const bool first = steps_taken_ == 0;
        const Way part = advance(1 / static_cast<float>(steps));
        if (solver_.movers) solver_.world.set_time(time_);
        if (first) check_start(part.carry);
        const Vector3f from = solver_.capsule.centre;
        take_step(solver_, part);
        after_move(from, part);
        if (!pipeline_.empty()) tell_processors();
        // Pressed into a corner, each further step would be the same.
        if (!solver_.movers && length_squared(solver_.capsule.centre - from) < 1e-10F) time_ = 1;
    }

    /// A step only looks at where it ends, so a start that may be inside something is mended first.
    void check_start(const Vector3f& carry = Vector3f::Zero()) {
        if (checked_) return;
        checked_ = true;
        const bool suspect = solver_.placed || solver_.was_crushed;
        if (!suspect && !(solids_ && solver_.world.way_out(solver_.at(solver_.capsule.centre + carry))))
            return;
        solver_.capsule.centre += carry;
        const Recovery recovery = recover_from_carry(solver_, carry);
        solver_.capsule.centre -= carry;
        if (recovery == Recovery::undone) recover(solver_);
    }

    Way advance(float share) {
        ++steps_taken_;
        time_ = share < 1 ? std::min(time_ + (1 - time_) * share, 0.999999F) : 1;
        return share < 1 ? take_share(way_, share) : std::exchange(way_, {});
    }

    void after_move(const Vector3f& from, const Way& part) {
        if (solver_.scene.debug) explain_step(solver_, from, part.carry + part.steer + part.rest);
        if (!senses_) {
            // A slide, a push or a way out of something can leave what was surveyed.
            const Aabb path = merged(path_from(solver_, from), path_from(solver_, start_));
            senses_ = !encloses(surveyed_, path) && triggers_near(solver_, path);
        }
        if (senses_) sample_way(solver_, from, time_ < 1, triggers_);
    }

    void tell_processors() {
        const LocalFrame& frame = solver_.world.frame();
        const Vector3f feet = solver_.capsule.centre - Vector3f(0, solver_.capsule.radius - solver_.skin, 0);
        const Vector3f remaining = out_of(frame, way_.steer + way_.rest);
        WorldTouches touches;
        MoveStep step{world_point(frame, feet), solver_.grounded(), touches.of(solver_), remaining};
        pipeline_.run(&Processor::after_step, step);
        if (step.remaining == remaining || time_ == 1) return;
        if (!in_range(step.remaining)) {
            if (!report_.refused) report_.refused = "remaining";
            return;
        }
        const Vector3f changed = into(frame, step.remaining);
        way_.steer = level_part(changed);
        way_.rest = {0, changed.y(), 0};
        survey();
    }

    Solver& solver_;
    Way way_;
    const Pipeline& pipeline_;
    TriggerSense& triggers_;
    MoveReport& report_;

    Vector3f start_ = Vector3f::Zero();
    Aabb surveyed_;
    /// How much of the tick has gone.
    float time_ = 0;
    float mover_distance_ = 0;
    int steps_taken_ = 0;
    int next_leap_ = 0;
    bool senses_ = false;
    bool solids_ = false;
    bool checked_ = false;
};

}  // namespace

std::span<const Touch> WorldTouches::of(const Solver& solver) {
    const LocalFrame& frame = solver.world.frame();
    std::transform(solver.touches.begin(), solver.touches.end(), list, [&](const Touches::Entry& touch) {
        return Touch{touch.collider, world_point(frame, touch.point), out_of(frame, touch.normal)};
    });
    return {list, solver.touches.size};
}

void sense_step(Solver& solver, const Vector3f& from, TriggerSense& triggers) {
    if (!triggers_near(solver, path_from(solver, from))) return;
    sample_way(solver, from, false, triggers);
    triggers.sample(solver, solver.capsule.centre);
    triggers.sweep_movers(solver, from);
}

void sweep(Solver& solver, const Way& way, const Pipeline& pipeline, TriggerSense& triggers,
           MoveReport& report) {
    Sweep(solver, way, pipeline, triggers, report).run();
}

}  // namespace lope
