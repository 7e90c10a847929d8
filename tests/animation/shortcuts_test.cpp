// A machine passes over the joints that no clip changes, and the transitions that plainly fail. These cases
// hold it to the results of doing all the work.
#include <lope/pose/blend.hpp>

#include "animation/gate.hpp"
#include "animation/player.hpp"

#include <array>
#include <random>

namespace lope::test {
namespace {

using WholePose = std::vector<JointTransform>;

/// Changes a few rotations, positions and scales, or none.
WholePose stirred(WholePose pose, std::mt19937& random, std::uint32_t changes) {
    const auto number = [&] { return static_cast<float>(random() % 1000) / 1000; };
    for (; changes > 0; --changes) {
        JointTransform& joint = pose[random() % pose.size()];
        const Vector3f vector{number() + 0.5F, number() + 0.5F, number() + 0.5F};
        const auto part = random() % 4;
        if (part == 0) joint.position = vector;
        if (part == 1) joint.scale = vector;
        if (part > 1) joint.rotation = axis_angle(normalized(vector), number());
    }
    return pose;
}

/// Clips "0" to "8", each of which leaves most of the reference pose alone. Some hold one pose.
Model sparse_model(std::mt19937& random, int joint_count) {
    std::vector<Joint> joints;
    joints.reserve(static_cast<std::size_t>(joint_count));
    for (int i = 0; i < joint_count; ++i)
        joints.push_back({std::to_string(i), i == 0 ? Joint::no_parent : (i - 1) / 2});
    Model model{must(Skeleton::create(joints)), stirred(WholePose(joints.size()), random, 40)};
    for (int i = 0; i < 9; ++i) {
        const WholePose first = stirred(model.reference_pose, random, random() % 4);
        const RawClip raw{std::to_string(i), {{0, first}, {1, stirred(first, random, random() % 3)}}, true};
        model.clips.push_back(must(Clip::create(raw, model.skeleton)));
    }
    return model;
}

/// What `sparse_layers` should show, from its list of clips and the functions that mix whole poses.
WholePose mixed_in_full(const Player& player, const Model& model, float fraction,
                        std::span<const float> mask) {
    const Moment moment(player.previous, player.state, fraction);
    std::array<PlayingClip, 32> storage;
    const auto clips = std::span(storage).first(player.machine.clips(moment, storage));
    WholePose result = model.reference_pose;
    WholePose reference = result;
    model.clips[8].sample(0, reference);
    for (std::uint32_t layer = 0; layer < 3; ++layer) {
        WholePose own = result;
        PoseMean mean(own);
        float covered = 0;
        for (const PlayingClip& each : clips) {
            if (each.layer != layer) continue;
            WholePose pose = result;
            each.clip->sample(each.time, pose);
            if (layer == 1) difference(pose, reference, pose);
            mean.add(pose, each.weight);
            covered += each.weight;
        }
        if (!mean.finish()) continue;
        const float weight = covered * player.machine.layer_weight(moment, layer);
        if (layer == 1) {
            add_difference(result, own, weight, result);
        } else {
            blend(result, own, weight, result, layer == 2 ? mask : std::span<const float>());
        }
    }
    return result;
}

/// A base, an additive layer and a masked one. The last must undo what the second does to its joints.
StateMachineDescription sparse_layers() {
    StateMachineDescription machine = layer_of({{"0"}, {"mix"}, {.name = "none", .empty = true}});
    machine.layers[0].states[1].blend = {{"speed", "side"}, {{"1", 0, 0}, {"2", 1, 0}, {"3", 0, 1}}};
    AnimationLayer& added = machine.layer("added");
    added.settings = {.blend = LayerBlend::additive, .weight = 0.7F};
    added.states = {{"4"}, {"lean"}};
    added.states[1].blend = {{"speed"}, {{"5", 0}, {"6", 1}}};
    for (AnimationState& state : added.states) state.playback.reference = "8";
    AnimationLayer& upper = machine.layer("upper");
    upper.mask = {{"1", 0.6F}};
    upper.states = {{"7"}};
    return machine;
}

}  // namespace

TEST_CASE("Layers of clips that change few joints give what mixing whole poses gives") {
    for (int joint_count = 2; joint_count < 40; ++joint_count) {
        std::mt19937 random(static_cast<std::uint32_t>(joint_count));
        const Model model = sparse_model(random, joint_count);
        std::vector<float> mask = {0, 0.6F};
        while (mask.size() < model.skeleton.size()) mask.push_back(mask[(mask.size() - 1) / 2]);
        Player player(sparse_layers(), model);
        player.set("speed", 0.3F);
        player.set("side", 0.2F);
        float worst = 0;
        for (const char* next : {"0", "mix", "lean", "none", "4"}) {
            REQUIRE(player.play(next, {.duration = 0.25F}));
            for (const float fraction : {1.0F, 0.4F, 1.0F}) {
                player.tick(1, 0.1F);
                const WholePose pose = player.pose(fraction);
                const WholePose due = mixed_in_full(player, model, fraction, mask);
                for (std::size_t i = 0; i < pose.size(); ++i) {
                    worst = std::max({worst, pose[i].rotation.angularDistance(due[i].rotation),
                                      length(Vector3f(pose[i].position - due[i].position)),
                                      length(Vector3f(pose[i].scale - due[i].scale))});
                }
            }
        }
        INFO(joint_count << " joints");
        CHECK(worst < 1e-5F);
    }
}

TEST_CASE("A gate shuts only on conditions that fail, and on all that plainly do") {
    const ParameterType type =
        GENERATE(ParameterType::real, ParameterType::integer, ParameterType::toggle, ParameterType::trigger);
    const Parameters parameters = must(Parameters::create({{"x", type}}));
    StateBlock state(parameters.layout());
    parameters.initialise(state);
    for (const Compare is : {Compare::equal, Compare::not_equal, Compare::less, Compare::less_or_equal,
                             Compare::greater, Compare::greater_or_equal}) {
        for (const float limit : {-1.0F, 0.0F, 0.5F, 1.0F, 0x1p24F}) {
            Comparison condition{"x", is, limit};
            REQUIRE(bind(condition, parameters).empty());
            const Gate gate({&condition, 1});
            for (const std::int32_t value : {-2, -1, 0, 1, 2, 1 << 24, (1 << 24) + 1}) {
                set_int(state, condition.parameter.handle, value);
                INFO(value << " against " << limit << " by " << static_cast<int>(is));
                if (holds(condition, state)) {
                    CHECK_FALSE(gate.is_shut(state));
                } else if (type <= ParameterType::integer && limit == 0.5F) {
                    CHECK(gate.is_shut(state));
                }
            }
        }
    }
}

}  // namespace lope::test
