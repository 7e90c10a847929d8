#include "physics/doll.hpp"

#include "mannequin/mannequin.hpp"
#include "support/test.hpp"

#include <algorithm>

namespace lope::test {

const Model& doll_model() {
    static const Model model = examples::make_mannequin();
    return model;
}

Rig humanoid_rig(const Model& model, const HumanoidSettings& options) {
    return must(make_humanoid_rig(model.skeleton, model.reference_pose, options));
}

Doll::Doll(Rig built, float rate)
    : rig(std::move(built)),
      bodies(scene->add_ragdoll(rig)),
      state(rig.layout()),
      ragdoll(rig, state, *bodies),
      seconds(1 / rate),
      pose(rig.reference_pose().begin(), rig.reference_pose().end()) {}

void Doll::tick() {
    driven = pose;
    input.pose = driven;
    if (!ragdoll.drive(input, seconds)) FAIL("the input was refused");
    scene->step(seconds);
    std::array<Event, 8> storage;
    EventBuffer buffer(storage);
    ragdoll.sense(&buffer);
    events.insert(events.end(), buffer.events().begin(), buffer.events().end());
}

void Doll::run(float duration, const std::function<void()>& after_tick) {
    for (int i = 0; i < ticks_in(duration); ++i) {
        tick();
        if (after_tick) after_tick();
    }
}

int Doll::ticks_in(float duration) const {
    return static_cast<int>(std::lround(duration / seconds));
}

std::size_t Doll::index(Key name) const {
    if (!rig.find(name)) FAIL("no body has this name");
    return rig.find(name).value_or(0);
}

BodyState Doll::body(Key name) const {
    return bodies->body(index(name));
}

std::size_t Doll::count(Key event) const {
    const auto matches = [&](const Event& given) { return given.type == event; };
    return static_cast<std::size_t>(std::count_if(events.begin(), events.end(), matches));
}

Quaternionf Doll::joint_rotation(std::size_t body_index) const {
    const RigBody& part = rig.bodies()[body_index];
    return compose(inverse(compose(bodies->body(part.parent).pose.rotation, part.parent_frame.rotation)),
                   compose(bodies->body(body_index).pose.rotation, part.frame.rotation));
}

float Doll::most(const std::function<float(std::size_t)>& measure) const {
    float largest = measure(0);
    for (std::size_t i = 1; i < rig.bodies().size(); ++i) largest = std::max(largest, measure(i));
    return largest;
}

float Doll::lowest_point() const {
    return -most([&](std::size_t i) {
        const RigBody& part = rig.bodies()[i];
        const Transform place = bodies->body(i).pose;
        return part.radius + std::abs(rotate(place.rotation, {0, part.half_length, 0}).y()) -
               place.position.y();
    });
}

Vector3f Doll::momentum() const {
    Vector3f sum = Vector3f::Zero();
    for (std::size_t i = 0; i < rig.bodies().size(); ++i)
        sum += bodies->body(i).velocity * rig.bodies()[i].mass;
    return sum;
}

}  // namespace lope::test
