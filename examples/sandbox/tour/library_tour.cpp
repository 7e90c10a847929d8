#include "tour/pilot.hpp"
#include "tour/tour.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

namespace lope::sandbox {
namespace {

/// What the ticks in one state did, since a step began.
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

/// The figures that it expects follow from the parkour graph's settings and the course's sizes.
class LibraryTour : Pilot {
public:
    LibraryTour(Game& game, Screen& screen, const std::filesystem::path& screenshot)
        : Pilot(game, screen, [this] { record(); }), game_(game), screen_(screen), screenshot_(screenshot) {}

    Status play() {
        step("runway", "jumps", &LibraryTour::jumps);
        step("runway", "dashes", &LibraryTour::dashes);
        step("runway", "animated", &LibraryTour::animated);
        step("runway", "jetpack", &LibraryTour::jetpack);
        step("runway", "flight", &LibraryTour::flight);
        step("runway", "grapple", &LibraryTour::grapple);
        step("wall", "wall run", &LibraryTour::wall_run);
        step("ledges", "mantle", &LibraryTour::mantle);
        step("ladder", "ladder", &LibraryTour::ladder);
        step("pad", "pad", &LibraryTour::pad);
        step("tunnel", "slide", &LibraryTour::slide);
        step("slope", "ski", &LibraryTour::ski);
        step("steep", "steep", &LibraryTour::steep);
        step("pool", "swim", &LibraryTour::swim);
        if (closed()) return Error{"tour", "", "stopped before its end"};
        if (!errors_.empty()) return errors_;
        fmt::print("The tour passed. Its picture is {}\n", screenshot_.string());
        return success;
    }

private:
    void jumps() {
        hold({SDL_SCANCODE_W, SDL_SCANCODE_LSHIFT}, 0.6F);
        expect("run", in("Move").top_speed, 7, 0.05F, "m/s");
        hold({SDL_SCANCODE_SPACE}, 0.6F);
        press(SDL_SCANCODE_SPACE, false);
        tap(SDL_SCANCODE_SPACE);
        release_and_land();
        expect("jump", in("Jump").rise(), 1.2F, 0.01F, "m");
        expect("air jump", in("AirJump").rise(), 1, 0.01F, "m");
        expect("fall", in("Fall").to.y(), 0, 0.02F, "m");
        hold({SDL_SCANCODE_C}, 0.2F);
        tap(SDL_SCANCODE_SPACE);
        wait(0.1F);
        release_and_land();
        expect("spring", in("Spring").rise(), 7 * 7 / (2 * 9.81F), 0.01F, "m");
    }

    void dashes() {
        tap(SDL_SCANCODE_Q);
        wait(1);
        expect("dash", in("Dash").way().z(), 5, 0.02F, "m");
        tap(SDL_SCANCODE_E);
        wait(0.6F);
        expect("dodge", in("Dodge").way().z(), -2.5F, 0.02F, "m");
    }

    /// It goes on as the clip does, with no key to move it.
    void animated() {
        hold({SDL_SCANCODE_W}, 1);
        press(SDL_SCANCODE_M, true);
        press(SDL_SCANCODE_W, false);
        wait(0.6F);
        press(SDL_SCANCODE_M, false);
        expect("root motion", in("Animated").last_speed, 3.5F, 0.5F, "m/s");
    }

    void jetpack() {
        hold({SDL_SCANCODE_F}, 2.1F);
        release_and_land();
        // Two seconds of fuel, of which it takes some to reach 6 m/s.
        expect("jetpack", in("Jetpack").rise(), 2 * 6 - 6 * 6 / (2 * (18 - 9.81F)), 0.12F, "m");
        hold({SDL_SCANCODE_W}, 0.1F);
        expect("a hard landing holds it for", std::abs(in("Stagger").way().z()), 0, 0.01F, "m");
    }

    void flight() {
        tap(SDL_SCANCODE_V);
        hold({SDL_SCANCODE_SPACE, SDL_SCANCODE_W}, 0.8F);
        release();
        wait(1);
        expect("fly", length(in("Fly").way()), 6.5F, 1, "m");
        expect("hover", length(game_.body().velocity), 0, 0.01F, "m/s");
        tap(SDL_SCANCODE_V);
        wait(0.1F);
        tap(SDL_SCANCODE_T);
        wait(1.5F);
        expect("recall misses by", length(Vector3f(in("Recall").to - in("Fly").from)), 0, 0.03F, "m");
    }

