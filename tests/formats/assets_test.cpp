#include <lope/io/animation.hpp>
#include <lope/io/import.hpp>
#include <lope/io/level.hpp>
#include <lope/io/matching.hpp>
#include <lope/matching/baked.hpp>
#include <lope/pose/baked.hpp>

#include "formats/fixtures.hpp"
#include "matching/data.hpp"

namespace lope::test {
namespace {

Vector3f place_in(const Skeleton& skeleton, std::vector<JointTransform> pose, std::string_view joint) {
    local_to_model(skeleton, pose, pose);
    return pose.at(skeleton.find(joint).value_or(pose.size())).position;
}

std::vector<JointTransform> sampled(const Clip& clip, float time) {
    std::vector<JointTransform> pose(clip.joint_count());
    clip.sample(time, pose);
    return pose;
}

double area_of(const TriangleMesh& mesh) {
    double area = 0;
    for (const auto& [a, b, c] : mesh.triangles)
        area += length((mesh.vertices[b] - mesh.vertices[a]).cross(mesh.vertices[c] - mesh.vertices[a])) / 2;
    return area;
}

}  // namespace

TEST_CASE("0.1's OBJ level opens") {
    const TriangleMesh mesh = must(load_level(fixture("step.obj")));
    REQUIRE(mesh.triangles.size() == 3);
    CHECK(area_of(mesh) == within(4 * 4 + 0.5, 1e-6));
    CHECK(mesh.vertices[mesh.triangles[2][1]] == Vector3f(0, 1, 1));
}

TEST_CASE("0.1's BVH opens") {
    const Imported legs = must(import_file(fixture("legs.bvh"), {.unit = 0.01F}));
    CHECK(legs.skeleton.size() == 9);
    const RawKey& key = legs.clips.at(0).keys.at(1);
    CHECK(key.time == 0.5F);
    // The hips are 1 m along, and the spine is bent forward by a right angle.
    CHECK(distance(place_in(legs.skeleton, key.pose, "Spine_End"), {0, 1.1F, 1.4F}) < 1e-5);
}

#ifdef LOPE_HAS_TINYGLTF
TEST_CASE("0.1's glTF level and GLB character open") {
    const TriangleMesh shelf = must(load_level(fixture("shelf.gltf")));
    CHECK(area_of(shelf) == within(2, 1e-6));
    CHECK(shelf.vertices[shelf.triangles.at(0)[1]] == Vector3f(0, 3, 2));

    const Imported arm = must(import_file(fixture("arm.glb")));
    CHECK(place_in(arm.skeleton, arm.reference_pose, "elbow") == Vector3f(0, 1, 0));
    CHECK(arm.clips.at(0).name == "bend");
    std::vector<JointMatrix> joints(arm.skeleton.size());
    local_to_matrices(arm.skeleton, arm.clips[0].keys.back().pose, joints);
    std::vector<JointMatrix> matrices(arm.mesh.joints.size());
    skinning_matrices(joints, arm.mesh.inverse_binds, matrices, arm.mesh.joints);
    std::vector<Vector3f> corners(arm.mesh.parts.at(0).vertices.size());
    skin_part(arm.mesh.parts[0], matrices, corners);
    // The elbow turns the corner that is 1 m above it by a right angle about Z.
    CHECK(distance(corners.at(2), {-1, 1, 0}) < 1e-5);
}
#endif

TEST_CASE("0.1's model opens, from its section of JSON and baked") {
    const bool is_baked = GENERATE(false, true);
    const Model model =
        must(is_baked ? read_baked_model(fixture_bytes("legs.lope")) : load_model(fixture("walker.json")));
    REQUIRE(model.clips.size() == 2);
    CHECK((model.clips[0].name() == "stand" && model.clips[0].timing().duration == 2));
    const Clip& stride = model.clips[1];
    CHECK(stride.timing().loop);
    CHECK(distance(place_in(model.skeleton, sampled(stride, 0.5F), "Spine_End"), {0, 1.1F, 0.4F}) < 1e-3);
    const ClipTracks& tracks = stride.timing().tracks;
    CHECK(sample(tracks.root, 0.75F).translation.z() == within(1.5, 1e-5));
    CHECK(sample(tracks.curves.at(0), 0.25F) == 1);
    CHECK((tracks.events.at(0).name == "step" && tracks.events[0].duration == 0.5F &&
           tracks.events[0].value == 7));
    CHECK((tracks.markers.at(0).name == "left" && tracks.markers[0].time == 0.5F));
}

// "stride" has rotations and channels in both 16 bits and floats. Its keys n = 0 to 3 are at 0, 0.5, 0.5 and
// 2 s: the hips turn 23n° about Z and are at z = 100n², the mast turns -40n°, and the tip's scale in y is 1 +
// n.
TEST_CASE("0.1's baked model with a mesh and every kind of key opens") {
    const auto turn = [](float degrees) { return axis_angle(Vector3f::UnitZ(), degrees * degree); };
    const Model model = must(read_baked_model(fixture_bytes("mast.lope")));
    REQUIRE(model.skeleton.size() == 3);
    CHECK((model.skeleton.joints()[2].name == "tip" && model.skeleton.joints()[2].parent == 1));
    CHECK(model.skeleton.joints()[1].rest.position == Vector3f(0, 20, 0));
    CHECK(angle_between(model.reference_pose.at(1).rotation, turn(10)) < 1e-6);
    REQUIRE(model.clips.size() == 3);
    CHECK((model.clips[1].joint_count() == 3 && model.clips[2].timing().duration == 3));

    CHECK(model.clips[0].timing().speed == 1.5F);
    CHECK(model.clips[0].timing().tracks.root.at(1).motion.yaw == 0.5F);
    const std::vector<JointTransform> halfway = sampled(model.clips[0], 1.25F);
    CHECK(angle_between(halfway.at(0).rotation, turn(57.5F)) < 1e-4);
    CHECK(distance(halfway[0].position, {0, 1, 650}) < 1e-4);
    CHECK(angle_between(halfway.at(1).rotation, turn(-100)) < 1e-4);
    CHECK(distance(halfway.at(2).scale, {1, 3.5F, 1}) < 1e-4);

    REQUIRE(model.mesh);
    CHECK(model.mesh->joints == std::vector<std::uint16_t>{2, 0});
    CHECK(model.mesh->inverse_binds.at(0).values[13] == 20);
    const MeshPart& part = model.mesh->parts.at(0);
    CHECK((part.name == "flag" && part.base_colour[1] == 0.5F && part.triangles.at(0)[0] == 2));
    const MeshVertex& vertex = part.vertices.at(2);
    CHECK((vertex.position == Vector3f(1, 2, 3) && vertex.normal == Vector3f::UnitZ()));
    CHECK((vertex.bindings[0] == 1 && vertex.weights[1] == 0.25F));
}

TEST_CASE("0.1's matching database opens, from its description and baked") {
    const bool is_baked = GENERATE(false, true);
    const MatchingDatabase database = must(is_baked ? read_baked_database(fixture_bytes("legs.database.lope"))
                                                    : load_database(fixture("legs.matching.json")));
    // One second at 2 m/s and two at 1 m/s, at 20 frames a second, with both ends.
    REQUIRE(database.frames().size() == 21 + 41);
    REQUIRE(database.features().size() == 2);
    const MatchingFeature& joint = database.features()[0];
    CHECK(
        (joint.kind == FeatureKind::joint_position && joint.joint == database.skeleton().find("Spine_End")));
    const MatchingFeature& ahead = database.features()[1];
    CHECK((ahead.kind == FeatureKind::trajectory_position && ahead.time == 0.5F));
    CHECK(database.frames()[15].remaining == within(0.25, 1e-5));
    CHECK(database.frames()[2].tags == database.tag("glide"));
    CHECK(database.frames()[15].tags == (database.tag("glide") | database.tag("late")));
    CHECK(database.frames()[15].bias == 0.25F);
    for (const std::uint32_t clip : {0U, 1U}) {
        Trajectory wish;
        wish.points[wish.size++] = {0.5F, {0, 0, clip == 0 ? 1.0F : 0.5F}};
        const Match match = database.search(database.query(0, wish));
        REQUIRE(match.frame != Match::none);
        CHECK(match.frame == database.clips()[clip].first_frame);
    }
}

// A file does not say where one clip's frames end, and 0.1's has no loop.
TEST_CASE("A baked database's clips have as many frames as in 0.1") {
    CHECK(count_frames(1.04F, false, 20) == 21);
    CHECK(count_frames(0.9999F, false, 20) == 21);
    CHECK(count_frames(1.01F, true, 20) == 21);
    CHECK(count_frames(1.0001F, true, 20) == 20);
    CHECK(count_frames(0, true, 20) == 1);
}

}  // namespace lope::test
