#include "fuzz/targets/text_uses.hpp"

#include <lope/collision/queries.hpp>
#include <lope/collision/world.hpp>
#include <lope/io/animation.hpp>

#include "samples/samples.hpp"

#include <algorithm>

namespace lope::fuzz {
namespace {

constexpr std::string_view walker_text =
    R"({"version": 1, "graph": "graph.json", "animation": "animation.json",
  "controller": {"height": 1.8, "radius": 0.3, "mass": 70}, "motion_data": {"walk_speed": 1},
  "overrides": {"slow": {"multiply": {"run_speed": 0.5}}}, "own_settings": ["ground.friction"],
  "trajectory": {"type": "spring", "times": [-0.5, 0.25, 1], "model_yaw_degrees": 0,
    "profile": {"hysteresis": 0.05, "bands": [{"from": 0.2, "speed": 1.4}, {"from": 0.7, "speed": 4}]}},
  "model": {"file": "walk.bvh", "unit": 1, "up": "y", "reference": {"frame": 0}, "tolerance": 0.001, "clips": {
    "idle": {"frames": [0, 1], "loop": true, "speed": 0, "curves": {"breath": [[0, 0], [0.03, 1]]}},
    "walk": {"frames": [0, 30], "start": 4, "loop": true,
             "markers": [{"name": "left", "time": 0}, {"name": "right", "time": 0.5}]},
    "run": {"seconds": [0, 1], "loop": true, "speed": "feet",
            "markers": [{"name": "left", "time": 0.1}, {"name": "right", "time": 0.6}]},
    "fall": {"frames": [2, 6], "airborne": true, "loop": true},
    "mantle": {"frames": [0, 15], "root_motion": {"axes": ["x", "z"], "smoothing": 0.2},
               "events": [{"name": "climb", "time": 0.1, "duration": 0.3, "value": 2}]},
    "wait": {"duration": 0.5, "root": [{"time": 0.5, "translation": [0, 0, 1], "yaw_degrees": 90}]}}}})";

constexpr std::string_view takes_text = R"({"version": 1, "model": "walker.json", "frame_rate": 10,
  "joints": [{"joint": "LeftFoot", "position": 1, "velocity": 1}], "trajectory": [{"time": 0.5, "facing": 1}],
  "takes": [{"clip": "idle", "tags": ["idle"], "rates": [0.5, 1]},
    {"file": "walk.bvh", "frames": [0, 20], "mirror": true, "bias": 0.1,
     "ranges": [{"seconds": [0.1, 0.2], "exclude": true}, {"frames": [9, 12], "tags": ["left"]}]}]})";

constexpr std::string_view rig_text = R"({"version": 1, "max_joint_gap": 1, "bodies": [
  {"name": "Hips", "from": [0, 1, 0], "to": [0, 1.4, 0], "radius": 0.12, "mass": 40},
  {"name": "thigh", "joint": "LeftUpLeg", "parent": "Hips", "from": [0.1, 0.9, 0], "to": [0.1, 0.5, 0], "mass": 7,
   "axis": [0, -1, 0], "limits": {"swing_y_degrees": 30}, "drive": {"max_torque": 80}},
  {"name": "shin", "joint": "LeftLeg", "from": [0.1, 0.5, 0], "to": [0.1, 0.1, 0], "mass": 4,
   "limits": {"type": "hinge", "min_twist_degrees": -5, "max_twist_degrees": 130}}],
  "no_collision": [["Hips", "shin"]], "parts": {"leg": ["thigh", "shin"]}})";

const World& yard() {
    static const World world = [] {
        World made;
        expect(loaded(made.add(Shape::box({40, 1, 40}), {.id = 0, .pose = {{0, -0.5F, 0}}})) &&
                   loaded(made.add(Shape::box({40, 1, 1}), {.id = 1, .pose = {{0, 0.5F, 1.2F}}})),
               "the yard is built");
        return made;
    }();
    return world;
}

void change_a_parameter(const Parameters& parameters, Tick tick, std::vector<Change>& changes) {
    const auto declarations = parameters.declarations();
    if (declarations.empty()) return;
    const ParameterDeclaration& declaration = declarations[std::size_t{tick} * 7 % declarations.size()];
    if (declaration.type == ParameterType::transform) {
        changes.push_back(Change::set_transform(declaration.name, {{0, 1, 2}}));
    } else {
        changes.push_back(Change::set_float(declaration.name, static_cast<float>(tick % 5)));
    }
}

