// Every reader of states ends in `Character::fault`. Here the fuzzer writes a block directly, which finds far
// sooner one that passes that check and is not safe to use.
#include <lope/character/puppet.hpp>
#include <lope/character/view.hpp>
#include <lope/character/wobbler.hpp>
#include <lope/io/character.hpp>
#include <lope/ragdoll/ragdoll.hpp>

#include "fuzz/targets/stage.hpp"
#include "mannequin/mannequin.hpp"
#include "simulation/kind.hpp"

#include <algorithm>
#include <cstring>

namespace lope::fuzz {
namespace {

/// They stay where they are put, and check each body that they are asked about.
struct StillBodies final : RagdollBodies {
    Vector3f gravity() const override { return {0, -10, 0}; }
    BodyState body(std::size_t index) const override { return states.at(index); }
    void place(std::size_t index, const BodyState& state) override { states.at(index) = state; }
    void add_velocity(std::size_t index, const Vector3f& /*linear*/, const Vector3f& /*angular*/) override {
        expect(index < states.size(), "a push is for a body");
    }
    void prepare(std::span<const BodyOrder> /*orders*/, std::span<const BodyGrip> grips,
                 float /*dt*/) override {
        for (const BodyGrip& grip : grips) expect(grip.body < states.size(), "a grip is a body's");
    }
    std::size_t contacts(std::span<BodyContact> /*found*/) const override { return 0; }
    std::optional<Vector3f> grip_force(std::size_t /*grip*/) const override { return std::nullopt; }

    std::vector<BodyState> states;
};

struct Subject {
    explicit Subject(const Character& whose)
        : character(whose),
          kind(exact_kind(whose)),
          puppet(Puppet::create(whose)),
          wobbler(Wobbler::create(whose)) {}

    /// One tick, with all that a game might do after it.
    void tick(State state, const TickScene& scene, CharacterView& view) const {
        character.tick(state, {.move = {40, 90}, .pressed = scene.tick % 3 == 0 ? Buttons{1} : Buttons{0}},
                       {}, scene);
        expect(is_finite(character.body(state).position), "a character is somewhere");
        view.update(state, scene, {.fraction = 0.5F});
        const std::optional<Rig>& rig = character.description().ragdoll;
        if (!rig) return;
        std::vector<JointTransform> memory(character.pose_memory());
        const std::span<JointTransform> pose = character.pose(state, memory);
        StillBodies bodies;
        bodies.states.resize(rig->bodies().size());
        const RagdollActor actor{state, character.ragdoll_state(state), bodies};
        if (puppet) {
            if (puppet->drive(actor, scene, pose)) puppet->sense(actor, scene, pose);
        } else if (wobbler) {
            if (wobbler->drive(actor, scene, pose)) wobbler->sense(actor, scene, pose);
        } else if (Ragdoll ragdoll(*rig, actor.ragdoll, bodies); ragdoll.drive({.pose = pose}, scene.dt)) {
            ragdoll.sense();
        }
    }

    Character character;
    Kind kind;
    Result<Puppet> puppet;
    Result<Wobbler> wobbler;
};

const std::vector<Subject>& subjects() {
    static const std::vector<Subject> all = [] {
        const Model model = examples::make_mannequin();
        CharacterDescription puppet =
            story::need(load_character("examples/assets/parkour.json", {model})).description();
        CharacterDescription wobbler =
            story::need(load_character("examples/assets/third_person.json", {model})).description();
        add_puppet(puppet);
        add_wobbler(wobbler);
        return std::vector{Subject(story_cast()[0]), Subject(story_cast()[1]),
                           Subject(story::need(Character::create(puppet))),
                           Subject(story::need(Character::create(wobbler)))};
    }();
    return all;
}

/// The input is a word that picks the character, and then a word for each lane of its row.
bool play_state(Input input) {
    static const World world = story::make_world();
    if (input.size() <= 4) return false;
    const Subject& subject = subjects()[std::to_integer<std::size_t>(input[0]) % subjects().size()];
    StateBlock block = subject.character.spawn({0, 0.01F, 0});
    std::vector<std::uint32_t> words(subject.kind.lanes.size());
    subject.kind.pack(State(block).data(), words.data());
    std::memcpy(words.data(), &input[4], std::min(input.size() - 4, 4 * words.size()));
    if (!subject.kind.unpack(words.data(), State(block).data()) || subject.character.fault(block) != nullptr)
        return false;
    CharacterView view = story::need(CharacterView::create(subject.character));
    view.update(block, {.world = world});
    for (Tick tick = 1; tick <= 3; ++tick) subject.tick(block, {.world = world, .tick = tick}, view);
    return true;
}

/// Each character after it has pressed each button.
std::vector<Bytes> state_seeds() {
    const World world = story::make_world();
    std::vector<Bytes> seeds;
    for (std::uint32_t index = 0; index < subjects().size(); ++index) {
        const Subject& subject = subjects()[index];
        for (std::uint32_t button = 0; button < 11; button += index == 1 ? 1 : 4) {
            StateBlock block = subject.character.spawn({0, 0.01F, 0});
            CharacterView view = story::need(CharacterView::create(subject.character));
            subject.tick(block, {.world = world, .tick = 1}, view);
            const auto bit = static_cast<Buttons>(1U << button);
            if (index == 0 && button > 2) {
                const Change play = Change::play(button == 4 ? "match" : "move");
                subject.character.tick(block, {}, {&play, 1}, {.world = world, .tick = 2});
            }
            for (Tick tick = 3; tick < 8; ++tick)
                subject.character.tick(block, {{0, 127}, {}, bit, tick == 4 ? bit : Buttons{0}}, {},
                                       {.world = world, .tick = tick});
            std::vector<std::uint32_t> words(1 + subject.kind.lanes.size(), index);
            subject.kind.pack(State(block).data(), &words[1]);
            const Input bytes = std::as_bytes(std::span(words));
            seeds.emplace_back(bytes.begin(), bytes.end());
        }
    }
    return seeds;
}

const Target state_target("state", play_state, state_seeds);

}  // namespace
}  // namespace lope::fuzz