    void grapple() {
        hold({SDL_SCANCODE_W, SDL_SCANCODE_LSHIFT}, 0.1F);
        release();
        wait(0.5F);
        const Vector3f anchor(feet().x(), 9.3F, -55);
        look_towards(0, atan2(anchor.y() - 1.62F, anchor.z() - feet().z()));
        const auto rope = [&] { return length(Vector3f(feet() + Vector3f(0, 0.9F, 0) - anchor)); };
        const float at_first = rope();
        hold({SDL_SCANCODE_G}, 3);
        expect("rope reeled in", at_first - rope(), 2 * 3, 0.3F, "m");
        release_and_land();
        expect("fling keeps", in("Fling").last_speed / in("Grapple").last_speed, 1, 0.05F, "of the speed");
    }

    void wall_run() {
        hold({SDL_SCANCODE_W, SDL_SCANCODE_LSHIFT}, 0.8F);
        hold({SDL_SCANCODE_SPACE}, 0.8F);
        photograph();
        press(SDL_SCANCODE_SPACE, false);
        wait(0.6F);
        tap(SDL_SCANCODE_SPACE);
        wait(0.1F);
        release_and_land();
        expect("wall run", in("WallRun").way().z(), 7 * (1.4F - 0.15F), 0.3F, "m");
        expect("push-off", in("PushOff").rise(), 1, 0.01F, "m");
        // To the apex, and the tick in which that is seen.
        expect("away", in("PushOff").way().x(), 4.5F * (std::sqrt(2 / 9.81F) + 0.025F), 0.05F, "m");
    }

    /// The first from the ground, and the second from a jump.
    void mantle() {
        hold({SDL_SCANCODE_W}, 1);
        tap(SDL_SCANCODE_SPACE);
        wait(1.2F);
        expect("first ledge", feet().y(), 1, 0.02F, "m");
        hold({SDL_SCANCODE_SPACE}, 1.1F);
        release_and_land();
        expect("second", in("Mantle").to.y(), 3.6F, 0.02F, "m");
    }

    void ladder() {
        hold({SDL_SCANCODE_W}, 2);
        tap(SDL_SCANCODE_SPACE);
        wait(0.3F);
        expect("jump off", in("LadderJump").way().z(), -4 * 0.3F, 0.1F, "m");
        wait(5, [&] { return feet().y() > 4 && game_.body().grounded; });
        release_and_land();
        expect("ladder", in("Ladder").highest, 5, 0.04F, "m");
        expect("stands at", feet().y(), 5, 0.02F, "m");
    }

    void pad() {
        press(SDL_SCANCODE_W, true);
        wait(2, [&] { return !game_.body().grounded; });
        release_and_land();
        expect("pad", in("Pad").rise(), 11 * 11 / (2 * 9.81F), 0.01F, "m");
        expect("lands at", feet().y(), 4, 0.02F, "m");
    }

    void slide() {
        hold({SDL_SCANCODE_W, SDL_SCANCODE_LSHIFT}, 0.6F);
        hold({SDL_SCANCODE_C}, 0.6F);
        press(SDL_SCANCODE_C, false);
        wait(5, [&] { return game_.graph_state().ends_with("Move"); });
        expect("slide", in("Slide").way().z(), (9 * 9 - 2 * 2) / (2 * 0.45F * 9.81F), 0.1F, "m");
        expect("crouches until z =", in("Crouch").to.z(), -52 + 0.3F, 0.1F, "m");
    }

    void ski() {
        hold({SDL_SCANCODE_W}, 0.4F);
        release();
        press(SDL_SCANCODE_X, true);
        wait(6, [&] { return feet().y() < 0.05F; });
        // The 5 m drop alone would give 9.9 m/s. It starts at 3.5, and friction and drag take a little.
        expect("ski", in("Ski").top_speed, 9.7F, 0.4F, "m/s");
    }

