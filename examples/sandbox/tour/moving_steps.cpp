#include "tour/steps.hpp"

namespace lope::sandbox::steps {
namespace {

/// Until a prop has just come back to its home, and so has all its wait there ahead of it.
void await_return(Visit& visit, std::size_t prop) {
    const Vector3f home = visit.to_local(visit.game().level().props[prop].home.position);
    const auto gap = [&] { return length(Vector3f(visit.prop_position(prop) - home)); };
    visit.await("a prop to set off", 11, [&] { return gap() > 0.05F; });
    visit.await("a prop to come back", 11, [&] { return gap() < 0.02F; });
}

float yaw_of(const Vector3f& way) {
    return atan2(way.x(), way.z());
}

}  // namespace

void lifts(Visit& visit) {
    const std::size_t lift = visit.prop_near({0, 0, 3.5F});
    const std::size_t ferry = visit.prop_near({0, 3, 9.5F});
    visit.walk_to(0, 1.4F);
    await_return(visit, lift);
    visit.walk_to(0, 3.5F);
    visit.await("the lift to rise", 4, [&] { return visit.feet().y() > 1.8F; });
    visit.photograph(-58, -14, 9);
    visit.wait(1.2F);
    visit.expect("the lift takes it up to", visit.feet().y(), 3, 0.02F, "m");

    visit.walk_to(0, 7.5F);
    await_return(visit, ferry);
    visit.walk_to(0, 9);
    const float from = visit.feet().z();
    visit.wait(4);
    visit.expect("the ferry carries it", visit.feet().z() - from, 5.9F, 0.03F, "m");
    visit.walk_to(0, 18);
    visit.expect("it never left the ground", visit.air_time() == 0);
}

void turntable(Visit& visit) {
    const Vector3f centre(0, 0.26F, 6);
    visit.walk_to(0, 3.5F);
    const Vector3f from = visit.feet() - centre;
    const float look = visit.body().look_yaw;
    // A quarter of its period.
    visit.wait(3);
    visit.photograph(-65, -17, 7.5F);
    const Vector3f to = visit.feet() - centre;
    visit.expect("it goes round by", wrap_angle(yaw_of(to) - yaw_of(from)) / degree, 90, 1, "degrees");
    visit.expect("the look by", wrap_angle(visit.body().look_yaw - look) / degree, 90, 1, "degrees");
    visit.expect("it drifts out by", length(to) - length(from), 0, 0.01F, "m");
}

void crusher(Visit& visit) {
    const std::size_t ram = visit.prop_near({0, 3.5F, 5});
    visit.walk_to(0, 2.8F);
    await_return(visit, ram);
    visit.walk_to(0, 4.6F);
    visit.expect("there is room under the ram", !visit.last(events::crush));
    visit.await("the ram to fall", 3, [&] { return visit.prop_position(ram).y() < 2.9F; });
    visit.photograph(-20, 4, 10.5F);
    visit.wait(1);
    const std::optional<Event> crush = visit.last(events::crush);
    visit.expect("it raises a crush", crush && crush->subject == visit.game().level().props[ram].id);
    visit.expect("and the respawn misses the start by", length(visit.feet()), 0, 0.02F, "m");
}

}  // namespace lope::sandbox::steps
