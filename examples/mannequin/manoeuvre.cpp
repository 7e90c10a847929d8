#include "mannequin/manoeuvre.hpp"

#include <algorithm>
#include <cmath>

// Motion that is not steady. Each step is one of the steady gait for the speed at which the body passes over
// it, laid on the path there; a swing fades from one step's gait to the next's. All is a function of the
// phase, which counts cycles: the left foot is passed at whole numbers, and the right half way between.
namespace lope::examples {
namespace {

constexpr int keys_in_step = 20;
/// m/s. Above it, a step is a run's.
constexpr float fastest_walk = 2;

struct Manoeuvre {
    std::string name;
    /// m/s, as the body passes over each foot in turn, starting with the left. There are an odd number.
    std::vector<float> speeds;
    /// Degrees, likewise. Empty for none.
    std::vector<float> yaws;
};

float mix(float from, float to, float share) {
    return from + (to - from) * share;
}

FootPosture mix(const FootPosture& from, const FootPosture& to, float share) {
    return {from.ankle + (to.ankle - from.ankle) * share, mix(from.yaw, to.yaw, share),
            mix(from.pitch, to.pitch, share), mix(from.toe_bend, to.toe_bend, share)};
}

/// All but the feet.
Posture mix(Posture from, const Posture& to, float share) {
    from.pelvis.position += (to.pelvis.position - from.pelvis.position) * share;
    from.pelvis.rotation = slerp(from.pelvis.rotation, to.pelvis.rotation, share);
    from.chest = slerp(from.chest, to.chest, share);
    from.head = slerp(from.head, to.head, share);
    for (std::size_t side = 0; side < 2; ++side) {
        const ArmPosture& a = from.arms[side];
        const ArmPosture& b = to.arms[side];
        from.arms[side] = {mix(a.swing, b.swing, share), mix(a.spread, b.spread, share),
                           mix(a.elbow, b.elbow, share)};
    }
    return from;
}

FootPosture moved(FootPosture foot, const RootMotion& by) {
    foot.ankle = by.translation + rotate(yaw_pitch_roll(by.yaw, 0, 0), foot.ankle);
    foot.yaw += by.yaw;
    return foot;
}

class Choreographer {
public:
    Choreographer(const Manoeuvre& manoeuvre, const Gait& walk, const Gait& run)
        : manoeuvre_(manoeuvre), last_step_(static_cast<int>(manoeuvre.speeds.size()) - 1) {
        for (const float speed : manoeuvre.speeds) {
            const Gait& manner = speed > fastest_walk ? run : walk;
            // Slower steps are shorter, and so a little quicker.
            float period = speed == manner.speed ? manner.period : std::min(manner.period, 0.8F);
            // The first step from a standstill, and the last, have only half a swing to be made in.
            if (speed == 0 && (gaits_.empty() || gaits_.size() + 1 == manoeuvre.speeds.size())) period = 1.3F;
            gaits_.push_back(shortened(manner, speed, period));
            // In a turn, the swinging foot cuts the corner, and needs room to pass the other.
            const bool inner = gaits_.size() > 1 && gaits_.size() < manoeuvre.speeds.size();
            if (inner && !manoeuvre.yaws.empty()) gaits_.back().feet.width += 0.04F;
            heights_.push_back(pelvis_height(gaits_.back(), std::size_t{2} * keys_in_step));
        }
        lay_path();
    }

    Take take() const {
        Take result{manoeuvre_.name, path_.back().time};
        const std::size_t count = path_.size() - 1;
        for (std::size_t key = 0; key <= count; ++key) {
            const float time = result.duration * (static_cast<float>(key) / static_cast<float>(count));
            result.tracks.root.push_back({time, sample(path_, time)});
            result.postures.push_back(posture_at(step_at(time), result.tracks.root.back().motion));
        }
        keep_in_reach(result.postures);
        return result;
    }

private:
    const Gait& gait(int step) const {
        return gaits_[static_cast<std::size_t>(std::clamp(step, 0, last_step_))];
    }

    float yaw(float step) const {
        if (manoeuvre_.yaws.empty()) return 0;
        std::vector<CurveKey> keys;
        for (const float each : manoeuvre_.yaws)
            keys.push_back({static_cast<float>(keys.size()), each * degree});
        return through(step, keys);
    }

