#include "io/scenario_role.hpp"

#include <lope/io/graph.hpp>
#include <lope/motion/conditions/host.hpp>

#include "core/suggest.hpp"
#include "io/file.hpp"
#include "io/graph_reader.hpp"
#include "io/json_writer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace lope {
namespace {

constexpr std::size_t most_answers = 1024;
/// Of files, and of characters that differ in their settings or motion data. Each has its own copy of a
/// model.
constexpr std::size_t most_role_definitions = 1024;

using Answers = std::vector<std::pair<std::string, float>>;

/// One value counts as a list of one.
std::vector<JsonNode> one_or_more(const JsonNode& node) {
    return node.exists() && !node.is_array() ? std::vector{node} : node.items();
}

std::optional<Vector2f> read_two(const JsonNode& node, float most, float scale) {
    double parts[2] = {};
    if (!node.read(parts)) return std::nullopt;
    if (std::max(std::abs(parts[0]), std::abs(parts[1])) > most) {
        node.fail(fmt::format("has a part larger than {:g}", most));
    }
    return Vector2f(static_cast<float>(parts[0]) * scale, static_cast<float>(parts[1]) * scale);
}

bool read_amount_or_flag(const JsonNode& node, float& out) {
    if (!node.is_bool()) return node.read(out);
    bool on = false;
    node.read(on);
    out = on ? 1 : 0;
    return true;
}

void list_questions(const std::vector<MotionCondition>& conditions, std::vector<std::string>& names) {
    for (const MotionCondition& condition : conditions) {
        if (condition.test.settings.table() == &HostCondition::fields()) {
            names.push_back(static_cast<const HostCondition*>(condition.test.settings.data())->name);
        }
        list_questions(condition.all, names);
        list_questions(condition.any, names);
    }
}

void list_questions(const MotionNode& node, std::vector<std::string>& names) {
    for (const auto* list : {&node.entries, &node.connections}) {
        for (const MotionConnection& connection : *list) {
            if (connection.muted) continue;
            list_questions(connection.all, names);
            list_questions(connection.any, names);
        }
    }
    for (const MotionNode& child : node.states) list_questions(child, names);
}

Answers read_answers(const JsonNode& node) {
    Answers answers;
    for (const auto& [name, entry] : node.members(most_answers))
        read_amount_or_flag(entry, answers.emplace_back(name, 0).second);
    return answers;
}

/// Reads the entries of a script, and checks their names against the character.
class ActReader {
public:
    ActReader(const CharacterDescription& parts, const Answers& answers) : parts_(parts) {
        for (const auto& answer : answers) questions_.push_back(answer.first);
        add_parameters(parts.graph.parameters());
        if (parts.animation) add_parameters(parts.animation->parameters());
        for (const OverrideSet& set : parts.graph.description().overrides) sets_.push_back(set.name);
        for (const OverrideSet& set : parts.overrides) sets_.push_back(set.name);
    }

    Scenario::Act read(const JsonNode& node, Tick tick) const {
        Scenario::Act act{.tick = tick,
                          .move = read_two(node["move"], 1, 1),
                          .look = read_two(node["look_degrees"], 3600, degree),
                          .turn = read_two(node["turn_degrees"], 3600, degree),
                          .tap = read_buttons(node["tap"]),
                          .hold = read_buttons(node["hold"]),
                          .release = read_buttons(node["release"]),
                          .answers = read_answers(node["host"])};
        for (const auto& answer : act.answers)
            find(node["host"][answer.first], "question", answer.first, questions_);
        std::vector<Change>& changes = act.changes;
        if (const auto place = read_place(node["teleport"])) changes.push_back(Change::teleport(*place));
        if (float yaw = 0; node["face_degrees"].read(yaw)) changes.push_back(Change::face(yaw * degree));
        if (const auto push = read_place(node["impulse"])) changes.push_back(Change::impulse(*push));
        if (const auto push = read_place(node["add_velocity"]))
            changes.push_back(Change::add_velocity(*push));
        read_named(node["unblock"], "switch or trigger", flags_, Change::unblock, changes);
        read_named(node["block"], "switch or trigger", flags_, Change::block, changes);
        for (const auto& [name, entry] : node["set"].members()) read_setting(entry, name, changes);
        read_named(node["remove_override"], "override set", sets_, Change::remove_override, changes);
        read_named(node["add_override"], "override set", sets_, Change::add_override, changes);
        return act;
    }

private:
    void add_parameters(const Parameters& parameters) {
        for (const ParameterDeclaration& declaration : parameters.declarations()) {
            const ParameterType type = declaration.type;
            if (type == ParameterType::toggle || type == ParameterType::trigger)
                flags_.push_back(declaration.name);
            parameters_.push_back(declaration.name);
            types_.push_back(type);
        }
    }

