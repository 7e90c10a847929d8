#include "tour/tour.hpp"

#include "tour/pilot.hpp"
#include "world/open_space.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace lope::sandbox {
namespace {

/// m. At full strength, no joint of the ragdoll may be further than this from the animated one.
constexpr float tracking_limit = 0.15F;

/// What the ticks of one step did.
struct Log {
    std::vector<std::string> graph_states;
    std::vector<std::string> animation_states;
    float top_speed = 0;
    float rise = 0;
    float tracking_error = 0;
    std::optional<float> landing_speed;
    bool ragdoll_lost = false;
};

void note_state(std::vector<std::string>& states, std::string_view state) {
    if (!state.empty() && (states.empty() || states.back() != state)) states.emplace_back(state);
}

class Tour : Pilot {
public:
    Tour(Game& game, Screen& screen, const std::filesystem::path& screenshot)
        : Pilot(game, screen, [this] { record(); }),
          game_(game),
          screen_(screen),
          screenshot_(screenshot),
          space_(game.level().world, game.character().description().controller) {}

    Status play() {
        const Vector3f& start = game_.body().position;
        fmt::print("Tour from ({:.2f}, {:.2f}, {:.2f})\n", start.x(), start.y(), start.z());
        step("idle", &Tour::idle);
        step("walk", &Tour::walk);
        // Where there is no room for a stride, it poses standing.
        if (!photographed_ && !closed()) photograph();
        step("run", &Tour::run);
        step("turn", &Tour::turn);
        step("jump", &Tour::jump);
        step("land", &Tour::land);
        step("limp", &Tour::go_limp);
        step("get up", &Tour::get_up);
        if (closed()) return Error{"tour", "", "stopped before its end"};
        if (!errors_.empty()) return errors_;
        fmt::print("The tour passed. Its picture is {}\n", screenshot_.string());
        return success;
    }

private:
    // Each step returns what to say of it.

    std::string idle() {
        wait(1);
        expect_states("Grounded", "idle");
        expect(log_.top_speed < 0.01F, "it did not stand still");
        return "stood still";
    }

    std::string walk() {
        const float room = aim(5);
        if (room < 2.5F) return no_room(room);
        float last_stride = 0;
        float widest = 0;
        const float distance = travel(3, room, [&](float so_far) {
            // Both feet are down just after they are furthest apart.
            const float now = stride();
            if (so_far > 1.2F && now > last_stride) widest = now;
            last_stride = now;
            if (!photographed_ && now < widest - 0.01F) photograph();
        });
        expect_states("Grounded", "walk");
        expect(distance > 1, "it did not get anywhere");
        walking_speed_ = log_.top_speed;
        stop();
        return fmt::format("{:.1f} m at {:.2f} m/s", distance, log_.top_speed);
    }

    std::string run() {
        const float room = aim(10);
        if (room < 4) return no_room(room);
        press(SDL_SCANCODE_LSHIFT, true);
        const float distance = travel(2, room);
        expect_states("Grounded", "run");
        expect(log_.top_speed > 1.3F * walking_speed_, "it was no faster than a walk");
        press(SDL_SCANCODE_LSHIFT, false);
        stop();
        return fmt::format("{:.1f} m at {:.2f} m/s", distance, log_.top_speed);
    }

    /// Back the way it came.
    std::string turn() {
        const float before = game_.body().facing;
        const float room = space_.run(game_.body().position, before + pi, 3);
        if (room < 2) return no_room(room);
        look_towards(before + pi);
        travel(1.2F, room);
        stop();
        const float turned = std::abs(wrap_angle(game_.body().facing - before));
        expect(turned > 170 * degree, "it did not turn round");
        return fmt::format("{:.0f} degrees", turned / degree);
    }

    std::string jump() {
        press(SDL_SCANCODE_SPACE, true);
        wait(0.1F);
        wait(2, [&] { return game_.body().velocity.y() <= 0; });
        press(SDL_SCANCODE_SPACE, false);
        expect_states("Airborne", "fall");
        expect(log_.rise > 0.05F, "it did not leave the ground");
        return fmt::format("{:.2f} m high", log_.rise);
    }

    std::string land() {
        wait(3, [&] { return game_.body().grounded; });
        wait(0.6F);
        expect(log_.landing_speed.has_value(), "no event told of a landing");
        expect_states("Grounded", "idle");
        return fmt::format("at {:.2f} m/s", log_.landing_speed.value_or(0));
    }

    std::string go_limp() {
        if (!game_.doll()) return "skipped: no ragdoll";
        const float standing = pelvis_height();
        tap(SDL_SCANCODE_L);
        wait(2);
        const float drop = standing - pelvis_height();
        expect(drop > standing / 2, "it did not fall down");
        // With an edge near, it may well have tumbled off.
        const bool near_edge = space_.clearance(game_.body().position, 2) < 2;
        expect(near_edge || drop < standing + 2, "it fell through the floor");
        log_.tracking_error = 0;
        return fmt::format("the hips fell {:.2f} m", drop);
    }