    void steep() {
        press(SDL_SCANCODE_W, true);
        wait(2, [&] { return !game_.body().grounded; });
        release_and_land();
        expect("steep slide ends at", in("SteepSlide").lowest, 0, 0.15F, "m");
    }

    void swim() {
        press(SDL_SCANCODE_W, true);
        wait(8, [&] { return feet().z() > -56; });
        expect("wade", game_.speed(), 3.5F * (1 - 0.6F * 0.79F / 1.2F), 0.02F, "m/s");
        wait(2.2F);
        expect("floats at", in("Surface").to.y(), -0.2F - 1.35F, 0.05F, "m");
        release();
        hold({SDL_SCANCODE_C}, 1);
        expect("dives", in("Dive").way().y(), -2.2F, 0.3F, "m");
        release();
        hold({SDL_SCANCODE_SPACE, SDL_SCANCODE_W}, 3.5F);
        press(SDL_SCANCODE_SPACE, false);
        tap(SDL_SCANCODE_SPACE);
        wait(1);
        expect("climbs out at", in("Mantle").to.y(), 0, 0.02F, "m");
    }

    void step(std::string_view station, const char* name, void (LibraryTour::*perform)()) {
        step_name_ = name;
        const std::vector<Station>& stations = game_.level().stations;
        const auto index = std::ranges::find(stations, station, &Station::name) - stations.begin();
        game_.go_to_station(static_cast<std::size_t>(index));
        wait(0.5F);
        look_towards(0);
        spells_.clear();
        said_.clear();
        const std::size_t faults_before = errors_.size();
        (this->*perform)();
        release();
        if (closed()) return;
        fmt::print("{} {:<9} {}\n", errors_.size() == faults_before ? "  ok  " : "FAILED", name,
                   fmt::join(said_, ", "));
    }

    void record() {
        const std::string_view path = game_.graph_state();
        const Spell fresh{last_feet_, feet(), feet().y(), feet().y()};
        Spell& spell = spells_.try_emplace(path.substr(path.rfind('/') + 1), fresh).first->second;
        spell.to = last_feet_ = feet();
        spell.lowest = std::min(spell.lowest, feet().y());
        spell.highest = std::max(spell.highest, feet().y());
        spell.last_speed = length(game_.body().velocity);
        spell.top_speed = std::max(spell.top_speed, spell.last_speed);
    }

    Spell in(std::string_view state) {
        const auto found = spells_.find(state);
        if (found != spells_.end()) return found->second;
        errors_.push_back({"tour", step_name_, fmt::format("it was never in {}", state)});
        return {};
    }

    void expect(const char* what, float value, float wanted, float tolerance, const char* unit) {
        said_.push_back(fmt::format("{} {:.2f} {}", what, value, unit));
        if (std::abs(value - wanted) <= tolerance) return;
        errors_.push_back({"tour", step_name_, fmt::format("{}, and not {:.2f}", said_.back(), wanted)});
    }

    /// They stay down until `release`.
    void hold(std::initializer_list<SDL_Scancode> keys, float seconds) {
        for (const SDL_Scancode key : keys) press(key, true);
        wait(seconds);
    }

    void release() {
        press(SDL_SCANCODE_W, false);
        for (const ButtonKey& button : button_keys) press(button.key, false);
    }

    void release_and_land() {
        release();
        wait(0.1F);
        wait(6, [&] { return game_.body().grounded; });
        wait(0.24F);
    }

    void photograph() {
        const Status saved = screen_.photograph(screenshot_);
        errors_.insert(errors_.end(), saved.errors().begin(), saved.errors().end());
    }

    const Vector3f& feet() const { return game_.body().position; }

    Game& game_;
    Screen& screen_;
    const std::filesystem::path& screenshot_;
    const char* step_name_ = "";
    /// By the last part of each state's path.
    std::map<std::string_view, Spell> spells_;
    Vector3f last_feet_ = Vector3f::Zero();
    std::vector<std::string> said_;
    Errors errors_;
};

}  // namespace

Status play_library_tour(Game& game, Screen& screen, const std::filesystem::path& screenshot) {
    return LibraryTour(game, screen, screenshot).play();
}

}  // namespace lope::sandbox
