#include <lope/controller/surfaces.hpp>

namespace lope {
namespace {

bool stands_on_it(const ProcessorCall& call) {
    // A collider that is touched but not stood on is a wall.
    return call.state.grounded &&
           (call.collider == call.state.ground.collider || !call.state.contacts.contains(call.collider));
}

}  // namespace

Flow Ice::prepare(const ProcessorCall& call, MovePlan& plan) const {
    if (!stands_on_it(call)) return Flow::pass;
    plan.traction.acceleration *= grip;
    plan.traction.friction *= grip;
    plan.traction.dynamic_friction *= grip;
    return Flow::pass;
}

Flow Conveyor::prepare(const ProcessorCall& call, MovePlan& plan) const {
    if (stands_on_it(call)) plan.surface_velocity += velocity;
    return Flow::pass;
}

Flow Wind::prepare(const ProcessorCall& /*call*/, MovePlan& plan) const {
    // Drags add up, and pull towards the mean of their winds.
    const float total = plan.traction.drag + drag;
    if (total > 0) plan.wind += (velocity - plan.wind) * (drag / total);
    plan.traction.drag = total;
    return Flow::pass;
}

}  // namespace lope
