#include <lope/character/view.hpp>
#include <lope/motion/types.hpp>
#include <lope/simulation/packets.hpp>
#include <lope/simulation/simulation.hpp>

#include "properties/acts.hpp"
#include "properties/definitions.hpp"
#include "properties/properties.hpp"
#include "properties/watchdog.hpp"
#include "support/allocations.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <stdexcept>

namespace lope::test {
namespace {

/// It knows one of the two names that graphs ask for.
class FickleHost final : public MotionHost {
public:
    std::optional<float> ask(Key name, CharacterId character, Tick tick) const override {
        if (name != Key("health")) return std::nullopt;
        return static_cast<float>((tick / 8 + character) % 3);
    }
};

/// Notes the types that have run, now that the state at `path` within a node has been entered.
void note_entry(const MotionNode& node, std::string_view path, Lab& lab) {
    for (const TypedSettings& behaviour : node.behaviours) ++lab.seen["behaviour " + behaviour.type];
    for (const MotionConnection& connection : node.connections) {
        // Those after the first are tested only if it lets them be.
        const std::vector<MotionCondition>& conditions =
            connection.all.empty() ? connection.any : connection.all;
        if (!connection.muted && !conditions.empty()) ++lab.seen["condition " + conditions[0].test.type];
    }
    if (node.states.empty()) {
        ++lab.seen["state " + node.state.type];
        return;
    }
    const std::size_t slash = std::min(path.find('/'), path.size());
    if (slash < path.size()) ++lab.seen["sub-graph"];
    note_entry(*std::ranges::find(node.states, path.substr(0, slash), &MotionNode::name),
               path.substr(std::min(slash + 1, path.size())), lab);
}

std::string judge_block(const Character& character, ConstState state) {
    if (std::string wrong = judge_fields(character.layout(), state); !wrong.empty()) return wrong;
    if (const char* name = character.fault(state))
        return fmt::format("a snapshot would be refused for its {}", name);
    std::vector<JointTransform> memory(character.pose_memory());
    return judge_pose(character.pose(state, memory));
}

std::string judge_packet(const Snapshot& snapshot, const Character& character, PacketForm form) {
    PacketWriter writer = *PacketWriter::create({&character, 1}, {form});
    PacketReader reader = *PacketReader::create({&character, 1}, {form});
    if (const Status added = writer.add(snapshot); !added) return to_string(added.errors());
    if (const Status read = reader.read(writer.write(0)); !read) return to_string(read.errors());
    return form == PacketForm::exact ? first_difference(snapshot, reader.snapshot())
                                     : judge_block(character, reader.snapshot().state(0));
}

/// The case as it might be after an edit of its files.
Case edited(Case trial) {
    for (Seeds* seeds :
         {&trial.nodes, &trial.connections, &trial.behaviours, &trial.states, &trial.transitions}) {
        std::erase_if(*seeds, [](Seed seed) { return seed % 5 == 0; });
        seeds->push_back(trial.setup + static_cast<Seed>(seeds->size()));
    }
    return trial;
}

class CharacterRun {
public:
    CharacterRun(const Case& trial, const Character& character, Lab& lab)
        : character_(character),
          lab_(lab),
          yard_(trial),
          simulation_(*Simulation::create({.dt = yard_.dt, .max_characters = 4})),
          view_(*CharacterView::create(character)) {
        simulation_.set_saved_world(&yard_.world);
        simulation_.set_host(&host_);
        Roll roll(trial, trial.setup);
        for (CharacterId id = 0, count = 1 + roll.below(3); id < count; ++id) {
            const Vector3f place = yard_.spawn_place(roll);
            if (const Status added = simulation_.add(id, character, place, roll.real(0)); !added)
                throw std::logic_error(to_string(added.errors()));
            scripts_.push_back(random_script(trial, yard_, id));
        }
        referees_.resize(scripts_.size());
    }

    std::string play() {
        const auto last = static_cast<Tick>(scripts_[0].size());
        const Tick turning_point = last * 2 / 3;
        Snapshot saved;
        std::vector<std::uint64_t> hashes;
        for (Tick now = 1; now <= last; ++now) {
            if (now == turning_point + 1) simulation_.save(saved);
            std::string wrong = tick(now);
            for (CharacterId id = 0; id < scripts_.size() && wrong.empty(); ++id) wrong = judge(id, now);
            if (wrong.empty() && (now % 64 == 0 || now == last)) wrong = judge_bytes();
            if (!wrong.empty()) return fmt::format("tick {}: {}", now, wrong);
            hashes.push_back(simulation_.hash());
            note_events();
        }
        if (const Status restored = simulation_.restore(saved); !restored)
            return to_string(restored.errors());
        for (Tick now = turning_point + 1; now <= last; ++now) {
            tick(now);
            if (simulation_.hash() != hashes[now - 1])
                return fmt::format("tick {}: from a snapshot, it goes another way", now);
        }
        return {};
    }

