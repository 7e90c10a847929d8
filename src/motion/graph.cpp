#include <lope/motion/graph.hpp>

#include "motion/definition.hpp"

namespace lope {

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
    static constexpr Field list[] = {LOPE_FIELD(MotionCursor, elapsed, .unit = "s"),
                                     LOPE_FIELD(MotionCursor, current), LOPE_FIELD(MotionCursor, completed)};
    static constexpr auto table = make_table<MotionCursor>(list);
    return table;
}

Result<MotionGraph> MotionGraph::create(const MotionGraphDescription& description, const Registry& registry) {
    Errors errors;
    MotionDefinition definition = compile_graph(description, registry, errors);
    if (errors.empty()) errors = find_endless_cycles(definition);
    if (!errors.empty()) return errors;

    Result<MotionGraph> graph = MotionGraph();
    for (Error& warning : find_unreachable(definition)) graph.warn(std::move(warning));
    graph->definition_ = std::make_shared<const MotionDefinition>(std::move(definition));
    return graph;
}

Result<std::vector<float>> MotionGraph::make_data(std::span<const MotionValue> values) const {
    std::vector<float> data = definition_->data;
    if (Errors errors = assign_data(*definition_, values, data); !errors.empty()) return errors;
    return data;
}

const StateLayout& MotionGraph::layout() const {
    return definition_->layout;
}

void MotionGraph::initialise(State state) const {
    layout().construct(state);
    parameters().initialise(parameter_state(state));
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

Buttons MotionGraph::button(Key parameter) const {
    const Parameter handle = parameters().find(parameter);
    for (const MotionDefinition::Button& binding : definition_->buttons) {
        if (binding.parameter.index == handle.index) return binding.bit;
    }
    return 0;
}

std::string_view MotionGraph::current_state(ConstState state) const {
    return state_name(state_at<MotionCursor>(state, 0).current);
}

std::string_view MotionGraph::state_name(std::uint32_t subject) const {
    if (subject >= definition_->nodes.size()) return {};
    return definition_->nodes[subject].path;
}

Query MotionTick::query() const {
    Query query{context_.scene.tick, context_.scene.filter};
    query.filter.layers &= settings().collides_with;
    return query;
}

float MotionTick::value(const Number& number) const {
    return number.slot < data_.size() ? data_[number.slot] : number.value;
}

Vector3f MotionTick::stick() const {
    const Vector2f move = get_move(command());
    const float yaw = body().look_yaw + input_.look_yaw;
    const Vector3f forward(sin(yaw), 0, cos(yaw));
    const Vector3f right(-forward.z(), 0, forward.x());
    return rotate(body().frame, right * move.x() + forward * move.y());
}

// NOLINTNEXTLINE(readability-make-member-function-const): a condition must not raise events.
void MotionTick::raise(Event event) {
    const ControllerContext& scene = context_.scene;
    event.tick = scene.tick;
    event.character = scene.character;
    if (scene.events) scene.events->push(event);
}

}  // namespace lope
