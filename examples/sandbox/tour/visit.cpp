#include "tour/visit.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace lope::sandbox {

Visit::Visit(Game& game, Screen& screen, Album& album, std::string name)
    : Pilot(game, screen, [this] { record(); }),
      game_(game),
      album_(album),
      name_(std::move(name)),
      station_(game.level().stations[*game.station()]),
      to_local_(inverse(Transform{flatten(station_.start.position, Vector3f::UnitY()),
                                  axis_angle(Vector3f::UnitY(), station_.start.yaw)})) {}

void Visit::hold(std::initializer_list<SDL_Scancode> keys, float seconds) {
    for (const SDL_Scancode key : keys) press(key, true);
    wait(seconds);
}

void Visit::release() {
    for (const SDL_Scancode key : {SDL_SCANCODE_W, SDL_SCANCODE_A, SDL_SCANCODE_S, SDL_SCANCODE_D})
        press(key, false);
    for (const ButtonKey& button : button_keys) press(button.key, false);
    click(SDL_BUTTON_RIGHT, false);
}

void Visit::release_and_land() {
    release();
    wait(0.1F);
    await("a landing", 6, [&] { return body().grounded; });
    wait(0.24F);
}

void Visit::face(float yaw, float pitch) {
    const Vector3f zero = rotate(body().frame, Vector3f::UnitZ());
    look_towards(station_.start.yaw + yaw - atan2(zero.x(), zero.z()), pitch);
}

void Visit::walk_to(float x, float z) {
    const auto way = [&] { return flatten(Vector3f(x, 0, z) - feet(), Vector3f::UnitY()); };
    const Vector3f ahead = normalized(way());
    face(atan2(ahead.x(), ahead.z()));
    press(SDL_SCANCODE_W, true);
    // It takes about a tenth of a second to stop.
    await("its arrival", 2 + length(way()), [&] { return dot(way(), ahead) < 0.09F * game_.speed(); });
    press(SDL_SCANCODE_W, false);
    wait(0.3F);
}

void Visit::await(const char* what, float limit, const std::function<bool()>& done) {
    bool happened = false;
    wait(limit, [&] { return happened = done(); });
    if (!happened) fail(fmt::format("it waited {:.1f} s in vain for {}", limit, what));
}

void Visit::settle() {
    wait(0.5F);
    spells_.clear();
    latest_.clear();
    air_time_ = 0;
}

void Visit::restart() {
    release();
    tap(SDL_SCANCODE_R);
    settle();
}

std::size_t Visit::prop_near(const Vector3f& point) const {
    const std::vector<Prop>& props = game_.level().props;
    const auto gap = [&](const Prop& prop) { return length(Vector3f(to_local(prop.home.position) - point)); };
    return static_cast<std::size_t>(std::ranges::min_element(props, {}, gap) - props.begin());
}

Vector3f Visit::prop_position(std::size_t index) const {
    return to_local(game_.props().pose(index, 1).position);
}

Spell Visit::in(std::string_view state) {
    const auto found = spells_.find(state);
    if (found != spells_.end()) return found->second;
    fail(fmt::format("it was never in {}", state));
    return {};
}

std::optional<Event> Visit::last(Key type) const {
    const auto found = std::ranges::find(latest_, type, &Event::type);
    return found == latest_.end() ? std::nullopt : std::optional(*found);
}

void Visit::expect(const std::string& what, float value, float wanted, float tolerance, const char* unit) {
    findings_.push_back(fmt::format("{} {:.2f}{}{}", what, value, *unit == 0 ? "" : " ", unit));
    if (!(std::abs(value - wanted) <= tolerance))
        fail(fmt::format("{}, and not {:.2f}", findings_.back(), wanted));
}

void Visit::expect(const std::string& what, bool held) {
    if (held) {
        findings_.push_back(what);
    } else {
        fail("it is not so that " + what);
    }
}

void Visit::photograph(float yaw, float pitch, float distance) {
    photograph(station_.name, clean_shot(yaw, pitch, distance));
}

void Visit::record() {
    const std::string_view path = game_.graph_state();
    const Vector3f now = feet();
    const Spell fresh{last_feet_, now, now.y(), now.y()};
    Spell& spell = spells_.try_emplace(std::string(path.substr(path.rfind('/') + 1)), fresh).first->second;
    spell.to = last_feet_ = now;
    spell.lowest = std::min(spell.lowest, now.y());
    spell.highest = std::max(spell.highest, now.y());
    spell.last_speed = length(body().velocity);
    spell.top_speed = std::max(spell.top_speed, spell.last_speed);
    if (!body().grounded) air_time_ += game_.dt();

    for (const Event& event : game_.events()) {
        if (event.character != player) continue;
        std::erase_if(latest_, [&](const Event& earlier) { return earlier.type == event.type; });
        latest_.push_back(event);
    }
    if (game_.doll() != nullptr && game_.doll()->state().lost && !std::exchange(ragdoll_lost_, true))
        fail("the ragdoll had to be put back");
}

Shot clean_shot(float yaw, float pitch, float distance) {
    return {Angle{yaw * degree, pitch * degree, distance},
            {.panels = false, .help = false, .trajectory = false}};
}

Shot panel_shot(LiveView view) {
    return {Angle{-125 * degree, -12 * degree, 4.6F}, {.help = false, .view = view}};
}

}  // namespace lope::sandbox
