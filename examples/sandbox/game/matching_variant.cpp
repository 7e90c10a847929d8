#include "game/matching_variant.hpp"

#include <lope/character/library.hpp>
#include <lope/io/matching.hpp>
#include <lope/matching/source.hpp>
#include <lope/motion/conditions/basic.hpp>
#include <lope/motion/root_motion.hpp>

#include "game/workshop_edits.hpp"
#include "mannequin/mannequin.hpp"

#include <algorithm>

namespace lope::sandbox {
namespace {

/// The name of the state, and of its database.
constexpr const char* matching_name = "matching";

bool is_ground_locomotion(std::string_view state) {
    constexpr std::string_view words[] = {"idle",  "stand", "walk", "jog",   "run",     "sprint", "strafe",
                                          "start", "stop",  "turn", "pivot", "reverse", "about"};
    return std::ranges::count(words, state.substr(0, state.find('_'))) > 0;
}

void merge_into_matching(AnimationLayer& layer, const MotionMatching& matching) {
    const auto renamed = [](const std::string& state) -> std::string {
        return is_ground_locomotion(state) ? matching_name : state;
    };
    layer.initial = renamed(layer.initial.empty() ? layer.states.front().name : layer.initial);
    std::erase_if(layer.states, [](const AnimationState& state) { return is_ground_locomotion(state.name); });
    layer.states.insert(layer.states.begin(), {.name = matching_name, .source = matching});

    std::vector<Transition> kept;
    for (Transition each : layer.transitions) {
        const bool leaves = is_ground_locomotion(each.from);
        const bool arrives = is_ground_locomotion(each.to);
        // Matching has no end to wait for, and no cycle to keep in step with.
        if (leaves && (arrives || each.exit_time || each.conditions.empty())) continue;
        if (leaves || arrives || each.from == any_state) each.fade.sync = Sync::none;
        if (arrives) each.to_self = false;
        each.from = renamed(each.from);
        each.to = renamed(each.to);
        kept.push_back(std::move(each));
    }
    layer.transitions = std::move(kept);
}

/// A state that hands the stick to the animation leaves running to the state machine. Matching follows the
/// trajectory instead, so that has to run: the state becomes a pair with two speeds.
void split_by_pace(MotionNode& node, const Number& run_speed) {
    for (MotionNode& child : node.states) split_by_pace(child, run_speed);
    if (node.state.settings.table() != &RootMotionState::fields()) return;
    RootMotionState state = *static_cast<const RootMotionState*>(node.state.settings.data());
    if (state.input_size.name.empty() || state.fly) return;
    const MotionCondition runs = ParameterCondition{{"run"}};
    const MotionCondition walks = ParameterCondition{{"run", Compare::equal}};
    node.states.push_back({"Walk", state, {{"Run", {runs}}}, node.behaviours});
    state.speed = run_speed;
    node.states.push_back({"Run", state, {{"Walk", {walks}}}, node.behaviours});
    node.state = {};
    node.behaviours.clear();
    node.default_state = "Walk";
}

Result<MotionGraph> graph_for_matching(const CharacterDescription& parts) {
    MotionGraphDescription graph = parts.graph.description();
    split_by_pace(graph.root, plain_motion_value(parts, "run_speed") ? Number("run_speed") : Number(4.5F));
    return MotionGraph::create(graph, character_library());
}

bool is_mannequin(const Model& model) {
    const Model mannequin = examples::make_mannequin();
    return std::ranges::equal(model.skeleton.joints(), mannequin.skeleton.joints(), {}, &Joint::name,
                              &Joint::name) &&
           std::ranges::equal(model.clips, mannequin.clips, {}, &Clip::name, &Clip::name);
}

Result<MatchingDatabase> database_of_clips(const Model& model) {
    MatchingDescription description{model.skeleton, model.reference_pose, {}};
    // With no starts, stops or turns to choose from, all that matters is the pace.
    description.settings.responsiveness = 0.9F;
    for (const std::string name : {"idle", "walk", "run"}) {
        const Clip* clip = model.find_clip(name);
        if (!clip && name == "run") continue;
        if (!clip) return Error{"", "model", "motion matching needs a database, or a clip \"" + name + '"'};
        const std::vector<float> rates =
            name == "idle" ? std::vector{1.0F} : std::vector{0.6F, 0.8F, 1.0F, 1.25F};
        description.takes.push_back({unpack(*clip), false, rates, {{.tags = {name}}}});
    }
    return MatchingDatabase::create(description);
}

}  // namespace

Result<Character> with_matching(const Character& character, const MatchingDatabase& database) {
    CharacterDescription parts = character.description();
    if (!parts.animation) return Error{"", "animation", "motion matching needs a state machine to play in"};
    StateMachineDescription machine = parts.animation->description();
    const std::vector<AnimationState>& states = machine.layers.front().states;
    if (std::ranges::any_of(states, [](const AnimationState& state) { return !state.source.type.empty(); }))
        return character;
    if (std::ranges::none_of(states, is_ground_locomotion, &AnimationState::name))
        return Error{"", "animation",
                     R"(its first layer has no "idle", "walk" or "run" for matching to replace)"};

    MotionMatching matching{.database = matching_name};
    if (parts.graph.parameters().find("run").type == ParameterType::toggle) {
        const Result<MotionGraph> graph = graph_for_matching(parts);
        if (!graph) return graph.errors();
        parts.graph = *graph;
        // A walk that may borrow from runs lunges into its turns. A shooter's "walk", though, is a run.
        constexpr float fastest_walk = 2;
        const std::optional<float> walk_speed = plain_motion_value(parts, "walk_speed");
        if (database.tag("run") != 0 && walk_speed && *walk_speed <= fastest_walk) {
            matching.tags[0] = {.tag = "run", .parameter = "run", .on = TagRule::allow};
            if (!parts.animation->parameters().find("run"))
                machine.parameters.push_back({"run", ParameterType::toggle});
        }
    }
    merge_into_matching(machine.layers.front(), matching);

    parts.model->attachments.clear();
    if (const Status attached = attach(*parts.model, matching_name, database); !attached)
        return attached.errors();
    for (const ModelAttachment& own : character.description().model->attachments) {
        if (own.name != matching_name) parts.model->attachments.push_back(own);
    }
    const Result<StateMachine> made =
        StateMachine::create(std::move(machine), *parts.model, character_library());
    if (!made) return located(made.errors(), "", "animation");
    parts.animation = *made;
    return Character::create(std::move(parts));
}

Result<MatchingDatabase> DatabaseStore::find(const Model& model, const std::filesystem::path& assets) {
    for (const ModelAttachment& each : model.attachments) {
        if (Result<MatchingDatabase> own = find_database(model, each.name)) return own;
    }
    if (!is_mannequin(model)) {
        if (!of_clips_) of_clips_ = database_of_clips(model);
        return *of_clips_;
    }
    if (!of_mannequin_ || is_stale()) {
        stamps_ = files_read_by(
            [&] { of_mannequin_ = load_database(assets / "mannequin.matching.json", {&model}); });
    }
    return *of_mannequin_;
}

bool DatabaseStore::is_stale() const {
    return std::ranges::any_of(stamps_, &FileStamp::is_stale);
}

}  // namespace lope::sandbox