    static std::optional<std::size_t> find(const JsonNode& node, const char* what, const std::string& name,
                                           const std::vector<std::string>& known) {
        const auto found = std::ranges::find(known, name);
        if (found != known.end()) return static_cast<std::size_t>(found - known.begin());
        if (!node.is_given_up()) node.fail(unknown_name(what, name, known));
        return std::nullopt;
    }

    static void read_named(const JsonNode& list, const char* what, const std::vector<std::string>& known,
                           Change (*make)(Key), std::vector<Change>& changes) {
        for (const JsonNode& item : one_or_more(list)) {
            if (std::string name; item.read(name) && find(item, what, name, known))
                changes.push_back(make(name));
        }
    }

    Buttons read_buttons(const JsonNode& list) const {
        std::vector<std::string> known;
        for (const ButtonBinding& binding : parts_.graph.description().buttons)
            known.push_back(binding.parameter);
        std::uint32_t bits = 0;
        for (const JsonNode& item : one_or_more(list)) {
            std::string name;
            if (std::int64_t button = 0; item.is_number()) {
                if (item.read(button, 0, button_count - 1)) bits |= 1U << static_cast<std::uint32_t>(button);
            } else if (item.read(name) && find(item, "button", name, known)) {
                bits |= parts_.graph.button_mask(name);
            }
        }
        return static_cast<Buttons>(bits);
    }

    void read_setting(const JsonNode& node, const std::string& name, std::vector<Change>& changes) const {
        const std::optional<std::size_t> index = find(node, "parameter", name, parameters_);
        if (!index) return;
        const ParameterType type = types_[*index];
        Transform place;
        if (type == ParameterType::event) {
            node.fail("is an event, which holds no value");
        } else if (parts_.graph.button_mask(name) != 0 && type == ParameterType::toggle) {
            node.fail(R"(follows its button, so use "hold" and "release")");
        } else if (type == ParameterType::transform) {
            read_fields(node, transform_fields(), &place);
            changes.push_back(Change::set_transform(name, place));
        } else if (type == ParameterType::vector) {
            node.read(place.position);
            changes.push_back(Change::set_vector(name, place.position));
        } else if (std::int64_t whole = 0; type == ParameterType::integer) {
            node.read(whole, std::numeric_limits<std::int32_t>::min(),
                      std::numeric_limits<std::int32_t>::max());
            changes.push_back(Change::set_int(name, static_cast<std::int32_t>(whole)));
        } else if (float value = 0; read_amount_or_flag(node, value)) {
            changes.push_back(Change::set_float(name, value));
        }
    }

    const CharacterDescription& parts_;
    std::vector<std::string> parameters_;
    std::vector<ParameterType> types_;  ///< One for each of those.
    std::vector<std::string> flags_;
    std::vector<std::string> sets_;
    std::vector<std::string> questions_;
};

void check_answers(const JsonNode& node, const MotionGraph& graph, const Answers& answers) {
    std::vector<std::string> questions;
    list_questions(graph.description().root, questions);
    std::ranges::sort(questions);
    questions.erase(std::unique(questions.begin(), questions.end()), questions.end());
    for (const std::string& name : questions) {
        if (std::ranges::find(answers, name, &Answers::value_type::first) != answers.end()) continue;
        node.fail(fmt::format(R"(needs a value for "{}", which the graph asks for)", name));
    }
}

void change_motion_data(const std::vector<MotionValue>& changes, std::vector<MotionValue>& values) {
    for (const MotionValue& value : changes) {
        std::erase_if(values, [&](const MotionValue& old) { return old.name == value.name; });
        values.push_back(value);
    }
}

std::string variant_text(const ControllerSettings& settings, const std::vector<MotionValue>& changes) {
    JsonValue list = JsonValue::array();
    for (const MotionValue& value : changes) list.push(value.name).push(value.value);
    for (const Field& field : ControllerSettings::fields().fields) list.push(write_field(field, &settings));
    return list.plain();
}

}  // namespace

RoleReader::Source* RoleReader::load(const JsonNode& node) {
    const bool is_whole = node["character"].exists();
    if (is_whole && node["graph"].exists()) node.fail(R"(has both a "character" and a "graph")");
    const JsonNode named = node[is_whole ? "character" : "graph"];
    std::filesystem::path path;
    if (!named.read(path) || node.is_given_up()) return nullptr;
    const auto [entry, is_new] = loaded_.try_emplace({file_identity(path), is_whole});
    std::optional<CharacterDescription>& parts = entry->second.parts;
    const auto is_sound = [&](const auto& result) {
        named.fail(result.errors());
        warnings_.insert(warnings_.end(), result.warnings().begin(), result.warnings().end());
        return static_cast<bool>(result);
    };
    if (is_new && loaded_.size() > most_role_definitions) {
        named.fail(fmt::format("the characters name over {} files", most_role_definitions));
    } else if (is_new && is_whole) {
        if (const Result<Character> character = load_character(path, sources_); is_sound(character))
            parts = character->description();
    } else if (is_new) {
        if (const Result<MotionGraph> graph = load_graph(path, sources_.registry); is_sound(graph))
            parts = CharacterDescription{*graph};
    }
    return parts ? &entry->second : nullptr;
}

