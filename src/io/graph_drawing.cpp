#include <lope/io/graph.hpp>
#include <lope/motion/conditions/basic.hpp>

#include "io/dot_label.hpp"
#include "io/json_writer.hpp"
#include "io/text.hpp"

#include <fmt/format.h>

#include <map>

namespace lope {
namespace {

std::string setting_text(const Record& settings, std::string_view key) {
    for (const Field& field : settings.table()->fields) {
        if (field_key(field) == key) return write_field(field, settings.data()).plain();
    }
    return {};
}

/// "speed > 4", "not grounded" or "ray(length 2)".
std::string test_label(const TypedSettings& test) {
    if (!test.settings.table()) return test.type;
    const auto text = [&](std::string_view key) { return setting_text(test.settings, key); };
    const std::string is = text("is");
    if (test.type == ParameterCondition::type_name) {
        const std::string right = text("other").empty() ? text("value") : text("other");
        if (right == "0" && (is == "!=" || is == "==")) return (is == "==" ? "not " : "") + text("parameter");
        return fmt::format("{} {} {}", text("parameter"), is, right);
    }
    const std::string value = text("value") + text("value_degrees");
    const bool is_flag = is == "true" || is == "false";
    const bool compares = !is.empty() && !is_flag && !value.empty();
    JsonValue changed;
    write_fields(changed, *test.settings.table(), test.settings.data());
    std::string others;
    for (const auto& [key, setting] : changed.members()) {
        if ((key == "is" && (is_flag || compares)) || (key.starts_with("value") && compares)) continue;
        others += fmt::format("{}{} {}", others.empty() ? "(" : ", ", key, setting.plain());
    }
    return fmt::format("{}{}{}{}{}", is == "false" ? "not " : "", test.type, others,
                       others.empty() ? "" : ")", compares ? fmt::format(" {} {}", is, value) : "");
}

template <typename Group>
std::string group_label(const Group& group, std::string_view space) {
    const auto member = [](const MotionCondition& condition) {
        return condition.test.type.empty() ? fmt::format("({})", group_label(condition, " "))
                                           : test_label(condition.test);
    };
    std::string any;
    for (const MotionCondition& condition : group.any) {
        any += fmt::format("{}{}{}", any.empty() ? "" : space, any.empty() ? "" : "or ", member(condition));
    }
    std::string all;
    for (const MotionCondition& condition : group.all) {
        all += fmt::format("{}{}{}", all.empty() ? "" : space, all.empty() ? "" : "and ", member(condition));
    }
    return all.empty() || any.empty() ? all + any : fmt::format("{}{}and ({})", all, space, any);
}

/// Nodes are known to Graphviz by number, so that a name is only ever a label. Each sub-graph has a dot,
/// where the connections into it arrive and its entries begin.
class GraphDrawing {
public:
    std::string draw(const MotionNode& root) && {
        out_ =
            "digraph motion {\n  compound=true; rankdir=LR; fontname=Helvetica;\n"
            "  node [shape=box, style=\"rounded,filled\", fillcolor=white, fontname=Helvetica];\n"
            "  edge [fontname=Helvetica, fontsize=10];\n";
        add_nodes(root, "");
        add_edges(root, "");
        return std::move(out_) + "}\n";
    }

private:
    struct Drawn {
        std::size_t id = 0;
        bool is_cluster = false;
    };

    static std::string within(const std::string& path, const std::string& name) {
        return path.empty() ? name : path + "/" + name;
    }

    static std::string outside(const std::string& path) {
        return path.substr(0, path.find('/') == std::string::npos ? 0 : path.rfind('/'));
    }

    void add_nodes(const MotionNode& node, const std::string& path) {
        const std::size_t id = drawn_.size();
        drawn_[path] = {id, !node.states.empty() && !path.empty()};
        std::string label = path.empty() ? "" : node.name;
        if (!node.state.type.empty()) label += "\n[" + node.state.type + "]";
        for (const TypedSettings& behaviour : node.behaviours) label += "\n+ " + behaviour.type;
        if (node.states.empty()) {
            out_ += fmt::format("  n{} [label={}];\n", id, dot_label(label));
            return;
        }
        if (path.empty()) {
            if (!node.connections.empty() || !label.empty()) {
                out_ += fmt::format("  any [shape=ellipse, label={}];\n", dot_label("any state" + label));
            }
        } else {
            out_ += fmt::format(
                "  subgraph cluster{} {{\n  label={}; style=\"rounded,filled\"; fillcolor=\"#00000010\";\n",
                id, dot_label(label));
        }
        out_ += fmt::format("  n{} [shape=point, width=0.15, fillcolor=black];\n", id);
        for (const MotionNode& child : node.states) add_nodes(child, within(path, child.name));
        if (!path.empty()) out_ += "  }\n";
    }

    void add_edges(const MotionNode& node, const std::string& path) {
        const Drawn self = drawn_[path];
        const std::string name = fmt::format("n{}", self.id);
        for (std::size_t i = 0; i < node.connections.size(); ++i) {
            const MotionConnection& connection = node.connections[i];
            std::string scope = outside(path);
            while (!scope.empty() && !drawn_.contains(within(scope, connection.to))) scope = outside(scope);
            const std::string to = within(scope, connection.to);
            const bool leaves = self.is_cluster && !(to + "/").starts_with(path + "/");
            add_edge(path.empty() ? "any" : name, to, i, connection,
                     leaves ? fmt::format(", ltail=cluster{}", self.id) : "");
        }
        for (std::size_t i = 0; i < node.entries.size(); ++i) {
            add_edge(name, within(path, node.entries[i].to), i, node.entries[i], ", style=dashed");
        }
        if (!node.states.empty()) {
            out_ += fmt::format("  {} -> n{} [label=default, style=dashed];\n", name,
                                drawn_[within(path, node.default_state)].id);
        }
        for (const MotionNode& child : node.states) add_edges(child, within(path, child.name));
    }

    void add_edge(const std::string& from, const std::string& to, std::size_t index,
                  const MotionConnection& connection, const std::string& style) {
        out_ += fmt::format("  {} -> n{} [label={}{}{}];\n", from, drawn_[to].id,
                            dot_label(fmt::format("{}. {}", index + 1, group_label(connection, "\n"))), style,
                            connection.muted ? ", color=red, fontcolor=red" : "");
    }

    std::map<std::string, Drawn> drawn_;  ///< By path.
    std::string out_;
};

}  // namespace

std::string dot_label(std::string_view text) {
    std::string out = "\"";
    std::size_t piece = 0;
    for (const char letter : utf8_text(text)) {
        // Graphviz refuses a string of over 16 KiB, but joins several. A piece ends between two letters.
        if (out.size() - piece > 4096 && (static_cast<unsigned char>(letter) & 0xC0U) != 0x80) {
            out += R"(" + ")";
            piece = out.size();
        }
        if (letter == '"' || letter == '\\') out += '\\';
        if (letter == '\n') {
            out += "\\n";
        } else if (letter == '&') {
            out += "&amp;";
        } else {
            out += static_cast<unsigned char>(letter) < 0x20 || letter == 0x7F ? ' ' : letter;
        }
    }
    return out + '"';
}

std::string to_graphviz(const MotionGraph& graph) {
    return GraphDrawing().draw(graph.description().root);
}

}  // namespace lope
