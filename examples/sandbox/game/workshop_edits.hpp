#pragma once

#include <lope/character/character.hpp>

namespace lope::sandbox {

/// A connection that is muted, or unmuted, whatever its file says.
struct Mute {
    std::string owner;
    bool entry = false;
    std::size_t index = 0;
    bool muted = false;
    /// Where it leads. If the one at its place comes to lead elsewhere, that is another, and is left alone.
    std::string to = {};
};

/// How a character differs from `loaded`, which is what its files say. A value that is set back to the files'
/// is no longer an edit.
class Edits {
public:
    void set_motion_value(const Character& loaded, const std::string& name, float value);
    void set_controller(const Character& loaded, const ControllerSettings& settings);
    /// Refuses a connection that `shown` lacks.
    Status set_muted(const Character& shown, Mute mute);

    bool has_values() const { return !motion_data_.empty() || controller_; }
    void forget_values();
    /// The same edits of files that have changed, but for the values that those have changed too. One that
    /// they now refuse is dropped, with a warning.
    Edits rebased(const Character& was, const Character& loaded, Errors& warnings) const;

    /// With the values. It shares the graph, the state machine and the clips' keys, so it is quick.
    Result<Character> apply(const Character& loaded) const;
    Result<Character> mute(const Character& character) const;

private:
    std::vector<MotionValue> motion_data_;
    std::optional<ControllerSettings> controller_;
    std::vector<Mute> mutes_;
};

/// The character's own entry, or else its graph's, without any override set.
std::optional<float> plain_motion_value(const CharacterDescription& parts, const std::string& name);

}  // namespace lope::sandbox