std::optional<Character> RoleReader::make(const JsonNode& node, Source& source,
                                          const ControllerSettings& settings,
                                          const std::vector<MotionValue>& changes) {
    // Reading has already reported what is out of range.
    if (!check_fields(ControllerSettings::fields(), &settings).empty()) return std::nullopt;
    const std::string variant = variant_text(settings, changes);
    if (const auto known = source.variants.find(variant); known != source.variants.end())
        return known->second;
    if (variant_count_ == most_role_definitions) {
        node.fail(fmt::format("over {} characters differ in their files, settings or motion data",
                              most_role_definitions));
        return std::nullopt;
    }
    if (const Result<Controller> controller = Controller::create(settings); !controller) {
        node.fail(controller.errors());
        return std::nullopt;
    }
    CharacterDescription parts = *source.parts;
    parts.controller = settings;
    change_motion_data(changes, parts.motion_data);
    const Result<Character> character = Character::create(std::move(parts));
    node.fail(character.errors());
    if (!character) return std::nullopt;
    ++variant_count_;
    return source.variants.emplace(variant, *character).first->second;
}

void RoleReader::read(const JsonNode& node, Scenario::Actor& actor) {
    Source* source = load(node);
    if (source == nullptr) {
        node.allow_any_key();
        return;
    }
    const CharacterDescription& parts = *source->parts;
    const float gravity = actor.settings.gravity;
    actor.settings = parts.controller;
    if (parts.controller.gravity == ControllerSettings().gravity) actor.settings.gravity = gravity;
    read_fields(node, actor.settings);
    const std::vector<MotionValue> changes = read_motion_data(node["motion_data"]);
    float yaw = 0;
    node["face_degrees"].read(yaw);
    Answers answers = read_answers(node["host"]);
    check_answers(node["host"], parts.graph, answers);

    std::vector<Scenario::Act> script;
    const ActReader acts(parts, answers);
    for (const JsonNode& entry : node["script"].items()) {
        script.push_back(acts.read(entry, read_ticks(entry.required("at"), tick_rate_) + 1));
    }
    std::ranges::stable_sort(script, {}, &Scenario::Act::tick);

    const std::optional<Character> character = make(node, *source, actor.settings, changes);
    if (character) actor.role = {*character, yaw * degree, std::move(answers), std::move(script)};
}

RolePlayer::RolePlayer(Scenario::Role role, const Vector3f& position)
    : role_(std::move(role)), state_(role_.character.spawn(position, role_.yaw)) {}

MoveReport RolePlayer::step(const TickScene& context) {
    Command command;
    changes_.clear();
    for (; next_ < role_.script.size() && role_.script[next_].tick <= context.tick; ++next_) {
        take(role_.script[next_], command);
    }
    command.held = held_;
    set_move(command, stick_);
    owed_ += turn_rate_ * context.dt;
    set_look(command, owed_);
    owed_ -= get_look(command);
    command_ = command;
    return role_.character.tick(state_, command, changes_, context, {this, trace_});
}

void RolePlayer::take(const Scenario::Act& act, Command& command) {
    stick_ = act.move.value_or(stick_);
    turn_rate_ = act.turn.value_or(turn_rate_);
    changes_.insert(changes_.end(), act.changes.begin(), act.changes.end());
    if (act.look) {
        const ControllerState& body = role_.character.body(state_);
        float yaw = body.look_yaw;
        for (const Change& change : changes_) {
            if (change.type == ChangeType::face) yaw = change.real;
        }
        owed_ = {wrap_angle(act.look->x() - yaw),
                 std::clamp(act.look->y(), -pi / 2, pi / 2) - body.look_pitch};
    }
    const auto without = [](Buttons some, Buttons others) {
        return static_cast<Buttons>(some ^ (some & others));
    };
    command.released |= static_cast<Buttons>(act.tap | (act.release & held_));
    held_ = without(held_, act.release | act.tap);
    command.pressed |= static_cast<Buttons>(act.tap | without(act.hold, held_));
    held_ |= act.hold;
    for (const auto& answer : act.answers) {
        std::erase_if(role_.answers, [&](const auto& old) { return old.first == answer.first; });
        role_.answers.push_back(answer);
    }
}

std::optional<float> RolePlayer::ask(Key name, CharacterId /*character*/, Tick /*tick*/) const {
    for (const auto& [question, answer] : role_.answers) {
        if (Key(question) == name) return answer;
    }
    return std::nullopt;
}

}  // namespace lope
