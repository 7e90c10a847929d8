#include "tour/steps.hpp"

namespace lope::sandbox::steps {
namespace {

bool is_in(Visit& visit, PuppetPhase phase) {
    return visit.game().doll() != nullptr && visit.game().doll()->phase() == phase;
}

/// m above the ground, of the ragdoll's root body.
float hips(Visit& visit) {
    const Doll* doll = visit.game().doll();
    return doll ? doll->state().bodies.front().pose.position.y() : 0;
}

/// From lying down.
void expect_to_get_up(Visit& visit, float standing_hips) {
    visit.await("it to start getting up", 7, [&] { return is_in(visit, PuppetPhase::rising); });
    visit.await("it to stand", 5, [&] { return !visit.game().doll()->state().down; });
    visit.wait(0.4F);
    visit.expect("it gets up, to hips at", hips(visit), standing_hips, 0.05F, "m");
}

}  // namespace

void push(Visit& visit) {
    const std::size_t light = visit.prop_near({3, 0.5F, 3});
    const std::size_t heavy = visit.prop_near({3.4F, 0.6F, 10});
    const Vector3f light_from = visit.prop_position(light);
    const Vector3f heavy_from = visit.prop_position(heavy);
    visit.walk_to(3, 1);
    visit.face(0);
    visit.hold({SDL_SCANCODE_W}, 3);
    visit.photograph("Crates pushed", clean_shot(-65, -12, 5.5F));
    // At best it goes at a walk from when the capsule meets it.
    const float most = 3 * walking_speed - (light_from.z() - 0.55F - 0.31F - 1);
    visit.expect("40 kg moves", visit.prop_position(light).z() - light_from.z(), 0.75F * most, 0.25F * most,
                 "m");

    visit.release();
    visit.walk_to(1.6F, visit.feet().z());
    visit.walk_to(1.6F, heavy_from.z());
    visit.face(pi / 2);
    visit.hold({SDL_SCANCODE_W}, 2);
    const std::optional<Event> shove = visit.last(events::push);
    visit.expect("it leans on 400 kg", shove && shove->subject == visit.game().level().props[heavy].id);
    visit.expect("which moves", length(Vector3f(visit.prop_position(heavy) - heavy_from)), 0, 0.03F, "m");
}

/// From one table to the other.
void carry(Visit& visit) {
    constexpr float on_table = 0.9F + 0.2F;
    const bool by_hand = visit.game().settings().doll == DollMode::wobbler;
    const std::size_t crate = visit.prop_near({0, on_table, 2.7F});
    const ColliderId id = visit.game().level().props[crate].id;
    visit.walk_to(0, 2.15F);
    visit.tap(SDL_SCANCODE_B);
    visit.wait(2);
    if (by_hand) visit.expect("both hands hold it", visit.game().doll()->hands_on(id) == 2);
    visit.walk_to(0, 1.2F);
    visit.walk_to(-3.2F, 1.2F);
    visit.face(0);
    visit.hold({SDL_SCANCODE_W}, 1.8F);
    visit.photograph(by_hand ? "Crates wobbler" : "Crates", clean_shot(112, -10, 4.6F));
    visit.expect("it carries the crate at", visit.prop_position(crate).y(), 0.62F * 1.8F, 0.15F, "m");
    // Right up to the table.
    visit.wait(2.5F);
    visit.release();
    visit.wait(0.4F);
    visit.tap(SDL_SCANCODE_B);
    visit.wait(1);
    const Vector3f rest = visit.prop_position(crate);
    visit.expect("and leaves it on the far table at", rest.y(), on_table, 0.01F, "m");
    visit.expect("z =", rest.z(), 6.4F, 0.4F, "m");
}

void cannon(Visit& visit) {
    const float standing = hips(visit);
    visit.walk_to(0, 3.2F);
    visit.await("the light ball", 3, [&] { return !is_in(visit, PuppetPhase::animated); });
    bool fell = false;
    float flinch = 0;
    visit.await("it to recover", 1.8F, [&] {
        fell = fell || visit.game().doll()->state().down;
        flinch = std::max(flinch, visit.game().doll()->state().tracking_error);
        return is_in(visit, PuppetPhase::animated);
    });
    visit.expect("28 N s makes it flinch by over 3 cm", flinch > 0.03F);
    visit.expect("and no more", !fell);

    visit.await("the heavy ball to fell it", 2, [&] { return is_in(visit, PuppetPhase::fallen); });
    visit.wait(0.24F);
    visit.photograph(-36, -8, 6);
    visit.wait(0.9F);
    visit.expect("168 N s puts its hips at", hips(visit), 0.27F, 0.22F, "m");
    expect_to_get_up(visit, standing);
}

void limp(Visit& visit) {
    const float standing = hips(visit);
    visit.tap(SDL_SCANCODE_L);
    visit.wait(3);
    // It may lie flat, or slump over its knees, which leaves the hips up to a thigh above the floor.
    visit.expect("the hips fall to", hips(visit), 0.27F, 0.22F, "m");
    visit.tap(SDL_SCANCODE_L);
    expect_to_get_up(visit, standing);
}

}  // namespace lope::sandbox::steps
