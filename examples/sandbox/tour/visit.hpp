#pragma once

#include "tour/album.hpp"
#include "tour/pilot.hpp"

#include <map>

namespace lope::sandbox {

/// What the ticks in one of the graph's states did.
struct Spell {
    Vector3f from = Vector3f::Zero();
    Vector3f to = Vector3f::Zero();
    float lowest = 0;
    float highest = 0;
    float top_speed = 0;
    float last_speed = 0;

    float rise() const { return highest - from.y(); }
    Vector3f way() const { return to - from; }
};

/// One step of the course's tour: what it can do, see and assert. Its places and yaws are in the station's
/// own axes, whose origin is on the ground under the start and whose +Z is the way that the start looks.
class Visit : public Pilot {
public:
    /// For the game's present station.
    Visit(Game& game, Screen& screen, Album& album, std::string name);

    /// They stay down until `release`.
    void hold(std::initializer_list<SDL_Scancode> keys, float seconds = 0);
    void release();
    void release_and_land();
    /// Turns the look.
    void face(float yaw, float pitch = 0);
    /// Goes straight there, and stops.
    void walk_to(float x, float z);
    /// Waits until `done`. If that takes over `limit` seconds, it is a fault that `what` did not happen.
    void await(const char* what, float limit, const std::function<bool()>& done);
    /// Waits until the character stands at the start, and forgets all that it has seen.
    void settle();
    void restart();

    Game& game() { return game_; }
    const ControllerState& body() const { return game_.body(); }
    Vector3f to_local(const Vector3f& point) const { return transform_point(to_local_, point); }
    Vector3f feet() const { return to_local(body().position); }
    /// The index of the prop whose home is nearest to a point, and where a prop is now.
    std::size_t prop_near(const Vector3f& point) const;
    Vector3f prop_position(std::size_t index) const;
    /// By the last part of the state's path. It is a fault if the graph was never in it.
    Spell in(std::string_view state);
    /// The player's latest event of a type.
    std::optional<Event> last(Key type) const;
    /// s in all that it has been off the ground.
    float air_time() const { return air_time_; }

    void expect(const std::string& what, float value, float wanted, float tolerance, const char* unit);
    /// `what` is a claim, such as "it got up".
    void expect(const std::string& what, bool held);
    /// Of the station, from an angle to the body in degrees.
    void photograph(float yaw, float pitch, float distance);
    void photograph(std::string_view title, const Shot& shot) { album_.take(title, shot); }

    const std::vector<std::string>& findings() const { return findings_; }
    const Errors& errors() const { return errors_; }

private:
    void record();
    void fail(std::string fault) { errors_.push_back({"tour", name_, std::move(fault)}); }

    Game& game_;
    Album& album_;
    std::string name_;
    const Station& station_;
    Transform to_local_;
    std::map<std::string, Spell, std::less<>> spells_;
    std::vector<Event> latest_;
    Vector3f last_feet_ = Vector3f::Zero();
    float air_time_ = 0;
    bool ragdoll_lost_ = false;
    std::vector<std::string> findings_;
    Errors errors_;
};

/// With no panels and no overlays. Its angles are in degrees.
Shot clean_shot(float yaw, float pitch, float distance);
/// With the panels, and one live view open.
Shot panel_shot(LiveView view);

}  // namespace lope::sandbox