void sample_clip(const Clip& clip, std::vector<JointTransform>& pose) {
    for (const float share : {0.0F, 0.37F, 1.0F, 2.5F}) {
        clip.sample(clip.timing().duration * share, pose);
        for (const JointTransform& joint : pose) {
            expect(is_finite(joint.position) && is_finite(joint.rotation) && is_finite(joint.scale),
                   "a clip's pose is finite");
        }
    }
}

}  // namespace

void drive_character(const Character& character) {
    const CharacterDescription& parts = character.description();
    StateBlock state = character.spawn({0, 0.01F, 0});
    std::vector<JointTransform> memory(character.pose_memory());
    for (Tick tick = 1; tick <= 24; ++tick) {
        Command command;
        set_move(command, {0.2F, tick < 20 ? 1.0F : 0.0F});
        command.pressed = command.held = static_cast<Buttons>(1U << (tick / 3));
        std::vector<Change> changes;
        if (tick % 4 == 0) change_a_parameter(parts.graph.parameters(), tick, changes);
        if (parts.animation) change_a_parameter(parts.animation->parameters(), tick, changes);
        character.tick(state, command, changes, {.world = yard(), .dt = 0.05F, .tick = tick});
        const char* fault = character.fault(state);
        expect(fault == nullptr, std::string("a tick leaves a sound block, in ") + (fault ? fault : ""));
        if (tick % 6 == 0) character.pose(state, memory);
    }
}

void query_level(const TriangleMesh& mesh) {
    for (const Vector3f& vertex : mesh.vertices) expect(is_finite(vertex), "a level's vertices are finite");
    for (const Triangle& triangle : mesh.triangles)
        expect(std::ranges::max(triangle) < mesh.vertices.size(), "a level's indices are in range");
    World world;
    if (!loaded(world.add(Shape::mesh(mesh)))) return;
    const Vector3f above = mesh.vertices[mesh.triangles[0][0]] + Vector3f(0.1F, 2, 0.1F);
    const Capsule capsule{above, above + Vector3f(0, 1, 0), 0.3F};
    for (const auto& hit : {cast_ray(world, above, {0, -4, 0}), cast_capsule(world, capsule, {1, -4, 0})})
        expect(!hit || (is_finite(hit->point) && is_finite(hit->normal)), "a hit is finite");
}

void sample_clips(const Model& model) {
    std::vector<JointTransform> pose(model.skeleton.size());
    for (const Clip& clip : model.clips) sample_clip(clip, pose);
}

void animate_import(const Imported& imported) {
    std::vector<JointTransform> pose = imported.reference_pose;
    for (const RawClip& raw : imported.clips) {
        const Result<Clip> clip = Clip::create(raw, imported.skeleton, imported.packing);
        if (loaded(clip)) sample_clip(*clip, pose);
    }
    std::vector<JointMatrix> joints(pose.size());
    std::vector<JointMatrix> matrices(imported.mesh.joints.size());
    local_to_matrices(imported.skeleton, pose, joints);
    skinning_matrices(joints, imported.mesh.inverse_binds, matrices, imported.mesh.joints);
    for (const MeshPart& part : imported.mesh.parts) {
        std::vector<Vector3f> positions(part.vertices.size());
        skin_part(part, matrices, positions);
        for (const auto& triangle : part.triangles)
            expect(std::ranges::max(triangle) < part.vertices.size(), "a part's indices are in range");
        expect(part.uvs.empty() ||
                   (part.uvs.size() == positions.size() && part.image < imported.mesh.images.size()),
               "a textured part has an image, and a place in it for each vertex");
    }
}

Bytes tight_json(std::string_view text) {
    std::string tight;
    bool quoted = false;
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (!quoted && text.substr(at).starts_with("//")) at = std::min(text.find('\n', at), text.size() - 1);
        if (text[at] == '"') quoted = !quoted;
        if (quoted || text[at] > ' ') tight += text[at];
    }
    return as_bytes(tight);
}

const Model& write_companions() {
    static const Model model = [] {
        write_scratch_file("walk.bvh", as_bytes(samples::walk_bvh(31)));
        write_scratch_file("ground.obj", as_bytes(samples::ground_obj(4)));
        write_scratch_file("graph.json", read_file("examples/assets/basic.graph.json"));
        write_scratch_file("animation.json", read_file("examples/assets/locomotion.animation.json"));
        write_scratch_file("takes.json", tight_json(takes_text));
        write_scratch_file("rig.json", tight_json(rig_text));
        Result<Model> walker = load_model(write_scratch_file("walker.json", tight_json(walker_text)));
        expect(loaded(walker), "the walker loads: " + to_string(walker.errors()));
        return *std::move(walker);
    }();
    return model;
}

}  // namespace lope::fuzz
