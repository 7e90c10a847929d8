#include <lope/io/import.hpp>
#include <lope/ragdoll/humanoid.hpp>

#include "io/json.hpp"
#include "ragdoll/figure.hpp"
#include "ragdoll/limits.hpp"
#include "ragdoll/roles.hpp"

using namespace lope;
using namespace lope::test;

namespace {

template <typename Body>
Body& body_named(std::vector<Body>& bodies, std::string_view name) {
    const auto found =
        std::find_if(bodies.begin(), bodies.end(), [&](const Body& b) { return b.name == name; });
    REQUIRE(found != bodies.end());
    return *found;
}

std::vector<std::size_t> joints_of(const Rig& rig) {
    std::vector<std::size_t> joints;
    for (const RigBody& body : rig.bodies()) joints.push_back(body.joint);
    return joints;
}

/// Of `make_figure`: not the armature, the upper spine, the neck or the collar bones.
const std::vector<std::size_t> figure_joints{1, 2, 5, 7, 8, 9, 14, 15, 16, 10, 11, 12, 17, 18, 19};

}  // namespace

TEST_CASE("the ragdoll's tables cover their structs") {
    const Figure figure = make_figure();
    const Rig rig = must(make_humanoid_rig(figure.skeleton, figure.pose));
    std::vector<const FieldTable*> tables{&BodyDescription::fields(), &HumanoidSettings::fields()};
    for (const StateLayout::Section& section : rig.layout().sections()) tables.push_back(section.table);
    CHECK(tables.size() == 10);
    for (const FieldTable* table : tables) {
        CHECK(to_string(check_table(*table)).empty());
        if (table != tables[0]) CHECK(to_string(check_fields(*table, Record(*table).data())).empty());
    }
}

TEST_CASE("a humanoid has 15 bodies in named parts, and an abdomen if it is asked for") {
    const Figure figure = make_figure();
    const bool abdomen = GENERATE(false, true);
    const Rig rig = must(make_humanoid_rig(figure.skeleton, figure.pose, {.abdomen = abdomen}));
    CHECK(rig.bodies().size() == (abdomen ? 16 : 15));
    CHECK(rig.mass() == within(70, 1e-3));
    BodySet seen = 0;
    for (const char* part : {"head", "torso", "left_arm", "right_arm", "left_leg", "right_leg"}) {
        CHECK((seen & rig.part(part)) == 0);
        seen |= rig.part(part);
    }
    CHECK(seen == body_set(rig.bodies().size()) - 1);
    CHECK(rig.part("hands") == (rig.part("left_hand") | rig.part("right_hand")));
    CHECK(rig.part("tail") == 0);
}

TEST_CASE("the builder knows the names of common rigs") {
    const Naming namings[] = {
        {},
        {{"mixamorig:Left", "mixamorig:Right"}, {"mixamorig:Hips", "a", "b", "c", "mixamorig:Head"}},
        {{"l", "r"},
         {"pelvis", "spine_01", "spine_02", "neck_01", "head"},
         {"clavicle_{0}", "upperarm_{0}", "lowerarm_{0}", "hand_{0}", "thigh_{0}", "calf_{0}", "foot_{0}"}},
        {{"L", "R"},
         {"DEF-hips", "DEF-spine.001", "DEF-spine.002", "DEF-neck", "DEF-head"},
         {"DEF-shoulder.{0}", "DEF-upper_arm.{0}", "DEF-forearm.{0}", "DEF-hand.{0}", "DEF-thigh.{0}",
          "DEF-shin.{0}", "DEF-foot.{0}"}},
        {{"Bip01 L ", "Bip01 R "},
         {"Bip01 Pelvis", "Bip01 Spine", "Bip01 Spine1", "Bip01 Neck", "Bip01 Head"},
         {"{0}Clavicle", "{0}UpperArm", "{0}Forearm", "{0}Hand", "{0}Thigh", "{0}Calf", "{0}Foot"}},
        {.limbs = {"{0}Collar", "{0}Shoulder", "{0}Elbow", "{0}Wrist", "{0}Hip", "{0}Knee", "{0}Ankle"}},
        {.sides = {"l", "r"},
         .limbs = {"{0}clavicle", "{0}humerus", "{0}radius", "{0}wrist", "{0}femur", "{0}tibia", "{0}foot"}}};
    for (const Naming& naming : namings) {
        const Figure figure = make_figure(naming);
        CHECK(joints_of(must(make_humanoid_rig(figure.skeleton, figure.pose))) == figure_joints);
    }
}

