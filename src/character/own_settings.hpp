#pragma once

#include <lope/character/change.hpp>
#include <lope/controller/controller.hpp>
#include <lope/core/state.hpp>

#include <optional>
#include <span>
#include <string>
#include <vector>

namespace lope {

/// The controller's settings that each character holds in its block. Only `create` allocates.
class OwnSettings {
public:
    static Result<OwnSettings> create(const ControllerSettings& shared, std::span<const std::string> names);

    const StateLayout& layout() const { return layout_; }
    void initialise(State state) const;
    /// Gives an initialised state the values of another, but for those whose shared value has changed.
    void carry(const OwnSettings& old, ConstState from, State state) const;

    ControllerSettings settings(ConstState state) const;
    /// Nothing if the shared one will do.
    std::optional<Controller> controller(ConstState state) const;
    bool is_sound(ConstState state) const;
    /// Returns null, or what stopped it.
    const char* change(const Change& change, State state, const ControllerState& body,
                       ControllerInput& input) const;

private:
    struct Entry {
        Key key;
        FieldType type = FieldType::real;
        std::uint32_t size = 0;
        std::uint32_t in_settings = 0;
        std::uint32_t in_state = 0;
    };

    void store(const ControllerSettings& settings, State state) const;
    bool is_shared(ConstState state) const;

    ControllerSettings shared_;
    std::vector<Entry> entries_;
    StateLayout layout_;
    StateBlock initial_;
};

}  // namespace lope
