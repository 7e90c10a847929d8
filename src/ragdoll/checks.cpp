#include "ragdoll/checks.hpp"

#include "core/suggest.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace lope {
namespace {

class RigChecker {
public:
    explicit RigChecker(const RigDescription& description) : description_(description) {
        for (const BodyDescription& body : description.bodies) names_.push_back(body.name);
    }

    Errors check() {
        for (std::size_t i = 0; i < names_.size(); ++i) check_body(i);
        for (const std::array<std::string, 2>& pair : description_.no_collision) {
            for (const std::string& name : pair) check_name(name, "no_collision");
        }
        if (errors_.empty()) check_order();
        check_parts();
        if (!(description_.max_joint_gap > 0) || !std::isfinite(description_.max_joint_gap)) {
            fail("max_joint_gap", "it must be above zero");
        }
        check_modules();
        return std::move(errors_);
    }

private:
    void fail(std::string place, std::string cause) {
        errors_.push_back({"", std::move(place), std::move(cause)});
    }

    std::size_t index_of(const std::string& name) const {
        return static_cast<std::size_t>(std::find(names_.begin(), names_.end(), name) - names_.begin());
    }

    void check_name(const std::string& name, const std::string& place) {
        if (index_of(name) == names_.size() && errors_.size() < enough_faults)
            fail(place, unknown_name("body", name, names_));
    }

    void check_body(std::size_t index) {
        const BodyDescription& body = description_.bodies[index];
        const std::string place = body_place(body.name);
        for (Error& error : located(check_fields(BodyDescription::fields(), &body), "", place)) {
            errors_.push_back(std::move(error));
        }
        if (body.name.empty()) fail(place, "it needs a name");
        if (body.limits.min_twist > body.limits.max_twist) fail(place, "min_twist is above max_twist");
        for (const BodyDescription& other : std::span(description_.bodies).first(index)) {
            if (Key(other.name) == Key(body.name)) fail(place, "another body has this name");
            if (other.joint == body.joint) fail(place, fmt::format("\"{}\" has the same joint", other.name));
        }
        if (body.parent.empty()) return;
        check_name(body.parent, place + ".parent");
        check_for_cycle(index);
    }

    /// Reports a cycle once, at its first body.
    void check_for_cycle(std::size_t start) {
        std::string path = names_[start];
        std::size_t at = start;
        for (std::size_t steps = 0; steps < names_.size(); ++steps) {
            at = index_of(description_.bodies[at].parent);
            if (at == names_.size() || at < start) return;
            path += " -> " + names_[at];
            if (at != start) continue;
            fail(body_place(names_[start]), "its parents form a cycle: " + path);
            return;
        }
    }

    /// Only for a tree, since a cycle is out of order too.
    void check_order() {
        for (std::size_t i = 0; i < names_.size(); ++i) {
            const std::string& parent = description_.bodies[i].parent;
            if (parent.empty() || index_of(parent) < i) continue;
            fail(body_place(parent),
                 fmt::format("it must come before \"{}\", which hangs from it", names_[i]));
        }
    }

    void check_parts() {
        const std::vector<BodyPart>& parts = description_.parts;
        for (auto part = parts.begin(); part != parts.end(); ++part) {
            const std::string place = fmt::format("part \"{}\"", part->name);
            const auto same = [&](const BodyPart& other) { return Key(other.name) == Key(part->name); };
            if (std::any_of(parts.begin(), part, same)) fail(place, "another part has this name");
            for (const std::string& name : part->bodies) check_name(name, place);
        }
    }

    void check_modules() {
        const std::vector<RagdollModule>& modules = description_.modules;
        if (modules.size() > 32) fail("modules", "a rig has at most 32");
        for (auto type = modules.begin(); type != modules.end(); ++type) {
            const auto same = [&](const RagdollModule& other) { return other.table == type->table; };
            if (type->table != nullptr && std::none_of(modules.begin(), type, same)) continue;
            fail(fmt::format("module \"{}\"", type->name), "it needs a field table of its own");
        }
    }

    const RigDescription& description_;
    std::vector<std::string> names_;
    Errors errors_;
};

}  // namespace

std::string body_place(std::string_view name) {
    return fmt::format("body \"{}\"", name);
}

Errors check_definition(const RigDescription& description) {
    const std::size_t count = description.bodies.size();
    if (count == 0 || count > Rig::capacity) {
        return {{"", "bodies", fmt::format("a rig has 1 to {}, not {}", Rig::capacity, count)}};
    }
    return RigChecker(description).check();
}

}  // namespace lope
