#include <lope/character/feet.hpp>
#include <lope/io/character.hpp>
#include <lope/matching/coverage.hpp>
#include <lope/matching/trace.hpp>

#include "course.hpp"
#include "film.hpp"
#include "levels.hpp"
#include "mannequin/mannequin.hpp"

#include <fmt/format.h>

#include <algorithm>

// How well motion matching follows the stick, and how clean its poses are. Nothing here is timed.
namespace lope::bench {
namespace {

struct Average {
    double sum = 0;
    double count = 0;

    void add(double sample) {
        sum += sample;
        ++count;
    }
    double value() const { return sum / count; }
    std::string as_speed() const { return fmt::format("{:.2f} cm/s", 100 * value()); }
    std::string as_share() const { return fmt::format("{:.1f}%", 100 * value()); }
};

/// What is measured in final poses.
struct Carriage {
    /// m/s, of toes that are planted, and of those that are judged so at the greater height.
    Average slide;
    Average low_slide;
    /// The share of toes that are planted, and of ticks in which neither is.
    Average planted;
    Average unplanted;
    /// m/s, of whichever toe is the slower, at any height. A walk always has a foot at rest.
    Average slower_toe;
    /// rad/s, for each joint.
    std::vector<float> fastest_turn;

    void add_toes(const Shot& before, const Shot& after, const Toes& toes) {
        bool any = false;
        for (std::size_t side = 0; side < 2; ++side) {
            const bool down = toes.is_planted(before, after, side);
            const float speed = toes.slide(before, after, side);
            any = any || down;
            planted.add(down ? 1 : 0);
            if (down) slide.add(speed);
            if (toes.is_planted(before, after, side, Toes::low_height)) low_slide.add(speed);
        }
        unplanted.add(any ? 0 : 1);
        slower_toe.add(std::min(toes.slide(before, after, 0), toes.slide(before, after, 1)));
    }

    void add(const Film& film, const Toes& toes) {
        for (std::size_t i = 1; i < film.size(); ++i) {
            add_toes(film[i - 1], film[i], toes);
            fastest_turn.resize(film[i].rotations.size());
            for (std::size_t joint = 0; joint < fastest_turn.size(); ++joint) {
                const Quaternionf turn =
                    compose(film[i].rotations[joint], inverse(film[i - 1].rotations[joint]));
                fastest_turn[joint] =
                    std::max(fastest_turn[joint], length(to_rotation_vector(turn)) / course_dt);
            }
        }
    }
};

struct JumpCounter final : Trace {
    int searches = 0;
    int jumps = 0;

    void add(const TraceEntry& entry) override {
        if (!entry.match) return;
        ++searches;
        jumps += entry.taken ? 1 : 0;
    }
};

struct CaptureSet {
    const char* name;
    const char* character;
    /// Of the capture, in the data. Null for the mannequin.
    const char* folder;
    bool has_targets;
};

double velocity_error(const Film& film) {
    double sum = 0;
    for (const Shot& shot : film) sum += length(Vector3f(shot.velocity - shot.wished_velocity));
    return sum / static_cast<double>(film.size());
}

/// The joint that most outruns its own fastest in the source, and by what factor.
std::pair<std::size_t, double> worst_joint(const Carriage& shown, const Carriage& source) {
    std::pair<std::size_t, double> worst;
    for (std::size_t joint = 0; joint < shown.fastest_turn.size(); ++joint) {
        // An end site has no rotation of its own to compare with.
        if (source.fastest_turn[joint] < 0.01F) continue;
        const double ratio = shown.fastest_turn[joint] / source.fastest_turn[joint];
        if (ratio > worst.second) worst = {joint, ratio};
    }
    return worst;
}

Character load_set(const CaptureSet& set, const Options& options) {
    CharacterSources sources;
    if (set.folder) {
        sources.data_folder = options.data / "data/mocap" / set.folder;
    } else {
        sources.model = examples::make_mannequin();
    }
    const std::filesystem::path assets = LOPE_SOURCE_DIR "/examples/assets";
    return value_of(load_character(assets / set.character, std::move(sources)));
}

Character led_by(const Character& character, bool root_motion) {
    CharacterDescription parts = character.description();
    std::erase_if(parts.motion_data, [](const MotionValue& value) { return value.name == "root_motion"; });
    parts.motion_data.push_back({"root_motion", root_motion ? 1.0F : 0.0F});
    return value_of(Character::create(std::move(parts)));
}

class SetJudge {
public:
    SetJudge(const CaptureSet& set, const Options& options, Scoreboard& scores)
        : set_(set),
          options_(options),
          scores_(scores),
          character_(load_set(set, options)),
          model_(character_.description().model.value()),
          toes_(model_) {
        const MatchingDatabase database = value_of(find_database(model_, ""));
        for (const Film& film : film_source(database)) source_.add(film, toes_);
        for (const Film& film : film_source(database, "walk")) walks_.add(film, toes_);
        fmt::print("\n{}: {} frames in {} clips, whose toes are planted {:.0f}% of the time\n", set.name,
                   database.frames().size(), database.clips().size(), 100 * source_.planted.value());
        fmt::print("{}", to_string(measure_coverage(database)));
    }