    std::string get_up() {
        if (!game_.doll()) return "skipped: no ragdoll";
        tap(SDL_SCANCODE_L);
        // Only where it ends up is judged.
        wait(4.5F);
        log_ = {};
        wait(0.2F);
        return "back in the pose";
    }

    void step(const char* name, std::string (Tour::*perform)()) {
        log_ = {};
        step_name_ = name;
        step_start_ = game_.body().position;
        const std::size_t faults_before = errors_.size();
        std::string line = fmt::format("{:<7} {:<22}", name, (this->*perform)());
        if (closed()) return;
        expect(!log_.ragdoll_lost, "the ragdoll had to be put back");
        expect(log_.tracking_error < tracking_limit, "the ragdoll strayed from the pose");
        if (!log_.graph_states.empty()) line += fmt::format(" | {}", fmt::join(log_.graph_states, " > "));
        if (!log_.animation_states.empty())
            line += fmt::format(" | {}", fmt::join(log_.animation_states, " > "));
        if (log_.tracking_error > 0)
            line += fmt::format(" | ragdoll within {:.1f} cm", 100 * log_.tracking_error);
        fmt::print("{} {}\n", errors_.size() == faults_before ? "  ok  " : "FAILED", line);
    }

    void expect(bool held, const std::string& fault) {
        if (!held) errors_.push_back({"tour", step_name_, fault});
    }

    void expect_states(std::string_view sub_graph, std::string_view animation) {
        const std::string_view playing = game_.animation_state();
        expect(game_.graph_state().starts_with(sub_graph),
               fmt::format("the graph is in {}, not {}", game_.graph_state(), sub_graph));
        expect(playing.empty() || playing == animation,
               fmt::format("the animation is {}, not {}", playing, animation));
    }

    static std::string no_room(float room) {
        return fmt::format("skipped: only {:.1f} m of open floor", room);
    }

    void record() {
        note_state(log_.graph_states, game_.graph_state());
        note_state(log_.animation_states, game_.animation_state());
        log_.top_speed = std::max(log_.top_speed, game_.speed());
        log_.rise = std::max(log_.rise, game_.body().position.y() - step_start_.y());
        log_.tracking_error =
            std::max(log_.tracking_error, (game_.doll() ? game_.doll()->state().tracking_error : 0));
        log_.ragdoll_lost = log_.ragdoll_lost || (game_.doll() != nullptr && game_.doll()->state().lost);
        for (const Event& event : game_.events()) {
            if (event.type == events::land) log_.landing_speed = event.value;
        }
    }

    /// Looks along the most open way, and returns how much of `wanted` metres it has.
    float aim(float wanted) {
        const float yaw = space_.best_yaw(game_.body().position, game_.look().x(), wanted);
        look_towards(yaw);
        return space_.run(game_.body().position, yaw, wanted);
    }

    /// Holds W for that long, or until it needs the rest of `room` to stop in. Returns how far it went.
    float travel(float seconds, float room, const std::function<void(float)>& each_frame = {}) {
        const Vector3f from = game_.body().position;
        float distance = 0;
        press(SDL_SCANCODE_W, true);
        wait(seconds, [&] {
            distance = length(flatten(game_.body().position - from, Vector3f::UnitY()));
            if (each_frame) each_frame(distance);
            return distance + 0.3F * game_.speed() > room;
        });
        return distance;
    }

    void stop() {
        press(SDL_SCANCODE_W, false);
        wait(0.8F);
    }

    /// How far one foot is ahead of the other.
    float stride() const {
        const Rig* rig = game_.rig();
        if (rig == nullptr || !rig->find("left_foot") || !rig->find("right_foot")) return 0;
        const Stance stance = game_.stance();
        const auto ahead = [&](const char* foot) {
            return stance.animated[rig->bodies()[rig->find(foot).value()].joint].position.z();
        };
        return std::abs(ahead("left_foot") - ahead("right_foot"));
    }

    /// Above where the step began.
    float pelvis_height() const {
        const Stance& stance = game_.stance();
        const Vector3f& pelvis = stance.physical[game_.rig()->bodies().front().joint].position;
        return transform_point(stance.place, pelvis).y() - step_start_.y();
    }

    void photograph() {
        photographed_ = true;
        const Status saved = screen_.photograph(screenshot_);
        errors_.insert(errors_.end(), saved.errors().begin(), saved.errors().end());
    }

    Game& game_;
    Screen& screen_;
    const std::filesystem::path& screenshot_;
    OpenSpace space_;
    Log log_;
    const char* step_name_ = "";
    Vector3f step_start_ = Vector3f::Zero();
    float walking_speed_ = 0;
    bool photographed_ = false;
    Errors errors_;
};

}  // namespace

Status play_tour(Game& game, Screen& screen, const std::filesystem::path& screenshot) {
    return Tour(game, screen, screenshot).play();
}

}  // namespace lope::sandbox
