#include "game/workshop_edits.hpp"

#include <lope/character/library.hpp>

#include <algorithm>
#include <cstring>

namespace lope::sandbox {
namespace {

/// Gives `edited` each field that `is` has changed from `was`.
void take_changed_fields(const FieldTable& table, const void* was, const void* is, void* edited) {
    for (const Field& field : table.fields) {
        const std::byte* before = static_cast<const std::byte*>(was) + field.offset;
        const std::byte* after = static_cast<const std::byte*>(is) + field.offset;
        std::byte* own = static_cast<std::byte*>(edited) + field.offset;
        if (field.record) {
            take_changed_fields(field.record(), before, after, own);
        } else if (std::memcmp(before, after, field.size) != 0) {
            std::memcpy(own, after, field.size);
        }
    }
}

MotionConnection* find_connection(MotionNode& root, const Mute& mute) {
    MotionNode* node = &root;
    for (std::string_view path = mute.owner; !path.empty();) {
        const std::string_view name = path.substr(0, path.find('/'));
        const auto child = std::ranges::find(node->states, name, &MotionNode::name);
        if (child == node->states.end()) return nullptr;
        node = &*child;
        path.remove_prefix(std::min(name.size() + 1, path.size()));
    }
    std::vector<MotionConnection>& list = mute.entry ? node->entries : node->connections;
    return mute.index < list.size() ? &list[mute.index] : nullptr;
}

}  // namespace

std::optional<float> plain_motion_value(const CharacterDescription& parts, const std::string& name) {
    for (const std::vector<MotionValue>* list :
         {&parts.motion_data, &parts.graph.description().motion_data}) {
        const auto found = std::ranges::find(*list, name, &MotionValue::name);
        if (found != list->end()) return found->value;
    }
    return std::nullopt;
}

void Edits::set_motion_value(const Character& loaded, const std::string& name, float value) {
    std::erase_if(motion_data_, [&](const MotionValue& each) { return each.name == name; });
    if (plain_motion_value(loaded.description(), name) != value) motion_data_.push_back({name, value});
}

void Edits::set_controller(const Character& loaded, const ControllerSettings& settings) {
    const FieldTable& table = ControllerSettings::fields();
    const bool differs =
        hash_fields(table, &settings) != hash_fields(table, &loaded.description().controller);
    controller_ = differs ? std::optional(settings) : std::nullopt;
}

Status Edits::set_muted(const Character& shown, Mute mute) {
    MotionNode root = shown.description().graph.description().root;
    const MotionConnection* connection = find_connection(root, mute);
    if (!connection) return Error{"", mute.owner, "has no such connection"};
    mute.to = connection->to;
    std::erase_if(mutes_, [&](const Mute& each) {
        return each.owner == mute.owner && each.entry == mute.entry && each.index == mute.index;
    });
    mutes_.push_back(std::move(mute));
    return success;
}

void Edits::forget_values() {
    motion_data_.clear();
    controller_.reset();
}

Edits Edits::rebased(const Character& was, const Character& loaded, Errors& warnings) const {
    Edits kept;
    const auto keep_if_sound = [&](const Edits& more) {
        const Result<Character> edited = more.apply(loaded);
        const Result<Character> tried = edited ? more.mute(*edited) : edited;
        if (tried) kept = more;
        for (const Error& error : tried.errors())
            warnings.push_back({"", error.place, "the edit is dropped: " + error.cause});
    };
    if (controller_) {
        ControllerSettings settings = *controller_;
        take_changed_fields(ControllerSettings::fields(), &was.description().controller,
                            &loaded.description().controller, &settings);
        Edits more;
        more.set_controller(loaded, settings);
        keep_if_sound(more);
    }
    for (const auto& [name, value] : motion_data_) {
        if (plain_motion_value(was.description(), name) != plain_motion_value(loaded.description(), name))
            continue;
        Edits more = kept;
        more.set_motion_value(loaded, name, value);
        keep_if_sound(more);
    }
    Edits more = kept;
    more.mutes_ = mutes_;
    keep_if_sound(more);
    return kept;
}

Result<Character> Edits::apply(const Character& loaded) const {
    if (!has_values()) return loaded;
    CharacterDescription parts = loaded.description();
    parts.controller = controller_.value_or(parts.controller);
    for (const MotionValue& entry : motion_data_) {
        std::erase_if(parts.motion_data, [&](const MotionValue& each) { return each.name == entry.name; });
        parts.motion_data.push_back(entry);
    }
    return Character::create(std::move(parts));
}

Result<Character> Edits::mute(const Character& character) const {
    if (mutes_.empty()) return character;
    CharacterDescription parts = character.description();
    MotionGraphDescription description = parts.graph.description();
    for (const Mute& each : mutes_) {
        MotionConnection* connection = find_connection(description.root, each);
        if (connection && connection->to == each.to) connection->muted = each.muted;
    }
    const Result<MotionGraph> graph = MotionGraph::create(description, character_library());
    if (!graph) return graph.errors();
    parts.graph = *graph;
    return Character::create(std::move(parts));
}

}  // namespace lope::sandbox