TEST_CASE("a name that the builder does not know is asked for, and can come from a file") {
    Naming naming;
    naming.trunk[4] = "Kopf";
    const Figure figure = make_figure(naming);
    CHECK(refusal(make_humanoid_rig(figure.skeleton, figure.pose)) ==
          "joints.head: no joint was recognised as this; give its name");
    CHECK(contains(refusal(make_humanoid_rig(figure.skeleton, figure.pose, {.joints = {.head = "Kopff"}})),
                   R"(joints.head: unknown joint "Kopff"; did you mean "Kopf"?)"));

    const JsonFile file = must(JsonFile::parse(R"({"mass": 55, "joints": {"head": "Kopf"}})", "a.json"));
    HumanoidSettings options;
    read_fields(file.root(), options);
    const Rig rig = must(make_humanoid_rig(figure.skeleton, figure.pose, options));
    CHECK(joints_of(rig) == figure_joints);
    CHECK(rig.mass() == within(55, 1e-3));
}

TEST_CASE("a skeleton's own axes and units make no difference to its rig") {
    const Figure plain = make_figure();
    const Figure twisted = make_figure({}, true);
    const RigDescription a = must(describe_humanoid(plain.skeleton, plain.pose));
    const RigDescription b = must(describe_humanoid(twisted.skeleton, twisted.pose));
    REQUIRE(a.bodies.size() == b.bodies.size());
    for (std::size_t i = 0; i < a.bodies.size(); ++i) {
        CAPTURE(a.bodies[i].name);
        CHECK(distance(a.bodies[i].from, b.bodies[i].from) + distance(a.bodies[i].to, b.bodies[i].to) <
              1e-4F);
        CHECK(angle_between(a.bodies[i].axes, b.bodies[i].axes) < 0.1F * degree);
        CHECK(angle_between(a.bodies[i].centre, b.bodies[i].centre) < 0.1F * degree);
    }
}

TEST_CASE("knees fold backwards and elbows forwards, and neighbours pass through each other") {
    const Figure figure = make_figure();
    RigDescription definition = must(describe_humanoid(figure.skeleton, figure.pose));
    using Fold = std::pair<const char*, float>;
    for (const auto& [name, z] :
         {Fold{"left_shin", -1}, Fold{"right_shin", -1}, Fold{"left_forearm", 1}, Fold{"right_forearm", 1}}) {
        const BodyDescription& body = body_named(definition.bodies, name);
        const Quaternionf fold = axis_angle(rotate(body.axes, Vector3f::UnitX()), 90 * degree);
        CHECK(body.limits.type == JointType::hinge);
        CHECK(distance(rotate(fold, normalized(body.to - body.from)), {0, 0, z}) < 1e-3F);
    }
    const Rig rig = must(Rig::create(figure.skeleton, figure.pose, definition));
    const auto collides = [&](const char* a, const char* b) {
        return rig.collides(rig.find(a).value_or(0), rig.find(b).value_or(0));
    };
    CHECK_FALSE(collides("left_shin", "left_thigh"));
    CHECK_FALSE(collides("right_hand", "right_thigh"));
    CHECK(collides("left_shin", "right_shin"));
    CHECK(collides("left_hand", "chest"));
}