    /// After `play`, the first character goes on with another definition.
    std::string reload(const Character& variant) {
        StateBlock state = variant.carry_over(character_, simulation_.state(0));
        std::string wrong = judge_block(variant, state);
        for (int left = 8; left > 0 && wrong.empty(); --left) {
            variant.tick(state, scripts_[0].back().command, {}, simulation_.scene(0, yard_.world));
            heartbeat();
            wrong = judge_block(variant, state);
        }
        return wrong.empty() ? wrong : "after a reload, " + wrong;
    }

private:
    std::string tick(Tick now) {
        yard_.move(now);
        for (CharacterId id = 0; id < scripts_.size(); ++id) {
            const Cue& cue = scripts_[id][now - 1];
            simulation_.set_command(id, cue.command);
            for (const Change& change : cue.changes) simulation_.queue(id, change);
        }
        const std::size_t before = allocation_count();
        dropped_events_ = simulation_.tick(yard_.world).dropped_events > 0;
        const bool allocated = allocation_count() != before;
        heartbeat();
        return allocated ? "it allocates" : judge_events(simulation_.events());
    }

    std::string judge(CharacterId id, Tick now) {
        const ConstState state = simulation_.state(id);
        const ControllerState& body = character_.body(state);
        std::string wrong = judge_block(character_, state);
        const Event unheard{.type = events::crush, .character = id};
        if (wrong.empty()) {
            wrong = referees_[id].judge(yard_, body, character_.controller_settings(state),
                                        character_.ticks_since_placed(state) == 1,
                                        dropped_events_ ? std::span(&unheard, 1) : simulation_.events(), id);
        }
        if (wrong.empty() && id == 0) wrong = judge_view(state, now);
        return wrong.empty() ? wrong : fmt::format("character {}: {}", id, wrong);
    }

    std::string judge_view(ConstState state, Tick now) {
        ViewInput input{.fraction = static_cast<float>(now % 5) / 4, .host = &host_};
        if (now / 32 % 4 == 1) input.pending = scripts_[0][now - 1].command;
        const Appearance& shown = view_.update(state, simulation_.scene(0, yard_.world), input);
        if (!is_finite(shown.place.position) || !is_finite(shown.place.rotation) || !is_finite(shown.look))
            return "it is shown in a place that is not finite";
        const std::string wrong = judge_pose(shown.pose);
        return wrong.empty() ? wrong : "as it is shown, " + wrong;
    }

    std::string judge_bytes() const {
        Snapshot snapshot;
        simulation_.save(snapshot);
        const Result<std::vector<std::byte>> bytes = write_snapshot(snapshot);
        if (!bytes) return "its snapshot cannot be written: " + to_string(bytes.errors());
        const Result<Snapshot> read = read_snapshot(*bytes, {&character_, 1});
        if (!read) return "its snapshot is refused: " + to_string(read.errors());
        if (const std::string field = first_difference(snapshot, *read); !field.empty())
            return "its snapshot's bytes change " + field;
        for (const PacketForm form : {PacketForm::exact, PacketForm::light}) {
            const std::string wrong = judge_packet(snapshot, character_, form);
            if (!wrong.empty())
                return (form == PacketForm::exact ? "an exact packet: " : "a light packet: ") + wrong;
        }
        return {};
    }

    void note_events() {
        const MotionGraph& graph = character_.description().graph;
        for (const Event& event : simulation_.events()) {
            if (event.type == events::motion_cycle) ++lab_.seen["cycle"];
            if (event.type == events::bump) ++lab_.seen["bump"];
            if (event.type == events::motion_state && noted_.insert(event.subject).second)
                note_entry(graph.description().root, graph.name_of(event.subject), lab_);
        }
    }

    const Character& character_;
    Lab& lab_;
    RandomWorld yard_;
    FickleHost host_;
    Simulation simulation_;
    CharacterView view_;
    std::vector<std::vector<Cue>> scripts_;
    std::vector<Referee> referees_;
    std::set<std::uint32_t> noted_;
    bool dropped_events_ = false;
};

}  // namespace

std::string try_characters(const Case& trial, Lab& lab) {
    const Result<Character> character = random_character(trial, lab.registry);
    if (!character) {
        lab.refusals.push_back(character.errors().front());
        return {};
    }
    ++lab.seen["accepted"];
    CharacterRun run(trial, *character, lab);
    if (std::string wrong = run.play(); !wrong.empty()) return wrong;
    const Result<Character> variant = random_character(edited(trial), lab.registry);
    if (!variant) return {};
    ++lab.seen["reload"];
    return run.reload(*variant);
}

}  // namespace lope::test
