#include <lope/core/origin.hpp>
#include <lope/motion/graph.hpp>

#include "core/field_values.hpp"
#include "core/sin_cos.hpp"
#include "motion/definition.hpp"

#include <algorithm>

namespace lope {
namespace {

std::span<const ActiveOverride> active_overrides(const MotionDefinition& graph, ConstState state) {
    const std::uint8_t count = state_at<MotionCursor>(state, 0).override_count;
    if (count == 0) return {};
    return {&state_at<ActiveOverride>(state, graph.overrides_offset), count};
}

std::vector<Parameter> find_points(const MotionDefinition& graph) {
    std::vector<Parameter> points;
    const auto visit = [&](const Field& field, const void* value, const std::string& /*place*/) {
        if (field.type != FieldType::parameter || std::string_view(field.info.unit) != world_place) return;
        const Parameter handle = static_cast<const ParameterName*>(value)->handle;
        const bool is_new = std::ranges::find(points, handle.index, &Parameter::index) == points.end();
        if (handle.type == ParameterType::vector && is_new) points.push_back(handle);
    };
    const auto search = [&](const Record& settings) {
        if (settings.table()) for_each_value(*settings.table(), settings.data(), "", visit);
    };
    for (const auto& node : graph.nodes) search(node.state.settings);
    for (const auto& condition : graph.conditions) search(condition.test.settings);
    for (const auto& behaviour : graph.behaviours) search(behaviour.settings);
    return points;
}

}  // namespace

MotionCondition all_of(std::vector<MotionCondition> conditions) {
    MotionCondition group;
    group.all = std::move(conditions);
    return group;
}

MotionCondition any_of(std::vector<MotionCondition> conditions) {
    MotionCondition group;
    group.any = std::move(conditions);
    return group;
}

const FieldTable& MotionCursor::fields() {
    static constexpr Field list[] = {
        LOPE_FIELD(MotionCursor, root_motion),    LOPE_FIELD(MotionCursor, elapsed, .unit = "s"),
        LOPE_FIELD(MotionCursor, current),        LOPE_FIELD(MotionCursor, completed),
        LOPE_FIELD(MotionCursor, override_count),
    };
    static constexpr auto table = make_table<MotionCursor>(list);
    return table;
}

const FieldTable& ActiveOverride::fields() {
    static constexpr Field list[] = {LOPE_FIELD(ActiveOverride, set)};
    static constexpr auto table = make_table<ActiveOverride>(list);
    return table;
}

Result<MotionGraph> MotionGraph::create(const MotionGraphDescription& description, const Registry& registry) {
    Errors errors;
    MotionDefinition definition = compile_graph(description, registry, errors);
    if (errors.empty()) errors = find_endless_cycles(definition);
    if (!errors.empty()) return errors;

    Result<MotionGraph> graph = MotionGraph();
    for (Error& warning : find_unreachable(definition)) graph.warn(std::move(warning));
    definition.description = description;
    definition.points = find_points(definition);
    graph->definition_ = std::make_shared<const MotionDefinition>(std::move(definition));
    return graph;
}

const MotionGraphDescription& MotionGraph::description() const {
    return definition_->description;
}

Result<MotionData> MotionGraph::make_data(std::span<const MotionValue> values,
                                          std::span<const OverrideSet> overrides) const {
    auto table = std::make_shared<MotionDataTable>(definition_->data);
    if (Errors errors = assign_data(*definition_, values, overrides, *table); !errors.empty()) return errors;
    MotionData data;
    data.table_ = std::move(table);
    return data;
}

const StateLayout& MotionGraph::layout() const {
    return definition_->layout;
}

void MotionGraph::initialise(State state) const {
    layout().construct(state);
    parameters().initialise(parameter_state(state));
}

void MotionGraph::shift_origin(State state, const Vector3f& offset) const {
    const State values = parameter_state(state);
    lope::shift_origin(layout(), state, offset);
    lope::shift_origin(parameters(), values, offset);
    for (const Parameter point : definition_->points) {
        set_vector(values, point, get_vector(values, point) + offset);
    }
}

const Parameters& MotionGraph::parameters() const {
    return definition_->parameters;
}

State MotionGraph::parameter_state(State state) const {
    return state.subspan(definition_->parameters_offset);
}

ConstState MotionGraph::parameter_state(ConstState state) const {
    return state.subspan(definition_->parameters_offset);
}

Buttons MotionGraph::button_mask(Key parameter) const {
    const Parameter handle = parameters().find(parameter);
    for (const MotionDefinition::Button& binding : definition_->buttons) {
        if (binding.parameter.index == handle.index) return binding.bit;
    }
    return 0;
}

OverrideResult MotionGraph::add_override(State state, Key set, const MotionData& data) const {
    const MotionDataTable& table = definition_->table(&data);
    const std::size_t index = table.find(set);
    std::uint8_t& count = state_at<MotionCursor>(state, 0).override_count;
    if (index == table.sets.size()) return OverrideResult::unknown;
    if (count == description().override_capacity) return OverrideResult::full;
    state_at<ActiveOverride>(state, definition_->overrides_offset + count++).set =
        static_cast<std::uint8_t>(index);
    return OverrideResult::done;
}

OverrideResult MotionGraph::remove_override(State state, Key set, const MotionData& data) const {
    const MotionDataTable& table = definition_->table(&data);
    const std::size_t index = table.find(set);
    if (index == table.sets.size()) return OverrideResult::unknown;
    std::uint8_t& count = state_at<MotionCursor>(state, 0).override_count;
    for (std::uint8_t place = count; place > 0; --place) {
        auto* active = &state_at<ActiveOverride>(state, definition_->overrides_offset);
        if (active[place - 1].set != index) continue;
        std::copy(active + place, active + count, active + place - 1);
        // What has gone must leave no mark on the hash.
        active[--count] = {};
        break;
    }
    return OverrideResult::done;
}

std::optional<float> MotionGraph::motion_value(ConstState state, std::string_view name,
                                               const MotionData& data) const {
    const std::vector<std::string>& names = definition_->data_names;
    const auto slot = static_cast<std::size_t>(std::ranges::find(names, name) - names.begin());
    if (slot == names.size()) return std::nullopt;
    const float value = definition_->table(&data).value(slot, active_overrides(*definition_, state));
    return names_angle(name) ? value / degree : value;
}

// NOLINTNEXTLINE(readability-convert-member-functions-to-static): where it lies is the definition's affair.
float MotionGraph::root_motion_strength(ConstState state) const {
    return state_at<MotionCursor>(state, 0).root_motion.strength;
}

const char* MotionGraph::fault(ConstState state) const {
    const MotionDefinition& graph = *definition_;
    const auto& cursor = state_at<MotionCursor>(state, 0);
    const bool is_state = cursor.current < graph.nodes.size() && !graph.is_sub_graph(cursor.current);
    if (!is_state && cursor.current != MotionDefinition::none) return "current";
    if (cursor.elapsed < 0) return "elapsed";
    return cursor.override_count > description().override_capacity ? "override_count" : nullptr;
}

std::string_view MotionGraph::current_state(ConstState state) const {
    return name_of(state_at<MotionCursor>(state, 0).current);
}

std::string_view MotionGraph::name_of(std::uint32_t subject) const {
    if (subject >= definition_->nodes.size()) return {};
    return definition_->nodes[subject].path;
}

Query MotionTick::query() const {
    Query query{context_.scene.tick, context_.scene.filter};
    query.filter.layers &= settings().collides_with;
    return query;
}

float MotionTick::data_value(std::uint32_t slot) const {
    return graph_.table(context_.data).value(slot, active_overrides(graph_, state_));
}

void MotionTick::reset(Parameter parameter) {
    graph_.parameters.reset(parameters_, parameter);
}

std::optional<float> MotionTick::ask_host(const std::string& name) const {
    const TickScene& scene = context_.scene;
    const std::optional<float> answer =
        context_.host ? context_.host->ask(name, scene.character, scene.tick) : std::nullopt;
    if (!answer && !unanswered_) unanswered_ = name.c_str();
    return answer;
}

Vector3f MotionTick::root_velocity() const {
    return rotate(body_rotation(body()), root_motion_.translation) / dt();
}

Vector3f MotionTick::stick() const {
    if (command().move[0] == 0 && command().move[1] == 0) return Vector3f::Zero();
    const Vector2f move = get_move(command());
    const float yaw = body().look_yaw + input_.look_yaw;
    const auto [sine, cosine] = sin_cos(yaw);
    const float x = sine * move.y() - cosine * move.x();
    const float z = cosine * move.y() + sine * move.x();
    const Quaternionf& frame = body().frame;
    if (frame.x() == 0 && frame.y() == 0 && frame.z() == 0) return {x, 0, z};
    return rotate(frame, Vector3f(x, 0, z));
}

// NOLINTNEXTLINE(readability-make-member-function-const): a condition must not raise events.
void MotionTick::raise(Event event) {
    const TickScene& scene = context_.scene;
    event.tick = scene.tick;
    event.character = scene.character;
    if (scene.events) scene.events->push(event);
}

}  // namespace lope