TEST_CASE("a well bent elbow shows its hinge's axis, and one that only angles sideways does not") {
    const auto axis_when_bent = [](float angle) {
        Figure figure = make_figure();
        const std::size_t elbow = figure.skeleton.find("LeftForeArm").value_or(0);
        figure.pose[elbow].rotation = axis_angle(normalized(Vector3f(0, -1, 1)), angle);
        RigDescription definition = must(describe_humanoid(figure.skeleton, figure.pose));
        return rotate(body_named(definition.bodies, "left_forearm").axes, Vector3f::UnitX());
    };
    CHECK(distance(axis_when_bent(18 * degree), {0, -1, 0}) < 1e-3F);
    CHECK(distance(axis_when_bent(60 * degree), {0, -0.7071F, 0.7071F}) < 1e-3F);
}

TEST_CASE("a drive is scaled by all that hangs from its joint") {
    const Skeleton skeleton = must(Skeleton::create({{"a"}, {"b", 0}, {"c", 1}}));
    const auto ball = [](const char* name, float y, float mass) {
        return BodyDescription{name, name, {0, y, 0}, {0, y, 0}, 0.1F, mass};
    };
    RigDescription definition{{ball("a", 0, 5), ball("b", -1, 2), ball("c", -2, 3)}};
    definition.bodies[1].drive = {.frequency = 1 / pi, .damping_ratio = 0.5F, .max_torque = 7};
    const Rig rig = must(Rig::create(skeleton, std::vector<JointTransform>(3), definition));
    const double inertia = 2 * 1 + 3 * 4 + 0.4 * (2 + 3) * 0.01;
    CHECK(rig.bodies()[1].drive.stiffness == within(inertia * 4, 1e-3));
    CHECK(rig.bodies()[1].drive.damping == within(inertia * 2, 1e-3));
    CHECK(rig.bodies()[1].drive.limit == 7);
}

TEST_CASE("a bad rig is refused by name") {
    const Figure figure = make_figure();
    RigDescription rig = must(describe_humanoid(figure.skeleton, figure.pose));
    BodyDescription& head = body_named(rig.bodies, "head");
    const auto refused = [&](const char* text) {
        return contains(refusal(Rig::create(figure.skeleton, figure.pose, rig)), text);
    };
    SECTION("no mass") {
        head.mass = 0;
        CHECK(refused(R"(body "head".mass: 0 is below)"));
    }
    SECTION("an unknown joint") {
        head.joint = "Haed";
        CHECK(refused(R"(body "head": unknown joint "Haed")"));
    }
    SECTION("one joint twice") {
        head.joint = "Spine";
        CHECK(refused(R"(body "head": "chest" has the same joint)"));
    }
    SECTION("a child before its parent") {
        head.joint = "Armature";
        CHECK(refused(R"(body "head": it must come before "pelvis")"));
    }
    SECTION("two roots") {
        rig.bodies.erase(rig.bodies.begin());
        rig.parts.clear();
        rig.no_collision.clear();
        CHECK(refused(R"(body "left_thigh": its joint is not below that of the root, "chest")"));
    }
    SECTION("crossed limits") {
        head.limits.min_twist = 3;
        CHECK(refused("min_twist is above max_twist"));
    }
    SECTION("an unknown body in a pair") {
        rig.no_collision.push_back({"head", "tail"});
        CHECK(refused(R"(no_collision: unknown body "tail")"));
    }
    SECTION("an unknown body in a part") {
        rig.parts.push_back({"wings", {"wing"}});
        CHECK(refused(R"(part "wings": unknown body "wing")"));
    }
    SECTION("one module twice") {
        rig.modules.push_back(rig.modules.back());
        CHECK(refused(R"(module "grip")"));
    }
    SECTION("a cycle") {
        head.parent = "chest";
        body_named(rig.bodies, "chest").parent = "head";
        CHECK(refused(R"(body "chest": its parents form a cycle: chest -> head -> chest)"));
    }
    SECTION("a parent that the skeleton does not bear out") {
        head.parent = "pelvis";
        CHECK(refused(R"(body "head": its joint does not hang directly from that of "pelvis")"));
    }
    SECTION("no bodies") {
        rig.bodies.clear();
        CHECK(refused("bodies: a rig has 1 to 64, not 0"));
    }
}

