#include "animation/binder.hpp"
#include "core/suggest.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace lope {
namespace {

/// In m/s. A clip that is slower stands still, and has no speed to match.
constexpr double least_travel_speed = 0.01;
constexpr std::size_t most_knots = 256;

/// Which of a clip's markers lines up with the first of `pattern`, if both repeat the same names.
std::optional<std::size_t> first_in_line(std::span<const PhaseMarker> markers,
                                         std::span<const PhaseMarker> pattern) {
    const std::size_t count = std::lcm(markers.size(), pattern.size());
    for (std::size_t first = 0; first < markers.size(); ++first) {
        std::size_t i = 0;
        while (i < count && markers[(first + i) % markers.size()].name == pattern[i % pattern.size()].name)
            ++i;
        if (i == count) return first;
    }
    return std::nullopt;
}

/// A warp is shared out as the clip travels, so that what is planted stays so. The trickle is for a clip that
/// does not travel at all.
void measure_travel(const ClipTiming& timing, BoundWarp& warp) {
    constexpr float trickle = 0.001F;
    std::vector<RootKey> keys = timing.tracks.root;
    keys.insert(keys.begin(), {0, sample(keys, 0)});
    keys.push_back({timing.duration, keys.back().motion});
    float across = 0;
    float up = 0;
    for (std::size_t i = 0; i < keys.size(); ++i) {
        const Vector3f step = keys[i].motion.translation - keys[i > 0 ? i - 1 : 0].motion.translation;
        across += length(Vector2f(step.x(), step.z()));
        up += std::abs(step.y());
        const float time = std::min(keys[i].time, timing.duration);
        warp.across.keys.push_back({time, across + trickle * time});
        warp.up.keys.push_back({time, up + trickle * time});
    }
}

class StateBinder {
public:
    StateBinder(MachineBinder& binder, const AnimationState& state, std::string place)
        : binder_(binder),
          state_(state),
          place_(std::move(place)),
          section_(binder.section_prefix + "states." + state.name) {}

    BoundState bind(LayerBlend blend) {
        bound_.name = state_.name;
        bound_.key = state_.name;
        bound_.playback = state_.playback;
        check_rate();
        const bool has_source = !state_.source.type.empty();
        const bool kinds[] = {!state_.playback.clip.empty(), state_.blend.has_value(), has_source,
                              state_.empty};
        if (std::ranges::count(kinds, true) > 1)
            fail("", "can have only one of clip, blend, source and empty");
        if (state_.blend) {
            bind_blend(*state_.blend);
        } else if (has_source) {
            bind_source();
        } else if (!state_.empty) {
            bind_clip();
        }
        check_speed(has_source || state_.empty);
        for (std::size_t i = 0; i < state_.warps.size(); ++i) {
            const std::string place = fmt::format(".warps[{}]", i);
            if (state_.blend || has_source || state_.empty || state_.playback.wrap == Wrap::ping_pong) {
                fail(place, "only a state that plays one clip, one way, can be warped");
            } else {
                bind_warp(state_.warps[i], place);
            }
        }
        bind_reference(blend);
        const auto has_keys = [](const Timeline& each) { return each.keys != nullptr; };
        bound_.is_solid = !bound_.is_empty() && std::ranges::all_of(bound_.timelines, has_keys);
        if (has_source || !bound_.warps.empty()) binder_.definition.needs_place = true;
        return std::move(bound_);
    }

private:
    void fail(const std::string& place, std::string cause) { binder_.fail(place_ + place, std::move(cause)); }

    void check_rate() {
        ClipPlayback& playback = bound_.playback;
        binder_.bind_fields(ClipPlayback::fields(), &playback, place_);
        if (playback.min_rate > playback.max_rate) fail(".min_rate", "is above max_rate");
        binder_.expect_number(playback.rate_parameter, ParameterType::integer, place_ + ".rate_parameter");
    }

    void check_speed(bool has_no_clips) {
        if (!bound_.playback.match_speed) return;
        if (bound_.playback.rate_parameter.name.empty()) {
            fail(".match_speed", "needs a rate_parameter that holds the ground speed");
        }
        const auto travels = [](const Timeline& each) {
            return each.stride > least_travel_speed * each.period;
        };
        if (has_no_clips || (!bound_.timelines.empty() && std::ranges::none_of(bound_.timelines, travels))) {
            fail(".match_speed", "what it plays does not travel");
        }
    }

