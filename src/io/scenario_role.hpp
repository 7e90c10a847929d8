#pragma once

#include <lope/io/scenario.hpp>

#include "io/json.hpp"

#include <filesystem>
#include <map>
#include <optional>

// The whole characters of a scenario.
namespace lope {

/// How many ticks a time is. Halves round up.
Tick read_ticks(const JsonNode& node, double rate);
/// Coordinates and speeds that the controller would refuse are refused here, by name.
std::optional<Vector3f> read_place(const JsonNode& node);

class RoleReader {
public:
    RoleReader(const CharacterSources& sources, double tick_rate)
        : sources_(sources), tick_rate_(tick_rate) {}

    /// Reads all of an actor that has a "character" or a "graph", but for its position.
    void read(const JsonNode& node, Scenario::Actor& actor);
    const Errors& warnings() const { return warnings_; }

private:
    /// A character or graph file, and the characters that actors have made of it.
    struct Source {
        std::optional<CharacterDescription> parts;
        /// By their controller's settings and their motion data, as text.
        std::map<std::string, Character> variants;
    };

    /// Null if it is at fault.
    Source* load(const JsonNode& node);
    std::optional<Character> make(const JsonNode& node, Source& source, const ControllerSettings& settings,
                                  const std::vector<MotionValue>& changes);

    const CharacterSources& sources_;
    double tick_rate_;
    /// Many actors may share a file, and a model is slow to load. The flag says that it is a character's.
    std::map<std::pair<std::filesystem::path, bool>, Source> loaded_;
    std::size_t variant_count_ = 0;
    Errors warnings_;
};

/// Plays one whole character's script, and is its host.
class RolePlayer final : public MotionHost {
public:
    RolePlayer(Scenario::Role role, const Vector3f& position);

    MoveReport step(const TickScene& context);
    std::optional<float> ask(Key name, CharacterId character, Tick tick) const override;

    const Character& character() const { return role_.character; }
    ConstState state() const { return state_; }
    const Command& command() const { return command_; }
    std::span<const Change> changes() const { return changes_; }
    void set_trace(Trace* trace) { trace_ = trace; }

private:
    void take(const Scenario::Act& act, Command& command);

    Scenario::Role role_;  ///< Its answers are kept up to date.
    StateBlock state_;
    Trace* trace_ = nullptr;
    std::size_t next_ = 0;
    /// The last tick's.
    Command command_;
    std::vector<Change> changes_;
    Buttons held_ = 0;
    Vector2f stick_ = Vector2f::Zero();
    Vector2f turn_rate_ = Vector2f::Zero();
    /// rad. What the look has yet to turn: a command holds only whole steps.
    Vector2f owed_ = Vector2f::Zero();
};

}  // namespace lope
