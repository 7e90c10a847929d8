// A few moves with each of the other graphs, and the pictures of the panels.
#include "tour/steps.hpp"

namespace lope::sandbox::steps {
namespace {

/// Root motion and matching have no one speed from tick to tick.
float mean_speed(Visit& visit, float seconds) {
    const Vector3f from = visit.feet();
    visit.wait(seconds);
    return length(Vector3f(visit.feet() - from)) / seconds;
}

void expect_jump(Visit& visit, float height) {
    visit.hold({SDL_SCANCODE_SPACE}, 0.6F);
    visit.release_and_land();
    visit.expect("jump", visit.in("Jump").rise(), height, 0.01F, "m");
}

/// To the right, with the body still facing along the look.
void expect_strafe(Visit& visit, float speed, float tolerance) {
    visit.hold({SDL_SCANCODE_D}, 0.5F);
    const float from = visit.feet().x();
    visit.wait(0.5F);
    visit.expect("strafe", (from - visit.feet().x()) / 0.5F, speed, tolerance, "m/s");
    visit.expect("facing the look to", wrap_angle(visit.body().facing - visit.body().look_yaw) / degree, 0, 1,
                 "degrees");
}

}  // namespace

void sandbox_graph(Visit& visit) {
    const Game& game = visit.game();
    visit.expect("idle", game.animation_state() == "idle" && game.speed() == 0);
    visit.hold({SDL_SCANCODE_W}, 1);
    visit.expect(std::string(game.animation_state()), game.speed(), walking_speed, 0.01F, "m/s");
    visit.photograph("Panel graph", panel_shot(LiveView::graph));
    visit.hold({SDL_SCANCODE_LSHIFT}, 1);
    visit.expect(std::string(game.animation_state()), game.speed(), running_speed, 0.01F, "m/s");
    visit.expect("in the run's animation", game.animation_state() == "run");
    visit.photograph("Panel animation", panel_shot(LiveView::animation));
    expect_jump(visit, 1.2F);
    visit.hold({SDL_SCANCODE_C}, 0.4F);
    visit.expect("crouch", visit.body().height, 1.3F, 0.001F, "m");
    visit.photograph("Panel tuning", panel_shot(LiveView::tuning));
    visit.release();
    visit.face(50 * degree);
    visit.click(SDL_BUTTON_RIGHT, true);
    visit.face(0);
    expect_strafe(visit, walking_speed, 0.02F);
    visit.photograph("Panel plots", panel_shot(LiveView::plots));
}

void shooter_graph(Visit& visit) {
    expect_strafe(visit, 4 * 0.85F, 0.02F);
    visit.restart();
    visit.hold({SDL_SCANCODE_W}, 0.8F);
    visit.expect("walk", visit.game().speed(), 4, 0.02F, "m/s");
    visit.photograph("First person", {.shown = {.help = false, .first_person = true, .trajectory = false}});
    visit.hold({SDL_SCANCODE_LSHIFT}, 0.6F);
    visit.expect("sprint", visit.game().speed(), 6.5F, 0.02F, "m/s");
    visit.hold({SDL_SCANCODE_C}, 1.5F);
    visit.expect("slide", visit.in("Slide").way().z(), (8.5F * 8.5F - 2 * 2) / (2 * 0.6F * gravity), 0.15F,
                 "m");
    visit.release();
    visit.wait(0.3F);
    expect_jump(visit, 1.2F);
}

void third_person_graph(Visit& visit) {
    expect_jump(visit, 1);
    visit.hold({SDL_SCANCODE_W}, 0.7F);
    visit.expect("walks by root motion at", mean_speed(visit, 1), walking_speed, 0.1F, "m/s");
    visit.wait(0.5F);
    visit.tap(SDL_SCANCODE_SPACE);
    visit.wait(0.1F);
    visit.release();
    visit.wait(2);
    visit.expect("mantles to", visit.in("Mantle").to.y(), 1, 0.03F, "m");
    visit.expect("and stands there", visit.body().grounded && visit.feet().z() > 3);
}

void matching(Visit& visit) {
    const Game& game = visit.game();
    visit.game().workshop().set_matching(true);
    visit.wait(0.5F);
    visit.expect("matching plays", game.animation_state() == "matching");
    visit.hold({SDL_SCANCODE_W}, 1);
    visit.expect("walk", mean_speed(visit, 1.5F), walking_speed, 0.1F, "m/s");
    visit.hold({SDL_SCANCODE_LSHIFT}, 1);
    visit.expect("run", mean_speed(visit, 1.5F), running_speed, 0.2F, "m/s");
    visit.photograph("Panel matching", panel_shot(LiveView::matching));
    visit.release();
    visit.game().workshop().set_matching(false);
    visit.wait(1.5F);
    visit.expect("the state machine takes over again", game.animation_state() == "idle");
}

}  // namespace lope::sandbox::steps