    /// Between one step's and the next's.
    float blended(float Gait::*field, float step) const {
        const int before = static_cast<int>(std::floor(step));
        return mix(gait(before).*field, gait(before + 1).*field, step - static_cast<float>(before));
    }

    void lay_path() {
        path_.emplace_back();
        for (int key = 0; key < last_step_ * keys_in_step; ++key) {
            const float middle = (static_cast<float>(key) + 0.5F) / keys_in_step;
            const float seconds = blended(&Gait::period, middle) / (2 * keys_in_step);
            const Vector3f way(lope::sin(yaw(middle)), 0, lope::cos(yaw(middle)));
            const Vector3f place =
                path_.back().motion.translation + way * (blended(&Gait::speed, middle) * seconds);
            path_.push_back(
                {path_.back().time + seconds, {place, yaw(static_cast<float>(key + 1) / keys_in_step)}});
        }
    }

    float step_at(float time) const {
        std::size_t key = 0;
        while (key + 2 < path_.size() && path_[key + 1].time < time) ++key;
        const float share = (time - path_[key].time) / (path_[key + 1].time - path_[key].time);
        return (static_cast<float>(key) + share) / keys_in_step;
    }

    /// Where the body would be at `step` if it had kept steadily to the gait of step `index`.
    RootMotion steady_place(int index, float step) const {
        const int anchor = std::clamp(index, 0, last_step_);
        const float ahead = gait(index).speed * gait(index).period * (step - static_cast<float>(anchor)) / 2;
        return compose(path_[static_cast<std::size_t>(anchor) * keys_in_step].motion, {{0, 0, ahead}});
    }

    /// At an end where it stands, both feet stay down.
    bool rests(int index) const {
        return (index <= 0 && gait(0).speed == 0) || (index >= last_step_ && gait(last_step_).speed == 0);
    }

    float strike(int index) const {
        if (index > last_step_ && rests(index)) return static_cast<float>(last_step_);
        return static_cast<float>(index) - 2 * passing_share * gait(index).feet.duty;
    }

    float lift(int index) const {
        if (index < 0 && rests(index)) return 0;
        return static_cast<float>(index) + 2 * (1 - passing_share) * gait(index).feet.duty;
    }

    /// The foot of step `index`, in the clip's starting space. `swing` is below zero for one that is down.
    FootPosture foot_of(int index, std::size_t side, float step, float swing) const {
        const float stance = std::clamp((step - strike(index)) / (lift(index) - strike(index)), 0.0F, 1.0F);
        FootPosture foot =
            swing < 0 ? stance_foot(gait(index), side, stance) : swing_foot(gait(index), side, swing);
        if (rests(index)) {
            foot = standing_posture().feet[side];
            if (swing > 0) foot.ankle.y() += 0.05F * ease(2 * swing) * ease(2 - 2 * swing);
        }
        return moved(foot, steady_place(index, step));
    }

    FootPosture foot_at(std::size_t side, float step) const {
        int index = side == 0 ? 0 : -1;
        while (strike(index + 2) <= step && index < last_step_) index += 2;
        if (step <= lift(index) || (index >= last_step_ && rests(index)))
            return foot_of(index, side, step, -1);
        const float swing = (step - lift(index)) / (strike(index + 2) - lift(index));
        // Each gait takes the swing at its own pace, so that it starts and ends on its footprint.
        const auto paced = [&](int each, float from) {
            return foot_of(each, side, from + swing * 2 * (1 - gait(each).feet.duty), swing);
        };
        const float landing = strike(index + 2) - 2 * (1 - gait(index + 2).feet.duty);
        // A clip that joins a cycle half way through a swing must have that cycle's foot there.
        const float first = std::max(-lift(index) / (strike(index + 2) - lift(index)), 0.0F);
        const float last = std::min(
            (static_cast<float>(last_step_) - lift(index)) / (strike(index + 2) - lift(index)), 1.0F);
        return mix(paced(index, lift(index)), paced(index + 2, landing),
                   ease((swing - first) / (last - first)));
    }

    Posture body_of(int index, float step) const {
        if (rests(index)) return standing_posture();
        Posture posture = gait_posture(gait(index), std::fmod(step / 2, 1.0F));
        posture.pelvis.position.y() += heights_[static_cast<std::size_t>(std::clamp(index, 0, last_step_))];
        posture.head = slerp(Quaternionf::Identity(), posture.chest, 0.2F);
        return posture;
    }

