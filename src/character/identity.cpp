#include "character/identity.hpp"

#include <lope/matching/database.hpp>

#include "core/field_values.hpp"
#include "core/hash.hpp"

#include <algorithm>
#include <bit>

namespace lope {
namespace {

/// A running hash of a description. Stored files hold the result, so a member that a later release adds must
/// count only where it differs from its default, as the fields of tables do.
class Digest {
public:
    std::uint64_t value() const { return hash_; }

    template <typename... Values>
    void add(const Values&... values) {
        (take(values), ...);
    }

private:
    template <typename T>
    requires std::is_integral_v<T> || std::is_enum_v<T>
    void take(T number) { hash_ = mix(hash_, static_cast<std::uint64_t>(number)); }
    void take(float number) { take(std::bit_cast<std::uint32_t>(number)); }
    void take(double number) { take(std::bit_cast<std::uint64_t>(number)); }
    void take(const std::string& text) { take(Key(text).hash); }

    template <typename T>
    void take(const std::vector<T>& list) {
        take(list.size());
        for (const T& each : list) take(each);
    }

    template <typename T>
    void take(const std::optional<T>& maybe) {
        take(maybe.has_value());
        if (maybe) take(*maybe);
    }

    template <typename T>
    requires requires { T::fields(); }
    void take(const T& settings) { take_fields(T::fields(), &settings); }

    void take(const Record& settings) {
        if (settings.table()) take_fields(*settings.table(), settings.data());
    }

    static std::uint64_t of_value(const Field& field, const void* value) {
        Digest digest;
        if (field.type == FieldType::text) {
            digest.add(*static_cast<const std::string*>(value));
        } else if (field.type == FieldType::number) {
            const auto& number = *static_cast<const Number*>(value);
            digest.add(number.data, number.data.empty() ? number.value : 0.0F);
        } else if (field.type == FieldType::parameter) {
            digest.add(static_cast<const ParameterName*>(value)->name);
        } else if (const std::uint32_t count = float_count(field.type); count > 0) {
            for (const float part : std::span(static_cast<const float*>(value), count)) digest.add(part);
        } else {
            digest.add(read_integer(field, value));
        }
        return digest.value();
    }

    /// Only what differs from the defaults counts, by name and in any order.
    void take_fields(const FieldTable& table, const void* object) {
        const auto hashes_of = [&](const void* each) {
            std::vector<std::uint64_t> hashes;
            for_each_value(table, each, "",
                           [&](const Field& field, const void* value, const std::string& path) {
                               hashes.push_back(mix(of_value(field, value), Key(path).hash));
                           });
            return hashes;
        };
        const std::vector<std::uint64_t> given = hashes_of(object);
        const std::vector<std::uint64_t> defaults = hashes_of(Record(table).data());
        std::uint64_t sum = 0;
        for (std::size_t i = 0; i < given.size(); ++i) sum += given[i] == defaults[i] ? 0 : given[i];
        if (sum != 0) take(sum);
    }

    void take(const ParameterDeclaration& each) {
        add(each.name, each.type, each.initial, each.lifetime);
        take_fields(transform_fields(), &each.initial_transform);
    }
    void take(const MotionValue& each) { add(each.name, each.value); }
    void take(const OverrideSet& each) { add(each.name, each.set, each.multiply, each.add); }
    void take(const ButtonBinding& each) { add(each.parameter, each.button); }
    void take(const TypedSettings& each) { add(each.type, each.settings); }
    void take(const MotionCondition& each) { add(each.test, each.all, each.any); }
    void take(const MotionConnection& each) { add(each.to, each.all, each.any, each.muted); }
    void take(const MotionNode& each) {
        add(each.name, each.state, each.connections, each.behaviours, each.default_state, each.entries,
            each.states);
    }