    const Clip* find_clip(const std::string& name, const std::string& place) {
        const Model* model = binder_.model;
        if (!model) return nullptr;
        const Clip* clip = model->find_clip(name);
        if (!clip) {
            std::vector<std::string> known;
            known.reserve(model->clips.size());
            for (const Clip& each : model->clips) known.push_back(each.name());
            fail(place, unknown_name("clip", name, known));
        } else if (clip->joint_count() != 0 && clip->joint_count() != model->skeleton.size()) {
            fail(place, fmt::format("\"{}\" has {} joints, but the skeleton has {}", name,
                                    clip->joint_count(), model->skeleton.size()));
            return nullptr;
        }
        return clip;
    }

    void choose_wrap(std::span<const Clip* const> clips) {
        const auto lasts = [](const Clip* clip) { return clip->timing().duration > 0; };
        const auto loops = [&](const Clip* clip) { return lasts(clip) && clip->timing().loop; };
        bound_.wrap = state_.playback.wrap;
        if (bound_.wrap == Wrap::as_clip)
            bound_.wrap = std::ranges::any_of(clips, loops) ? Wrap::loop : Wrap::clamp;
        if (std::ranges::none_of(clips, lasts)) bound_.wrap = Wrap::clamp;
    }

    void bind_clip() {
        const Clip* clip =
            find_clip(state_.playback.clip.empty() ? state_.name : state_.playback.clip, ".clip");
        if (!clip) return;
        choose_wrap({&clip, 1});
        bound_.markers = bound_.timelines.emplace_back(*clip, bound_.wrap, 1.0F).markers;
    }

    void check_control(BlendControl& control) {
        binder_.bind_fields(BlendControl::fields(), &control, place_ + ".blend");
        if (control.x.name.empty()) fail(".blend.x", "is missing");
        binder_.expect_number(control.x, ParameterType::toggle, place_ + ".blend.x");
        binder_.expect_number(control.y, ParameterType::toggle, place_ + ".blend.y");
        if (control.sync == Sync::none)
            fail(".blend.sync", "must be phase or markers; a point can leave with in_step");
    }

    const Clip* check_point(const BlendSpace& space, std::size_t index) {
        const BlendPoint& point = space.points[index];
        const std::string place = fmt::format(".blend.points[{}]", index);
        binder_.fail(place_ + place, check_fields(BlendPoint::fields(), &point));
        if (point.y != 0 && space.control.y.name.empty()) fail(place + ".y", "needs the blend to have a y");
        for (std::size_t other = 0; other < index; ++other) {
            if (space.points[other].x != point.x || space.points[other].y != point.y) continue;
            fail(place, fmt::format("is in the same place as point {}", other));
            break;
        }
        if (!point.clip.empty()) return find_clip(point.clip, place + ".clip");
        fail(place + ".clip", "is missing");
        return nullptr;
    }

    void bind_blend(const BlendSpace& space) {
        const std::size_t faults = binder_.errors.size();
        bound_.control = space.control;
        check_control(bound_.control);
        if (space.points.empty() || space.points.size() > BlendSpace::capacity) {
            fail(".blend.points",
                 fmt::format("a blend space has 1 to {}, not {}", BlendSpace::capacity, space.points.size()));
            return;
        }
        std::vector<const Clip*> clips;
        for (std::size_t i = 0; i < space.points.size(); ++i) clips.push_back(check_point(space, i));
        if (binder_.model == nullptr || binder_.errors.size() > faults) return;

        choose_wrap(clips);
        StateLayout& layout = binder_.definition.layout;
        bound_.is_blend = true;
        bound_.memory_at = layout.add(section_ + ".position", StoredFloat::fields(), 2);
        std::vector<BlendPosition> positions;
        for (std::size_t i = 0; i < clips.size(); ++i) {
            const BlendPoint& point = space.points[i];
            positions.push_back({point.x, point.y});
            Timeline& timeline = bound_.timelines.emplace_back(
                *clips[i], point.in_step ? bound_.wrap : Wrap::loop, point.rate);
            if (point.in_step) continue;
            timeline.phase_at = layout.add(fmt::format("{}.phases[{}]", section_, i), StoredFloat::fields());
            timeline.markers.clear();
        }
        bound_.mesh = BlendMesh(std::move(positions));
        if (space.control.sync == Sync::markers) tie_knots();
    }