    Posture posture_at(float step, const RootMotion& root) const {
        const int before = std::min(static_cast<int>(step), last_step_ - 1);
        const float share = step - static_cast<float>(before);
        Posture posture = mix(body_of(before, step), body_of(before + 1, step), ease(share));
        // It leans into its acceleration, and the head leads a turn.
        const float window = ease(step) * ease(static_cast<float>(last_step_) - step);
        const float seconds = blended(&Gait::period, step) / 2;
        const float turn = yaw(step + 0.5F) - yaw(step - 0.5F);
        const float onwards =
            (blended(&Gait::speed, step + 0.5F) - blended(&Gait::speed, step - 0.5F)) / seconds;
        const float inwards = blended(&Gait::speed, step) * turn / seconds;
        const Quaternionf lean = yaw_pitch_roll(0, window * 0.045F * onwards, -window * 0.035F * inwards);
        posture.pelvis.rotation = compose(lean, posture.pelvis.rotation);
        posture.chest = compose(yaw_pitch_roll(0.2F * window * turn, 0, 0), compose(lean, posture.chest));
        posture.head = compose(yaw_pitch_roll(0.55F * window * turn, 0, 0), posture.head);
        for (std::size_t side = 0; side < 2; ++side)
            posture.feet[side] = moved(foot_at(side, step), inverse(root));
        return posture;
    }

    /// Lowers the pelvis, smoothly, about each key at which a foot would be out of reach.
    static void keep_in_reach(std::vector<Posture>& postures) {
        std::vector<float> drops(postures.size());
        for (std::size_t key = 0; key < postures.size(); ++key) {
            const float drop = -headway(postures[key], 0.998F);
            for (std::size_t other = 0; other < postures.size() && drop > 0; ++other) {
                const float apart =
                    std::abs(static_cast<float>(other) - static_cast<float>(key)) / keys_in_step;
                drops[other] = std::max(drops[other], drop * (1 - ease(apart / 0.6F)));
            }
        }
        for (std::size_t key = 0; key < postures.size(); ++key)
            postures[key].pelvis.position.y() -= drops[key];
    }

    const Manoeuvre& manoeuvre_;
    int last_step_;
    std::vector<Gait> gaits_;
    std::vector<float> heights_;  ///< Of the pelvis, in each of them.
    std::vector<RootKey> path_;
};

}  // namespace

void add_manoeuvres(std::vector<Take>& takes, const Gait& walk, const Gait& run) {
    const float slow = walk.speed;
    const float fast = run.speed;
    const auto add = [&](const Manoeuvre& manoeuvre) {
        takes.push_back(Choreographer(manoeuvre, walk, run).take());
    };
    add({"walk_start", {0, 1.1F, slow, slow, slow}});
    add({"walk_stop", {slow, slow, 1, 0.3F, 0}});
    add({"run_start", {0, 1.7F, 3.2F, 4.2F, fast}});
    add({"run_stop", {fast, 4, 2.6F, 1.3F, 0.5F, 0.1F, 0}});
    for (const float way : {1.0F, -1.0F}) {
        const auto add_turn = [&](const std::string& name, const std::vector<float>& speeds,
                                  std::vector<float> yaws) {
            for (float& yaw : yaws) yaw *= way;
            add({name + (way > 0 ? "_left" : "_right"), speeds, yaws});
        };
        add_turn("about_turn", {0, 0, 0, 0, 0}, {0, 45, 105, 160, 180});
        add_turn("walk_turn", {slow, 1.2F, 1.1F, 1.2F, slow}, {0, 10, 45, 80, 90});
        add_turn("run_turn", {fast, 4.2F, 3.6F, 3.4F, 3.6F, 4.2F, fast}, {0, 4, 20, 45, 70, 86, 90});
        add_turn("walk_reverse", {slow, 1.1F, 0.4F, 0.2F, 0.4F, 1.1F, slow}, {0, 0, 30, 90, 150, 180, 180});
        add_turn("run_reverse", {fast, 3.6F, 1.6F, 0.3F, 0.2F, 1, 2.8F, 4.2F, fast},
                 {0, 0, 15, 60, 115, 160, 178, 180, 180});
    }
}

}  // namespace lope::examples