    void take(const BlendSpace& each) { add(each.control, each.points); }
    void take(const AnimationState& each) {
        add(each.name, each.playback, each.blend, each.source.type, each.source.settings, each.empty,
            each.warps);
    }
    void take(const Transition& each) {
        add(each.from, each.to, each.conditions, each.exit_time, each.to_self, each.fade);
    }
    void take(const MaskEntry& each) { add(each.joint, each.weight); }
    void take(const AnimationLayer& each) {
        // Code may leave the first state unnamed, where its file names it.
        const bool is_first = !each.states.empty() && each.initial == each.states[0].name;
        add(each.name, each.settings, each.mask, each.states, is_first ? std::string() : each.initial,
            each.transitions);
    }

    void take(const ClipEvent& each) { add(each.name, each.time, each.duration, each.value); }
    void take(const ClipMarker& each) { add(each.name, each.time); }
    void take(const RootKey& each) {
        add(each.time, each.motion.yaw);
        hash_ = mix(hash_, each.motion.translation);
    }
    void take(const Clip& clip) {
        const ClipTiming& timing = clip.timing();
        add(clip.name(), timing.duration, timing.loop, timing.speed, timing.tracks.events,
            timing.tracks.markers, timing.tracks.root);
    }

    /// Not the features' values, which a later release may round otherwise.
    void take(const MatchingDatabase& database) {
        add(database.frame_rate());
        for (const std::string& tag : database.tags()) add(tag);
        for (const MatchingFeature& feature : database.features())
            add(feature.kind, feature.joint, feature.time);
        for (const MatchingClip& each : database.clips()) add(each.clip, each.frame_count);
        for (const MatchingFrame& frame : database.frames()) add(frame.tags, frame.bias, frame.remaining < 0);
    }

    std::uint64_t hash_ = 0;
};

bool plays_clip(const AnimationState& state, const std::string& clip) {
    if (state.blend) return std::ranges::count(state.blend->points, clip, &BlendPoint::clip) > 0;
    return clip == (state.playback.clip.empty() ? state.name : state.playback.clip);
}

bool plays_clip(const StateMachine& machine, const std::string& clip) {
    // A source may play any.
    if (machine.has_sources()) return true;
    return std::ranges::any_of(machine.description().layers, [&](const AnimationLayer& layer) {
        return std::ranges::any_of(layer.states, [&](const auto& state) { return plays_clip(state, clip); });
    });
}

/// In any order.
std::uint64_t sum_of_databases(const Model& model) {
    std::uint64_t sum = 0;
    for (const ModelAttachment& attachment : model.attachments) {
        const Result<MatchingDatabase> database = find_database(model, attachment.name);
        if (!database) continue;
        Digest digest;
        digest.add(attachment.name, *database);
        sum += digest.value();
    }
    return sum;
}

}  // namespace

std::uint64_t identity_of(const CharacterDescription& parts) {
    const MotionGraphDescription& graph = parts.graph.description();
    Digest digest;
    digest.add(graph.parameters, graph.motion_data, graph.buttons, graph.root, graph.overrides,
               graph.override_capacity, parts.motion_data, parts.overrides, parts.controller);
    const TrajectoryGenerator& generator = *parts.trajectory;
    digest.add(generator.settings(), generator.sampling().model_yaw(), generator.profile().hysteresis());
    digest.add(generator.rehearses());
    // Default settings add nothing, and so do not tell it from a spring.
    if (generator.path_follower()) digest.add(std::string("path"));
    for (const float time : generator.sampling().times()) digest.add(time);
    for (const InputBand& band : generator.profile().bands()) digest.add(band);
    if (!parts.animation || !parts.model) return digest.value();
    digest.add(parts.animation->description().parameters, parts.animation->description().layers);
    for (const Clip& clip : parts.model->clips) {
        if (plays_clip(*parts.animation, clip.name())) digest.add(clip);
    }
    if (parts.animation->has_sources()) digest.add(sum_of_databases(*parts.model));
    return digest.value();
}

}  // namespace lope
