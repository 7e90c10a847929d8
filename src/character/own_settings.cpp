#include "character/own_settings.hpp"

#include "core/field_values.hpp"
#include "core/suggest.hpp"

#include <algorithm>
#include <cstring>

namespace lope {
namespace {

template <typename T>
struct OwnSetting {
    T value{};

    static const FieldTable& fields() {
        static constexpr Field list[] = {LOPE_FIELD(OwnSetting, value)};
        static constexpr auto table = make_table<OwnSetting>(list);
        return table;
    }
};

const FieldTable& own_setting_table(FieldType type) {
    if (type == FieldType::real) return OwnSetting<float>::fields();
    return type == FieldType::boolean ? OwnSetting<bool>::fields() : OwnSetting<std::uint32_t>::fields();
}

/// What `Controller::create` takes. That would allocate to say why not.
bool makes_controller(const ControllerSettings& settings) {
    return first_faulty(ControllerSettings::fields(), &settings) == nullptr &&
           settings.height >= 2 * settings.radius && settings.min_pitch <= settings.max_pitch;
}

std::byte* bytes_of(ControllerSettings& settings) {
    return reinterpret_cast<std::byte*>(&settings);
}

}  // namespace

Result<OwnSettings> OwnSettings::create(const ControllerSettings& shared,
                                        std::span<const std::string> names) {
    OwnSettings own;
    own.shared_ = shared;
    std::vector<std::string> known;
    // In the table's order, so that the order of the names changes nothing.
    for_each_value(
        ControllerSettings::fields(), static_cast<void*>(&own.shared_), "",
        [&](const Field& field, void* value, const std::string& path) {
            known.push_back(path);
            if (std::ranges::count(names, path) == 0) return;
            const auto offset = static_cast<std::byte*>(value) - bytes_of(own.shared_);
            own.entries_.push_back({path, field.type, field.size, static_cast<std::uint32_t>(offset),
                                    own.layout_.add(path, own_setting_table(field.type))});
        });
    Errors errors;
    for (const std::string& name : names) {
        if (std::ranges::count(known, name) > 0) continue;
        errors.push_back({"", "own_settings", unknown_name("setting", name, known)});
    }
    if (!errors.empty()) return errors;
    own.initial_ = StateBlock(own.layout_);
    own.initialise(own.initial_);
    return own;
}

void OwnSettings::store(const ControllerSettings& settings, State state) const {
    const auto* bytes = reinterpret_cast<const std::byte*>(&settings);
    for (const Entry& entry : entries_)
        std::memcpy(&state[entry.in_state], bytes + entry.in_settings, entry.size);
}

void OwnSettings::initialise(State state) const {
    store(shared_, state);
}

void OwnSettings::carry(const OwnSettings& old, ConstState from, State state) const {
    const ConstState old_initial = old.initial_;
    for (const Entry& entry : entries_) {
        const auto twin = std::ranges::find(old.entries_, entry.key, &Entry::key);
        if (twin == old.entries_.end() ||
            std::memcmp(&old_initial[twin->in_state], &state[entry.in_state], entry.size) != 0)
            continue;
        std::memcpy(&state[entry.in_state], &from[twin->in_state], entry.size);
    }
    if (!is_sound(state)) initialise(state);
}

ControllerSettings OwnSettings::settings(ConstState state) const {
    ControllerSettings result = shared_;
    for (const Entry& entry : entries_) {
        // Sizes that the compiler knows spare a call.
        std::byte* to = bytes_of(result) + entry.in_settings;
        if (entry.size == 1) {
            *to = state[entry.in_state];
        } else {
            std::memcpy(to, &state[entry.in_state], sizeof(float));
        }
    }
    return result;
}

bool OwnSettings::is_shared(ConstState state) const {
    const ConstState initial = initial_;
    return initial.empty() || std::memcmp(state.data(), initial.data(), initial.size()) == 0;
}

std::optional<Controller> OwnSettings::controller(ConstState state) const {
    if (is_shared(state)) return std::nullopt;
    const Result<Controller> varied = Controller::create(settings(state));
    return varied ? std::optional(*varied) : std::nullopt;
}

bool OwnSettings::is_sound(ConstState state) const {
    return is_shared(state) || makes_controller(settings(state));
}

const char* OwnSettings::change(const Change& change, State state, const ControllerState& body,
                                ControllerInput& input) const {
    const auto entry = std::ranges::find(entries_, change.name, &Entry::key);
    if (entry == entries_.end()) return "change.name";
    const ControllerSettings before = settings(state);
    ControllerSettings after = before;
    std::byte* to = bytes_of(after) + entry->in_settings;
    if (entry->type == FieldType::real) {
        std::memcpy(to, &change.real, sizeof(float));
    } else if (change.real != static_cast<float>(static_cast<std::uint32_t>(change.integer))) {
        return "change.real";
    } else if (entry->type == FieldType::boolean) {
        *to = change.integer != 0 ? std::byte{1} : std::byte{0};
    } else {
        std::memcpy(to, &change.integer, sizeof(std::uint32_t));
    }
    if (!makes_controller(after)) return "change.real";
    store(after, state);

    if (after.radius != before.radius) input.radius = after.radius;
    // One that is crouching takes the new height when it stands up.
    const float wished = input.height > 0 ? input.height : body.wished_height;
    if (after.height != before.height && wished == before.height) input.height = after.height;
    return nullptr;
}

}  // namespace lope