TEST_CASE("a reference pose that does not stand, face +Z and count in metres is refused") {
    using Case = std::pair<JointTransform, const char*>;
    for (const auto& [armature, cause] :
         {Case{{axis_angle(Vector3f::UnitX(), pi / 2)}, "must stand upright"},
          Case{{axis_angle(Vector3f::UnitY(), pi)}, "must face +Z"},
          Case{{.position = {0, -0.98F, 0}}, "must stand on y = 0"},
          Case{{.scale = Vector3f::Constant(100)}, "144 m up; is it in metres?"},
          Case{{.position = {0, NAN, 0}}, R"(joint "Armature" needs a finite position)"}}) {
        Figure figure = make_figure();
        figure.pose[0] = armature;
        CHECK(contains(refusal(make_humanoid_rig(figure.skeleton, figure.pose)), cause));
    }
    CHECK(contains(refusal(make_humanoid_rig(make_figure().skeleton, {})), "it has 0 joints"));
}

TEST_CASE("limits bring a twist to the nearer end and a swing to the cone") {
    const JointLimits ball{JointType::ball, -10 * degree, 150 * degree, 30 * degree, 100 * degree};
    const auto turn = [](int axis, float degrees) {
        return axis_angle(Vector3f::Unit(axis), degrees * degree);
    };
    const auto clamps = [&](const JointLimits& limits, const Quaternionf& from, const Quaternionf& to) {
        return angle_between(clamp_to_limits(limits, from), to) < 0.1F * degree;
    };
    CHECK(clamps(ball, compose(turn(2, 90), turn(0, 140)), compose(turn(2, 90), turn(0, 140))));
    CHECK(clamps(ball, compose(turn(1, -50), turn(0, -40)), compose(turn(1, -30), turn(0, -10))));
    CHECK(clamps(ball, turn(0, 190), turn(0, 150)));
    CHECK(clamps(ball, turn(2, 200), turn(2, -100)));
    CHECK(clamps({JointType::hinge}, compose(turn(1, 20), turn(0, 30)), turn(0, 30)));
}

TEST_CASE("the quick test of the limits agrees with the full one") {
    const JointLimits limits{GENERATE(JointType::ball, JointType::hinge), -10 * degree, 150 * degree,
                             30 * degree, 100 * degree};
    float worst = 0;
    for (int i = 0; i < 2000; ++i) {
        const auto n = static_cast<float>(i);
        const Quaternionf turn =
            from_rotation_vector({4 * std::sin(n), std::sin(1.7F * n), 2 * std::sin(2.3F * n)});
        worst = std::max(worst, angle_between(clamp_to_limits(limits, sines_of(limits), turn),
                                              clamp_to_limits(limits, turn)));
    }
    CHECK(worst < 0.1F * degree);
}

TEST_CASE("the limbs of published skeletons are found by name", "[data]") {
    using Case = std::array<const char*, 4>;
    for (const auto& [file, pelvis, upper_arm, thigh] :
         {Case{"accad-run.bvh", "Hips", "LeftArm", "RightUpLeg"},
          Case{"cmu-3dsmax-131_01.bvh", "Hips", "LeftShoulder", "RightHip"},
          Case{"cmu-motionbuilder-02_01.bvh", "Hips", "LeftArm", "RightUpLeg"},
          Case{"makehuman-tpose.bvh", "root", "upperarm01.L", "upperleg01.R"},
          Case{"mass-run.bvh", "Character1_Hips", "Character1_LeftArm", "Character1_RightUpLeg"}}) {
        const Imported bvh = must(import_file(data_path("data/bvh-dialects") / file));
        std::vector<JointTransform> model = bvh.reference_pose;
        local_to_model(bvh.skeleton, model, model);
        const HumanoidRoles roles = must(find_roles(bvh.skeleton, model, {}));
        CHECK(bvh.skeleton.joints()[roles.pelvis].name == pelvis);
        CHECK(bvh.skeleton.joints()[roles.arms[0][0]].name == upper_arm);
        CHECK(bvh.skeleton.joints()[roles.legs[1][0]].name == thigh);
    }
}
