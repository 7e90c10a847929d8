#include <lope/motion/builder.hpp>
#include <lope/motion/conditions/basic.hpp>

#include "core/suggest.hpp"

#include <algorithm>

namespace lope {

MotionNode& MotionGraphBuilder::Node::node() const {
    MotionNode* found = root_;
    for (const std::size_t index : path_) found = &found->states[index];
    return *found;
}

MotionGraphBuilder::Node MotionGraphBuilder::Node::state(std::string name, TypedSettings type) {
    MotionNode& parent = node();
    if (parent.default_state.empty()) parent.default_state = name;
    Node child = *this;
    child.path_.push_back(parent.states.size());
    parent.states.push_back({std::move(name), std::move(type)});
    return child;
}

MotionGraphBuilder::Node MotionGraphBuilder::Node::sub_graph(std::string name) {
    return state(std::move(name), {});
}

MotionGraphBuilder::Node MotionGraphBuilder::Node::default_state(std::string name) {
    node().default_state = std::move(name);
    return *this;
}

MotionGraphBuilder::Connection MotionGraphBuilder::Node::entry(std::string destination) {
    node().entries.push_back({std::move(destination)});
    return {*this, true, node().entries.size() - 1};
}

MotionGraphBuilder::Connection MotionGraphBuilder::Node::to(std::string destination) {
    node().connections.push_back({std::move(destination)});
    return {*this, false, node().connections.size() - 1};
}

MotionGraphBuilder::Node MotionGraphBuilder::Node::behaviour(TypedSettings type) {
    node().behaviours.push_back(std::move(type));
    return *this;
}

MotionConnection& MotionGraphBuilder::Connection::connection() const {
    return (is_entry_ ? owner_.node().entries : owner_.node().connections)[index_];
}

MotionGraphBuilder::Connection MotionGraphBuilder::Connection::when(MotionCondition condition) {
    connection().all.push_back(std::move(condition));
    return *this;
}

MotionGraphBuilder::Connection MotionGraphBuilder::Connection::when(const char* parameter, Compare is,
                                                                    float value) {
    return when(ParameterCondition{{parameter, is, value}});
}

MotionGraphBuilder::Connection MotionGraphBuilder::Connection::muted(bool muted) {
    connection().muted = muted;
    return *this;
}

MotionGraphBuilder& MotionGraphBuilder::parameter(std::string name, ParameterType type, double initial) {
    description_.parameters.push_back({std::move(name), type, initial});
    return *this;
}

MotionGraphBuilder& MotionGraphBuilder::trigger(std::string name, float lifetime) {
    parameter(std::move(name), ParameterType::trigger);
    description_.parameters.back().lifetime = lifetime;
    return *this;
}

MotionGraphBuilder& MotionGraphBuilder::button(std::string parameter, std::uint32_t button) {
    description_.buttons.push_back({std::move(parameter), button});
    return *this;
}

MotionGraphBuilder& MotionGraphBuilder::data(std::string name, float value) {
    description_.motion_data.push_back({std::move(name), value});
    return *this;
}

MotionGraphBuilder& MotionGraphBuilder::override_set(OverrideSet set) {
    description_.overrides.push_back(std::move(set));
    return *this;
}

Result<MotionGraphBuilder::Node> MotionGraphBuilder::find(std::string_view path) {
    Node found = root();
    for (std::size_t start = 0; start < path.size();) {
        const std::string_view name = path.substr(start, path.find('/', start) - start);
        std::vector<std::string> known;
        for (const MotionNode& child : found.node().states) known.push_back(child.name);
        const auto match = std::ranges::find(known, name);
        if (match == known.end()) return Error{"", std::string(path), unknown_name("state", name, known)};
        found.path_.push_back(static_cast<std::size_t>(match - known.begin()));
        start += name.size() + 1;
    }
    return found;
}

Result<MotionGraph> MotionGraphBuilder::build(const Registry& registry) const {
    return MotionGraph::create(description_, registry);
}

}  // namespace lope
