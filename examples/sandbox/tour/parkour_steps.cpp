#include "tour/steps.hpp"

#include <cmath>

namespace lope::sandbox::steps {

void jumps(Visit& visit) {
    visit.hold({SDL_SCANCODE_W, SDL_SCANCODE_LSHIFT}, 0.6F);
    visit.expect("run", visit.in("Move").top_speed, 7, 0.05F, "m/s");
    visit.hold({SDL_SCANCODE_SPACE}, 0.3F);
    visit.photograph(125, -6, 5.5F);
    visit.wait(0.3F);
    visit.press(SDL_SCANCODE_SPACE, false);
    visit.tap(SDL_SCANCODE_SPACE);
    visit.release_and_land();
    visit.expect("jump", visit.in("Jump").rise(), 1.2F, 0.01F, "m");
    visit.expect("air jump", visit.in("AirJump").rise(), 1, 0.01F, "m");
    visit.expect("fall", visit.in("Fall").to.y(), 0, 0.02F, "m");
    visit.hold({SDL_SCANCODE_C}, 0.2F);
    visit.tap(SDL_SCANCODE_SPACE);
    visit.wait(0.1F);
    visit.release_and_land();
    visit.expect("spring", visit.in("Spring").rise(), 7 * 7 / (2 * gravity), 0.01F, "m");
}

void dashes(Visit& visit) {
    visit.tap(SDL_SCANCODE_Q);
    visit.wait(1);
    visit.expect("dash", visit.in("Dash").way().z(), 5, 0.02F, "m");
    visit.tap(SDL_SCANCODE_E);
    visit.wait(0.6F);
    visit.expect("dodge", visit.in("Dodge").way().z(), -2.5F, 0.02F, "m");
}

/// It goes on as the clip does, with no key to move it.
void animated(Visit& visit) {
    visit.hold({SDL_SCANCODE_W}, 1);
    visit.press(SDL_SCANCODE_M, true);
    visit.press(SDL_SCANCODE_W, false);
    visit.wait(0.6F);
    visit.expect("root motion", visit.in("Animated").last_speed, 3.5F, 0.5F, "m/s");
}

void flight(Visit& visit) {
    visit.tap(SDL_SCANCODE_V);
    visit.hold({SDL_SCANCODE_SPACE, SDL_SCANCODE_W}, 0.8F);
    visit.release();
    visit.wait(1);
    visit.expect("fly", length(visit.in("Fly").way()), 6.5F, 1, "m");
    visit.expect("hover", length(visit.body().velocity), 0, 0.01F, "m/s");
    visit.tap(SDL_SCANCODE_V);
    visit.wait(0.1F);
    visit.tap(SDL_SCANCODE_T);
    visit.wait(1.5F);
    visit.expect("recall misses by", length(Vector3f(visit.in("Recall").to - visit.in("Fly").from)), 0, 0.03F,
                 "m");
}

void wall_run(Visit& visit) {
    visit.hold({SDL_SCANCODE_W, SDL_SCANCODE_LSHIFT}, 0.8F);
    visit.hold({SDL_SCANCODE_SPACE}, 0.8F);
    visit.photograph(140, -5, 5.5F);
    visit.press(SDL_SCANCODE_SPACE, false);
    visit.wait(0.6F);
    visit.tap(SDL_SCANCODE_SPACE);
    visit.wait(0.1F);
    visit.release_and_land();
    visit.expect("wall run", visit.in("WallRun").way().z(), 7 * (1.4F - 0.15F), 0.3F, "m");
    visit.expect("push-off", visit.in("PushOff").rise(), 1, 0.01F, "m");
    // To the apex, and the tick in which that is seen.
    visit.expect("away", -visit.in("PushOff").way().x(), 4.5F * (std::sqrt(2 / gravity) + 0.025F), 0.05F,
                 "m");
}

/// The first from the ground, and the second from a jump.
void mantle(Visit& visit) {
    visit.hold({SDL_SCANCODE_W}, 1);
    visit.tap(SDL_SCANCODE_SPACE);
    visit.wait(1.2F);
    visit.expect("first ledge", visit.feet().y(), 1, 0.02F, "m");
    visit.hold({SDL_SCANCODE_SPACE}, 0.5F);
    visit.photograph(58, -6, 6);
    visit.wait(0.6F);
    visit.release_and_land();
    visit.expect("second", visit.in("Mantle").to.y(), 3.6F, 0.02F, "m");
}

void ladder(Visit& visit) {
    visit.hold({SDL_SCANCODE_W}, 2);
    visit.photograph(48, -4, 6);
    visit.tap(SDL_SCANCODE_SPACE);
    visit.wait(0.3F);
    visit.expect("jump off", visit.in("LadderJump").way().z(), -4 * 0.3F, 0.1F, "m");
    visit.await("the top", 6, [&] { return visit.feet().y() > 4 && visit.body().grounded; });
    visit.release_and_land();
    visit.expect("ladder", visit.in("Ladder").highest, 5, 0.04F, "m");
    visit.expect("stands at", visit.feet().y(), 5, 0.02F, "m");
}

void pad(Visit& visit) {
    visit.hold({SDL_SCANCODE_W});
    visit.await("the pad to throw it", 2, [&] { return !visit.body().grounded; });
    visit.release();
    visit.wait(0.16F);
    visit.photograph(42, -12, 7.5F);
    visit.release_and_land();
    visit.expect("pad", visit.in("Pad").rise(), 11 * 11 / (2 * gravity), 0.01F, "m");
    visit.expect("lands at", visit.feet().y(), 4, 0.02F, "m");
}

void slide(Visit& visit) {
    visit.hold({SDL_SCANCODE_W, SDL_SCANCODE_LSHIFT}, 0.6F);
    visit.hold({SDL_SCANCODE_C}, 0.36F);
    visit.photograph(62, -6, 4.2F);
    visit.wait(0.24F);
    visit.press(SDL_SCANCODE_C, false);
    visit.await("it to stand up", 5, [&] { return visit.game().graph_state().ends_with("Move"); });
    visit.expect("slide", visit.in("Slide").way().z(), (9 * 9 - 2 * 2) / (2 * 0.45F * gravity), 0.1F, "m");
    visit.expect("crouches until z =", visit.in("Crouch").to.z(), 14 + 0.3F, 0.1F, "m");
}

void ski(Visit& visit) {
    visit.hold({SDL_SCANCODE_W}, 0.4F);
    visit.release();
    visit.hold({SDL_SCANCODE_X}, 1.8F);
    visit.photograph(-135, -8, 6);
    visit.await("the foot of the hill", 6, [&] { return visit.feet().y() < 0.05F; });
    // The 5 m drop alone would give 9.9 m/s. It starts at 3.5, and friction and drag take a little.
    visit.expect("ski", visit.in("Ski").top_speed, 9.7F, 0.4F, "m/s");
}

void steep(Visit& visit) {
    visit.hold({SDL_SCANCODE_W});
    visit.await("the brow", 2, [&] { return !visit.body().grounded; });
    visit.release();
    visit.await("the middle of the slope", 2, [&] { return visit.feet().y() < 2.5F; });
    visit.photograph(125, -5, 6.5F);
    visit.release_and_land();
    visit.expect("steep slide ends at", visit.in("SteepSlide").lowest, 0, 0.15F, "m");
}

void swim(Visit& visit) {
    visit.hold({SDL_SCANCODE_W});
    visit.await("the shelf", 8, [&] { return visit.feet().z() > 10; });
    visit.expect("wade", visit.game().speed(), 3.5F * (1 - 0.6F * 0.79F / 1.2F), 0.02F, "m/s");
    visit.wait(2.2F);
    visit.photograph(125, -26, 5.5F);
    visit.expect("floats at", visit.in("Surface").to.y(), -0.2F - 1.35F, 0.05F, "m");
    visit.release();
    visit.hold({SDL_SCANCODE_C}, 1);
    visit.expect("dives", visit.in("Dive").way().y(), -2.2F, 0.3F, "m");
    visit.release();
    visit.hold({SDL_SCANCODE_SPACE, SDL_SCANCODE_W}, 3.5F);
    visit.press(SDL_SCANCODE_SPACE, false);
    visit.tap(SDL_SCANCODE_SPACE);
    visit.wait(1);
    visit.expect("climbs out at", visit.in("Mantle").to.y(), 0, 0.02F, "m");
}

/// Straight up until it runs dry, and then onto the lower tower.
void jetpack(Visit& visit) {
    visit.hold({SDL_SCANCODE_F}, 2.1F);
    visit.release_and_land();
    // Two seconds of fuel, of which it takes some to reach 6 m/s.
    visit.expect("jetpack", visit.in("Jetpack").rise(), 2 * 6 - 6 * 6 / (2 * (18 - gravity)), 0.12F, "m");
    visit.hold({SDL_SCANCODE_W}, 0.1F);
    visit.expect("a hard landing holds it for", std::abs(visit.in("Stagger").way().z()), 0, 0.01F, "m");

    visit.release();
    visit.wait(2.5F);
    visit.hold({SDL_SCANCODE_F}, 0.8F);
    visit.hold({SDL_SCANCODE_W}, 0.8F);
    visit.photograph(-48, -10, 8);
    visit.press(SDL_SCANCODE_F, false);
    visit.await("the tower", 2, [&] { return visit.feet().z() > 3.5F; });
    visit.release_and_land();
    visit.expect("lands on the tower at", visit.feet().y(), 6, 0.02F, "m");
}

void grapple(Visit& visit) {
    visit.hold({SDL_SCANCODE_W, SDL_SCANCODE_LSHIFT}, 0.1F);
    visit.release();
    visit.wait(0.5F);
    const Vector3f anchor(0, 9.3F, 11);
    visit.face(0, atan2(anchor.y() - 1.62F, anchor.z() - visit.feet().z()));
    const auto rope = [&] { return length(Vector3f(visit.feet() + Vector3f(0, 0.9F, 0) - anchor)); };
    const float at_first = rope();
    visit.hold({SDL_SCANCODE_G}, 3);
    visit.photograph(140, 12, 9);
    visit.expect("rope reeled in", at_first - rope(), 2 * 3, 0.3F, "m");
    visit.release_and_land();
    visit.expect("fling keeps", visit.in("Fling").last_speed / visit.in("Grapple").last_speed, 1, 0.05F,
                 "of the speed");
}

}  // namespace lope::sandbox::steps