    void run(bool running, bool root_motion) {
        JumpCounter counter;
        const Character character = led_by(character_, root_motion);
        const Film film = film_course(character, running, &counter);
        Carriage shown;
        shown.add(film, toes_);
        const char* gait = running ? "run" : "walk";
        const char* lead = root_motion ? "root" : "capsule";
        const double seconds = static_cast<double>(film.size()) * course_dt;
        fmt::print(
            "{}, {} leading: {:.1f} searches and {:.1f} jumps a second; toes planted {:.0f}% of the time\n",
            gait, lead, counter.searches / seconds, counter.jumps / seconds, 100 * shown.planted.value());

        const double error = velocity_error(film);
        row("  velocity error", fmt::format("{:.3f} m/s", error), "0.3 m/s", error / 0.3,
            root_motion && !running ? 1 : 0);
        row("  planted toe slide, of 2 cm/s", shown.slide.as_speed(), "source " + source_.slide.as_speed(),
            shown.slide.value() / 0.02, 1);
        Carriage unlifted;
        unlifted.add(film_course(character, running, nullptr, value_of(make_foot_rig(model_, {}))), toes_);
        compare("  the same, with no clearance", unlifted.slide, source_.slide, &Average::as_speed);
        compare("  the same, planted under 5 cm", shown.low_slide, source_.low_slide, &Average::as_speed);
        if (!running) {
            compare("  ticks with no toe planted", shown.unplanted, walks_.unplanted, &Average::as_share);
            compare("  the slower toe's speed", shown.slower_toe, walks_.slower_toe, &Average::as_speed);
        }
        const auto [joint, ratio] = worst_joint(shown, source_);
        row("  fastest turn: " + model_.skeleton.joints()[joint].name,
            fmt::format("{:.1f} rad/s", shown.fastest_turn[joint]),
            fmt::format("source {:.1f} rad/s", source_.fastest_turn[joint]), ratio, 1.5);
        if (!options_.pictures.empty())
            draw_course(film, model_, options_.pictures / fmt::format("{}-{}-{}.png", set_.name, gait, lead));
    }

private:
    void compare(const std::string& what, const Average& shown, const Average& source,
                 std::string (Average::*text)() const) {
        scores_.note(what, (shown.*text)(), "source " + (source.*text)(), shown.value() / source.value());
    }

    /// A `target` of zero is none.
    void row(const std::string& what, const std::string& figure, const std::string& peer, double ratio,
             double target) {
        if (set_.has_targets && target > 0) return scores_.at_most(what, figure, peer, ratio, target);
        scores_.note(what, figure, peer, ratio);
    }

    const CaptureSet& set_;
    const Options& options_;
    Scoreboard& scores_;
    Character character_;
    const Model& model_;
    Toes toes_;
    Carriage source_;
    /// Of the source's frames that are tagged as walks.
    Carriage walks_;
};

void matching(const Options& options, Scoreboard& scores) {
    constexpr CaptureSet sets[] = {{"accad", "accad_matching.json", "accad-male1", true},
                                   {"cmu-16", "cmu16_matching.json", "cmu-16", false},
                                   {"mannequin", "mannequin_matching.json", nullptr, false}};
    for (const CaptureSet& set : sets) {
        if (std::string_view(set.name).find(options.only) == std::string_view::npos) continue;
        if (set.folder != nullptr &&
            !std::filesystem::is_directory(options.data / "data/mocap" / set.folder)) {
            scores.unmeasured(set.name, "this run has no data");
            continue;
        }
        SetJudge judge(set, options, scores);
        for (const bool running : {false, true}) {
            for (const bool root_motion : {true, false}) judge.run(running, root_motion);
        }
    }
}

const Listing matching_listing("matching", matching);

}  // namespace
}  // namespace lope::bench
