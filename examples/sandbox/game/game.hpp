#pragma once

#include <lope/input/accumulator.hpp>
#include <lope/input/smoothing.hpp>

#include "game/poser.hpp"
#include "game/timeline.hpp"
#include "game/uplink.hpp"
#include "game/workshop.hpp"

#include <functional>

namespace lope::sandbox {

/// The player, as it is drawn in this frame.
struct Stance {
    Transform place;
    /// Takes +Z to where it looks, and +Y to the top of the picture.
    Quaternionf look = Quaternionf::Identity();
    float height = 0;
    /// Both in model space. With no ragdoll they are the same.
    std::vector<JointTransform> animated;
    std::vector<JointTransform> physical;
    /// It has just been put here.
    bool cut = false;
};

/// What a person may change at any time.
struct GameSettings {
    float tick_rate = 60;  ///< From 10 to 240 a second.
    float latency = 0;     ///< s, there and back, up to 0.3.
    /// With latency, whether the player's own input shows at once.
    bool predict = true;
    float look_window = 0.025F;  ///< s
    float time_scale = 1;
    DollMode doll = DollMode::puppet;
};

enum class Playback : std::uint8_t {
    live,
    paused,
    /// Going through the timeline's ticks, at their own pace.
    review,
};

/// A player on a level: all that a game does with Lope, and nothing to do with a window.
class Game {
public:
    static Result<std::unique_ptr<Game>> create(Level level, Workshop workshop);
    Game(const Game&) = delete;
    Game& operator=(const Game&) = delete;

    /// One frame: runs the ticks that are due, and calls `after_tick` after each. `look` is not yet smoothed.
    void advance(double seconds, const Vector2f& move, const Vector2f& look,
                 const std::function<void()>& after_tick = {});

    // Each takes effect in the next tick.
    /// All that are down. Call it for each change, so that a tap within a frame is seen.
    void set_buttons(Buttons down);
    void queue(const Change& change) { changes_.push_back(change); }
    /// Also takes the character that the station needs.
    void go_to_station(std::size_t index);
    /// At the last station, or the level's start.
    void respawn();
    void set_limp(bool limp);
    void toggle_carry() { props_.toggle_carry(body()); }
    /// Has the server push the player sideways, which with latency the player cannot foresee.
    void shove();

    // The next frame heeds what is changed in these.
    GameSettings& settings() { return settings_; }
    Workshop& workshop() { return workshop_; }

    const Timeline& timeline() const { return timeline_; }
    Playback playback() const { return playback_; }
    void pause() { playback_ = Playback::paused; }
    /// Plays on from the shown tick, and forgets those after it.
    void resume();
    void review();
    /// Pauses, and goes to one of the timeline's ticks. All below then tells of that one.
    void seek(std::size_t index);
    /// Pauses, and goes back or forward. Past the end, it runs one new tick.
    void step(int ticks);
    /// Of the timeline up to the shown tick.
    Status save_replay(const std::filesystem::path& path);

    const Level& level() const { return level_; }
    const GameSettings& settings() const { return settings_; }
    const Workshop& workshop() const { return workshop_; }
    const Character& character() const { return character_; }
    const Model& model() const { return *character_.description().model; }
    /// Null if the model is not human.
    const Rig* rig() const;
    bool has_physics() const { return physics_ != nullptr; }
    /// Null if it is off, or there is no rig or no physics.
    const Doll* doll() const { return doll_.get(); }
    const Props& props() const { return props_; }
    /// Null on a level with no plaza.
    const People* people() const { return people_ ? &*people_ : nullptr; }
    /// The last one gone to.
    std::optional<std::size_t> station() const { return station_; }
    float dt() const { return clock_.dt(); }

    // As of the shown tick.
    const Simulation& simulation() const { return simulation_; }
    ConstState state() const { return simulation_.state(player); }
    const ControllerState& body() const { return character_.body(state()); }
    /// The crowd's too.
    std::span<const Event> events() const { return events_; }
    std::string_view graph_state() const;
    /// Of the first layer. Empty without a state machine.
    std::string_view animation_state() const;
    /// m/s, over the ground.
    float speed() const;
    /// Makes the player's move again, to show its sweeps, contacts and decisions.
    void explain(DebugDraw& draw) const;

    // As of this frame.
    const Stance& stance() const { return stance_; }
    const CharacterView& view() const { return view_; }
    Transform prop_pose(std::size_t index) const { return props_.pose(index, fraction_); }
    /// Yaw and pitch, with the movement that no tick has taken yet. While paused, the camera's own.
    Vector2f look() const;

private:
    Game(Level level, Workshop workshop, std::optional<People> people);

    // game.cpp
    void tick();
    void gather_inputs(TickRecord& record);
    void drive_physics();
    void take_news(TickRecord& record);
    void show(float fraction);
    std::optional<Held> held(float fraction) const;
    void go_to(const Start& start);

    // game_time.cpp
    void heed_settings();
    void take_character();
    void set_tick_rate();
    void remake_doll();
    void reset_uplink();
    void run_shown_tick();

    Level level_;
    Workshop workshop_;
    Character character_;
    std::uint32_t choices_ = 0;
    GameSettings settings_;
    /// As they were last heeded.
    GameSettings heeded_;

    Clock clock_;
    LookSmoother look_smoother_;
    InputAccumulator input_;
    std::vector<LookSample> looks_;
    std::vector<Change> changes_;
    bool levels_look_ = false;
    std::vector<Command> crowd_commands_;

    Simulation simulation_;
    Uplink uplink_;
    /// A rollback makes the simulation forget its own.
    std::vector<Event> events_;
    Report report_;
    Timeline timeline_;
    Playback playback_ = Playback::live;

    std::unique_ptr<Physics> physics_;
    Props props_;
    std::unique_ptr<Doll> doll_;
    std::optional<People> people_;
    std::optional<std::size_t> station_;

    /// One is drawn in each frame. The other gives the ragdoll its target in each tick.
    CharacterView view_;
    CharacterView target_;
    Poser poser_;
    Stance stance_;
    float fraction_ = 0;
    Vector2f free_look_ = Vector2f::Zero();
};

/// The crowd's character, from the folder of assets.
Result<Character> load_stroller(const std::filesystem::path& assets);

}  // namespace lope::sandbox