    /// The state's cycle is as many markers long as lets every clip come round.
    void tie_knots() {
        const Timeline* pattern = nullptr;
        std::size_t count = 1;
        for (const Timeline& timeline : bound_.timelines) {
            if (timeline.markers.empty() || count > most_knots) continue;
            if (!pattern) pattern = &timeline;
            count = std::lcm(count, timeline.markers.size());
        }
        if (!pattern) return fail(".blend.sync", "none of its clips is a loop with markers");
        if (count > most_knots) {
            return fail(".blend.sync",
                        fmt::format("its clips do not come round together in {} markers", most_knots));
        }
        for (Timeline& timeline : bound_.timelines) {
            const std::size_t own = timeline.markers.size();
            if (own == 0) continue;
            const std::optional<std::size_t> first = first_in_line(timeline.markers, pattern->markers);
            if (!first) {
                fail(".blend.sync",
                     fmt::format(R"(the markers of "{}" are not those of "{}", in the same order)",
                                 timeline.clip.name(), pattern->clip.name()));
                continue;
            }
            timeline.laps = static_cast<std::uint32_t>(count / own);
            for (std::size_t i = *first; i <= *first + count; ++i) {
                const std::size_t lap = i / own;
                timeline.knots.push_back(static_cast<double>(lap) + timeline.markers[i % own].phase);
            }
        }
        bound_.has_knots = true;
        for (std::size_t i = 0; i < count; ++i) {
            bound_.markers.push_back({pattern->markers[i % pattern->markers.size()].name,
                                      static_cast<float>(i) / static_cast<float>(count)});
        }
    }

    void bind_source() {
        const Result<const MotionSourceType*> found =
            binder_.registry.find<MotionSourceType>(state_.source.type);
        if (!found) return binder_.fail(place_ + ".source.type", found.errors());
        const MotionSourceType& type = **found;
        Record settings = state_.source.settings.table() ? state_.source.settings : Record(type.settings());
        if (settings.table() != &type.settings()) return fail(".source", "has the settings of another type");
        const std::size_t faults = binder_.errors.size();
        binder_.bind_fields(type.settings(), settings.data(), place_ + ".source");
        if (binder_.model == nullptr || !binder_.has_parameters || binder_.errors.size() > faults) return;

        const SourceResult source = type.create(settings.data(), *binder_.model);
        for (Error& warning : located(source.warnings(), "", place_ + ".source")) {
            binder_.warnings.push_back(std::move(warning));
        }
        if (!source) return binder_.fail(place_ + ".source", source.errors());
        if (!*source) return fail(".source", "its type made nothing");
        bound_.source = *source;
        binder_.definition.has_sources = true;
        if (!type.memory) return;
        bound_.memory_at = binder_.definition.layout.add(section_, type.memory());
        bound_.memory_size = type.memory().size;
    }

    void bind_warp(const Warp& settings, const std::string& place) {
        BoundWarp warp{settings};
        binder_.bind_fields(Warp::fields(), &warp.settings, place_ + place);
        const ParameterName& target = warp.settings.target;
        if (target.name.empty()) fail(place + ".target", "is missing");
        if (target.handle && target.handle.type != ParameterType::transform) {
            fail(place + ".target", fmt::format("\"{}\" is not a transform", target.name));
        }
        if (settings.from >= settings.to) fail(place + ".from", "is not before to");
        if (!settings.event.empty() && (settings.from != 0 || settings.to != 1)) {
            fail(place + ".event", "cannot go with from or to");
        }
        if (bound_.timelines.empty()) return;
        const ClipTiming& timing = bound_.timelines[0].clip.timing();
        if (timing.duration == 0) return fail(place, "its clip has no length");
        if (!settings.event.empty()) find_window(timing, warp.settings, place + ".event");
        measure_travel(timing, warp);
        bound_.warps.push_back(std::move(warp));
    }

    void find_window(const ClipTiming& timing, Warp& warp, const std::string& place) {
        std::vector<std::string> known;
        for (const ClipEvent& event : timing.tracks.events) {
            if (event.duration <= 0 || event.time >= timing.duration) continue;
            known.push_back(event.name);
            if (event.name != warp.event) continue;
            warp.from = event.time / timing.duration;
            warp.to = std::min((event.time + event.duration) / timing.duration, 1.0F);
            return;
        }
        fail(place, unknown_name("ranged event", warp.event, known));
    }

    void bind_reference(LayerBlend blend) {
        const std::string& name = state_.playback.reference;
        if (blend != LayerBlend::additive) {
            if (!name.empty()) fail(".reference", "is only for a state of an additive layer");
            return;
        }
        const Clip* clip = bound_.timelines.empty() ? nullptr : &bound_.timelines[0].clip;
        if (!name.empty()) clip = find_clip(name, ".reference");
        if (bound_.is_empty()) return;
        bound_.reference = binder_.definition.reference_pose;
        if (clip != nullptr && clip->joint_count() > 0) clip->sample(0, bound_.reference);
    }

    MachineBinder& binder_;
    const AnimationState& state_;
    std::string place_;
    std::string section_;
    BoundState bound_;
};

}  // namespace

BoundState bind_state(MachineBinder& binder, const AnimationState& state, LayerBlend blend,
                      const std::string& place) {
    return StateBinder(binder, state, place).bind(blend);
}

}  // namespace lope
