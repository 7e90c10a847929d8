#include "physics/figure_stage.hpp"

#include <lope/io/character.hpp>

#include "mannequin/mannequin.hpp"

#include <map>

namespace lope::test {

const Character& behaving_character(const std::string& name) {
    static std::map<std::string, Character> made;
    if (!made.contains(name)) {
        const auto path = source_path("examples/assets") / (name + ".json");
        CharacterDescription description =
            must(load_character(path, {examples::make_mannequin()})).description();
        add_puppet(description);
        add_wobbler(description);
        made.emplace(name, must(Character::create(description)));
    }
    return made.at(name);
}

Stage::Stage(Kind kind, int hertz, const Character& whom)
    : character(whom),
      puppet(must(Puppet::create(whom))),
      wobbler(must(Wobbler::create(whom))),
      physics(make_scene()),
      bodies(physics->add_ragdoll(*character.description().ragdoll)),
      state(whom.spawn({0, 0.01F, 0})),
      dt(1 / static_cast<float>(hertz)),
      kind_(kind),
      memory_(whom.pose_memory()),
      model_(whom.description().model->skeleton.size()) {
    physics->add_floor();
    must(world.add(Shape::box({40, 1, 40}), {.id = floor_id, .pose = {{0, -0.5F, 0}}}));
}

ColliderId Stage::add(SceneBox box) {
    box.id = static_cast<ColliderId>(boxes_.size() + 1);
    physics->add_box(box);
    if (box.mass == 0) must(world.add(Shape::box(box.half_size * 2), {.id = box.id, .pose = box.pose}));
    boxes_.push_back(box);
    return box.id;
}

ColliderId Stage::block(const Vector3f& low, const Vector3f& high) {
    return add({.pose = {(low + high) / 2}, .half_size = (high - low) / 2});
}

void Stage::tick() {
    ++now;
    for (SceneBox& box : boxes_) {
        if (box.mass > 0 || length(box.velocity) == 0) continue;
        box.pose.position += box.velocity * dt;
        world.move(box.id, box.pose, now);
    }
    const bool is_puppet = kind_ == Kind::puppet;
    const ChangeList asked = is_puppet ? puppet.changes(actor()) : wobbler.changes(actor());
    changes.assign(asked.begin(), asked.end());
    changes.insert(changes.end(), queued.begin(), queued.end());
    queued.clear();

    std::array<Event, 64> storage;
    EventBuffer buffer(storage);
    const TickScene scene{.world = world, .dt = dt, .tick = now, .events = &buffer};
    if (const char* refused = character.tick(state, command, changes, scene).refused) FAIL(refused);
    const std::span<JointTransform> pose = character.pose(state, memory_);
    place_joints(pose, animated);

    std::size_t before = allocation_count();
    const bool driven =
        is_puppet ? puppet.drive(actor(), scene, pose) : wobbler.drive(actor(), scene, pose, input);
    allocations += allocation_count() - before;
    if (!driven) FAIL("the drive was refused");
    physics->step(dt);
    before = allocation_count();
    is_puppet ? puppet.sense(actor(), scene, pose) : wobbler.sense(actor(), scene, pose);
    allocations += allocation_count() - before;

    events.insert(events.end(), buffer.events().begin(), buffer.events().end());
    const std::vector<Vector3f> last = shown;
    place_joints(pose, shown);
    for (std::size_t i = 0; i < last.size(); ++i) {
        longest_step = std::max(longest_step, distance(shown[i], last[i]));
        furthest = std::max(furthest, distance(shown[i], animated[i]));
    }
}

void Stage::place_joints(std::span<const JointTransform> local, std::vector<Vector3f>& joints) {
    local_to_model(character.description().model->skeleton, local, model_);
    const Transform place = character.place_of(state);
    joints.clear();
    for (const JointTransform& joint : model_) joints.push_back(transform_point(place, joint.position));
}

void Stage::run(float seconds) {
    run_until(seconds, [] { return false; });
}

bool Stage::run_until(float seconds, const std::function<bool()>& done) {
    for (long left = std::lround(seconds / dt); left > 0; --left) {
        tick();
        if (done()) return true;
    }
    return false;
}

bool Stage::run_until(float seconds, PuppetPhase wanted) {
    return run_until(seconds, [&] { return phase() == wanted; });
}

std::size_t Stage::index(Key name) const {
    return character.description().ragdoll->find(name).value();
}

Vector3f Stage::velocity() const {
    const Rig& rig = *character.description().ragdoll;
    Vector3f momentum = Vector3f::Zero();
    for (std::size_t i = 0; i < rig.bodies().size(); ++i)
        momentum += bodies->body(i).velocity * rig.bodies()[i].mass;
    return momentum / rig.mass();
}

void Stage::hit(Key name, const Vector3f& impulse) {
    puppet.hit(actor(), index(name), impulse, body(name).pose.position);
}

std::string_view Stage::graph_state() const {
    return character.description().graph.current_state(character.graph_state(state));
}

std::size_t Stage::count(Key event) const {
    return static_cast<std::size_t>(std::ranges::count(events, event, &Event::type));
}

}  // namespace lope::test
