#include <lope/character/view.hpp>
#include <lope/collision/world.hpp>
#include <lope/io/character.hpp>

#include "mannequin/mannequin.hpp"
#include "support/test.hpp"

// The mannequin, matched, as a whole character.
namespace lope::test {
namespace {

Character matched_mannequin(bool root_motion) {
    static const Character loaded = must(load_character(
        source_path("examples/assets/mannequin_matching.json"), {.model = examples::make_mannequin()}));
    CharacterDescription parts = loaded.description();
    parts.motion_data = {{"root_motion", root_motion ? 1.0F : 0.0F}};
    return must(Character::create(parts));
}

/// On a floor at y = 0 that ends at z = `edge`, 2 m above another.
struct Stroll {
    Character character;
    World world;
    StateBlock state = character.spawn(Vector3f::Zero());
    CharacterView view = must(CharacterView::create(character));
    Tick tick = 0;
    /// In the world, as shown.
    std::vector<JointTransform> joints;
    /// m, over the ground, from the capsule.
    float furthest_hips = 0;

    explicit Stroll(bool root_motion, float edge = 50) : character(matched_mannequin(root_motion)) {
        must(world.add(Shape::box({100, 2, 100}), {.id = 1, .pose = {{0, -1, edge - 50}}}));
        must(world.add(Shape::box({200, 2, 200}), {.id = 2, .pose = {{0, -3, 0}}}));
    }

    const ControllerState& body() const { return character.body(state); }
    const Skeleton& skeleton() const { return character.description().model->skeleton; }

    void go(const Vector2f& stick, int ticks = 1) {
        Command command;
        set_move(command, stick);
        for (int i = 0; i < ticks; ++i) {
            const TickScene scene{.world = world, .tick = ++tick};
            character.tick(state, command, {}, scene);
            const Appearance& shown = view.update(state, scene);
            joints.resize(shown.pose.size());
            local_to_model(skeleton(), shown.pose, joints);
            furthest_hips = std::max(furthest_hips, length(flatten(joints[0].position, Vector3f::UnitY())));
            for (JointTransform& joint : joints)
                joint.position = transform_point(shown.place, joint.position);
        }
    }
};

/// m: the default `max_offset`, and the hips' own sway.
constexpr float most_astray = 0.15F + 0.05F;

}  // namespace

TEST_CASE("Matched root motion stops at a wall, with the skeleton near the capsule") {
    Stroll stroll(true);
    must(stroll.world.add(Shape::box({20, 4, 1}), {.id = 3, .pose = {{0, 2, 3.5F}}}));
    stroll.go({0, 1}, 300);
    CHECK(stroll.body().position.z() == within(3 - 0.3, 0.03));
    CHECK(stroll.furthest_hips < most_astray);
}

TEST_CASE("Matched root motion walks off a 2 m ledge, and falls as usual") {
    Stroll stroll(true, 2);
    int in_air = 0;
    for (int tick = 0; tick < 300; ++tick) {
        stroll.go({0, 1});
        in_air += stroll.body().grounded ? 0 : 1;
    }
    const float gravity = stroll.character.description().controller.gravity;
    CHECK(in_air / 60.0 == within(std::sqrt(2 * 2 / gravity), 0.08));
    CHECK(stroll.body().position.y() == within(-2, 0.03));
    CHECK(stroll.body().velocity.z() == within(1.4, 0.1));
    CHECK(stroll.furthest_hips < most_astray);
}

TEST_CASE("A matched character that is drawn three times a tick moves as smoothly") {
    Stroll stroll(GENERATE(false, true));
    std::vector<JointTransform> before;
    std::vector<JointTransform> now(stroll.skeleton().size());
    float furthest = 0;
    for (Tick tick = 1; tick < 300; ++tick) {
        Command command;
        set_move(command, {0, std::array{1.0F, -1.0F, 0.0F}[tick / 100]});
        const TickScene scene{.world = stroll.world, .tick = tick};
        stroll.character.tick(stroll.state, command, {}, scene);
        for (const float fraction : {0.1F, 0.433F, 0.767F}) {
            const Appearance& shown = stroll.view.update(stroll.state, scene, {.fraction = fraction});
            local_to_model(stroll.skeleton(), shown.pose, now);
            for (JointTransform& joint : now) joint.position = transform_point(shown.place, joint.position);
            for (std::size_t i = 0; i < before.size() && tick > 2; ++i)
                furthest = std::max(furthest, distance(before[i].position, now[i].position));
            before = now;
        }
    }
    CHECK(furthest < 0.15F / 3);
}

TEST_CASE("A matched character that stands on a turntable stays on its capsule") {
    Stroll stroll(GENERATE(false, true));
    stroll.go({0, 0}, 30);
    const std::size_t hand = stroll.skeleton().find("LeftHand").value_or(0);
    const Vector3f start = stroll.joints[hand].position;
    Quaternionf turn = Quaternionf::Identity();
    for (int tick = 1; tick <= 90; ++tick) {
        turn = axis_angle(Vector3f::UnitY(), static_cast<float>(tick) * degree);
        stroll.world.move(1, {{0, -1, 0}, turn}, stroll.tick + 1);
        stroll.go({0, 0});
    }
    CHECK(distance(stroll.joints[hand].position, rotate(turn, start)) < 0.03F);
}

TEST_CASE("In either mode a matched character goes where it is sent, with no pop and with its toes planted") {
    Stroll stroll(GENERATE(false, true));
    const std::size_t toe = stroll.skeleton().find("LeftToeBase").value_or(0);
    stroll.go({0, 0}, 10);
    const float standing = stroll.joints[toe].position.y();
    float slid = 0;
    int planted = 0;
    for (const Vector2f& stick : {Vector2f(0, 1), Vector2f(1, 0), Vector2f(-1, 0), Vector2f(0, 0)}) {
        for (int tick = 0; tick < 150; ++tick) {
            const std::vector<JointTransform> before = stroll.joints;
            stroll.go(stick);
            // A walking foot swings at about 5 m/s.
            for (std::size_t i = 0; i < before.size(); ++i)
                REQUIRE(distance(before[i].position, stroll.joints[i].position) < 0.15F);
            const Vector3f move = stroll.joints[toe].position - before[toe].position;
            if (before[toe].position.y() > standing + 0.02F || std::abs(move.y()) > 0.1F / 60) continue;
            slid += length(flatten(move, Vector3f::UnitY()));
            ++planted;
        }
        CHECK(distance(stroll.body().velocity, Vector3f(-stick.x(), 0, stick.y()) * 1.4F) < 0.1F);
    }
    CHECK(planted > 200);
    CHECK(slid / static_cast<float>(planted) * 60 < 0.02F);
    CHECK(stroll.furthest_hips < most_astray);
}

}  // namespace lope::test
