#include <lope/character/feet.hpp>
#include <lope/character/view.hpp>

#include "character/view_place.hpp"
#include "character/view_pose.hpp"
#include "character/view_world.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>

namespace lope {
namespace {

/// Where `Character::ticks_since_placed` stops counting.
constexpr std::int64_t oldest_placing = 255;

void copy_block(ConstState from, State to) {
    std::memcpy(to.data(), from.data(), to.size());
}

bool same_bytes(ConstState a, ConstState b) {
    return b.empty() || std::memcmp(a.data(), b.data(), b.size()) == 0;
}

bool is_slight(const ViewPlace& gap) {
    const float angles = std::abs(gap.facing) + std::abs(gap.look_yaw) + std::abs(gap.look_pitch);
    const float tilt = std::abs(gap.frame.x()) + std::abs(gap.frame.y()) + std::abs(gap.frame.z());
    return length(gap.position) + std::abs(gap.height) + angles + tilt < 1e-5F;
}

}  // namespace

/// What is drawn is a function of the states at hand, plus an offset. Whenever news changes that function,
/// the change at the time last drawn goes into the offset, which fades.
class CharacterView::Data {
public:
    Data(const Character& character, const ViewSettings& settings, std::optional<FootRig> feet)
        : character_(character),
          settings_(settings),
          pose_(character, std::move(feet)),
          before_(character.layout()),
          now_(character.layout()),
          ahead_(character.layout()) {}

    void update(ConstState state, const TickScene& scene, ViewInput input) {
        if (state.size() < character_.layout().size()) return;
        if (!std::isfinite(input.fraction)) input.fraction = 1;
        input.fraction = std::clamp(input.fraction, input.pending ? 0.0F : -1e6F, 1.0F);
        if (scene.tick == tick_) correct(state, scene);

        appearance_.cut = !follows(state, scene.tick);
        if (appearance_.cut) {
            start(state, scene);
        } else if (scene.tick != tick_) {
            advance(state, scene);
        }
        steer(scene, input);
        input_ = input;

        const double time = static_cast<double>(tick_) - 1 + input.fraction;
        const float seconds =
            appearance_.cut ? 0.0F : static_cast<float>(std::max(time - time_, 0.0)) * scene.dt;
        time_ = time;
        fade(seconds);
        show(scene, seconds);
    }

    void correct(ConstState state, const TickScene& scene) {
        if (state.size() < character_.layout().size() || scene.tick != tick_) return;
        if (!started_ || same_bytes(state, now_)) return;
        const ViewPlace gap = gap_between(place_of(body()), place_of(character_.body(state)));
        if (!follows(state, tick_) || character_.ticks_since_placed(state) == 0 ||
            !(length(gap.position) <= settings_.max_correction)) {
            cut();
            return;
        }
        const ViewPlace shown = place();
        const bool reposes = !same_bytes(character_.animation_state(state), character_.animation_state(now_));
        if (reposes) pose_.begin_correction(moment());
        before_place_ = moved_by(before_place_, gap);
        if (reposes) copy_block(state, before_);
        copy_block(state, now_);
        if (input_.pending) look_ahead(scene, input_);
        if (reposes) pose_.end_correction(moment());
        offset_ = moved_by(offset_, gap_between(place(), shown));
    }

    void cut() { started_ = false; }
    const Appearance& appearance() const { return appearance_; }
    const FeetState& feet() const { return pose_.feet(); }

private:
    const ControllerState& body() const { return character_.body(now_); }
    ControllerSettings own_settings() const { return character_.controller_settings(now_); }

    /// Whether a state goes on from the last one, with no teleport or spawn between.
    bool follows(ConstState state, Tick tick) const {
        const std::int64_t ticks = static_cast<std::int64_t>(tick) - tick_;
        if (!started_ || ticks < 0 || ticks >= oldest_placing) return false;
        return character_.ticks_since_placed(state) ==
               std::min(character_.ticks_since_placed(now_) + ticks, oldest_placing);
    }

    void start(ConstState state, const TickScene& scene) {
        copy_block(state, before_);
        copy_block(state, now_);
        before_place_ = place_of(body());
        tick_ = scene.tick;
        ticks_apart_ = 1;
        offset_ = {};
        pose_.reset();
        started_ = true;
        foreseen_ = false;
    }

    void advance(ConstState state, const TickScene& scene) {
        std::swap(before_, now_);
        copy_block(state, now_);
        before_place_ = place_of(character_.body(before_));
        ticks_apart_ = static_cast<float>(scene.tick - tick_);
        tick_ = scene.tick;
        foreseen_ = false;
        if (!input_.pending) return;

        const Ride was = ride_;
        const Ride ride = ride_of(body(), own_settings(), scene);
        if (ride.ground != was.ground) {
            offset_.position += ride.carry - was.next_carry;
            offset_.look_yaw += ride.yaw - was.yaw;
            offset_.facing += ride.yaw - was.yaw;
        }
        if (ticks_apart_ > 1) return;
        // A rider follows its ground exactly, so only the error in its own move fades.
        Vector3f error = visual_position(character_.body(ahead_)) - visual_position(body());
        if (ride.ground == was.ground) error -= was.next_carry - ride.carry;
        offset_.position += error * input_.fraction;
    }

    /// Takes this frame's pending input.
    void steer(const TickScene& scene, const ViewInput& input) {
        if (input.pending.has_value() != input_.pending.has_value()) {
            // A predicted character is a tick further on.
            const Vector3f step = (visual_position(body()) - before_place_.position) / ticks_apart_;
            offset_.position += input.pending ? Vector3f(-step) : step;
            foreseen_ = false;
        }
        if (!input.pending || (foreseen_ && input.pending == input_.pending)) return;
        const bool revises = foreseen_;
        const Vector3f expected = visual_position(character_.body(ahead_));
        look_ahead(scene, input);
        if (revises)
            offset_.position += (expected - visual_position(character_.body(ahead_))) * input_.fraction;
    }

    /// Runs the next tick on a copy, as it will be if the input stays as it is.
    void look_ahead(const TickScene& scene, const ViewInput& input) {
        const RetimedWorld world(scene.world, scene.tick, 2);
        const TickScene next{.world = world,
                             .dt = scene.dt,
                             .tick = scene.tick + 1,
                             .character = scene.character,
                             .cache = &cache_,
                             .crowd = scene.crowd,
                             .filter = scene.filter,
                             .processors = scene.processors};
        copy_block(now_, ahead_);
        character_.tick(ahead_, input.pending.value_or(Command{}), {}, next, {input.host});
        if (!follows(ahead_, tick_ + 1)) copy_block(now_, ahead_);
        ride_ = ride_of(body(), own_settings(), scene);
        foreseen_ = true;
    }

    /// How far the time shown is from `before_` to `now_`.
    float progress() const { return std::max(1 - (1 - input_.fraction) / ticks_apart_, 0.0F); }

    ViewPlace place() const {
        if (input_.pending)
            return predicted_place(body(), character_.body(ahead_), *input_.pending, ride_, input_.fraction);
        const ViewPlace now = place_of(body());
        return moved_by(now, gap_between(now, before_place_), 1 - progress());
    }

    Moment moment() const {
        const ConstState now = character_.animation_state(now_);
        if (input_.pending) return {now, character_.animation_state(ahead_), input_.fraction};
        return {character_.animation_state(before_), now, progress()};
    }

    void fade(float seconds) {
        const float share =
            settings_.correction_half_life > 0 ? decay(settings_.correction_half_life, seconds) : 0.0F;
        offset_ = is_slight(offset_) ? ViewPlace{} : moved_by({}, offset_, share);
        pose_.fade(share);
    }

    /// A fading correction must not take a camera through a wall.
    void keep_clear(const ViewPlace& place, const TickScene& scene) {
        const float radius = body().radius / 2;
        const float size = length(offset_.position);
        if (size <= radius) return;
        Query query{scene.tick, scene.filter};
        query.filter.layers &= own_settings().collides_with;
        const Vector3f head = place.position + up_direction(body()) * (place.height - body().radius);
        const std::optional<Hit> hit = cast_sphere(scene.world, head, radius, offset_.position, query);
        if (hit) offset_.position *= hit->distance / size;
    }

    void show(const TickScene& scene, float seconds) {
        const ViewPlace exact = place();
        keep_clear(exact, scene);
        const ViewPlace shown = moved_by(exact, offset_);
        const ControllerSettings limits = own_settings();
        ControllerState drawn;
        drawn.frame = shown.frame;
        drawn.facing = shown.facing;
        drawn.look_yaw = shown.look_yaw;
        drawn.look_pitch = std::clamp(shown.look_pitch, limits.min_pitch, limits.max_pitch);

        appearance_.place = {shown.position, body_rotation(drawn)};
        appearance_.look = look_rotation(drawn);
        appearance_.look_yaw = drawn.look_yaw;
        appearance_.look_pitch = drawn.look_pitch;
        appearance_.height = shown.height;
        appearance_.animation = moment();
        appearance_.pose = pose_.animate(appearance_.animation, time_, input_.pose_interval, scene);
        if (input_.place_feet && !appearance_.pose.empty()) {
            pose_.place_feet(now_, scene, appearance_.place, std::max(input_.fraction, 0.0F), seconds);
        } else {
            pose_.free_feet();
        }
    }

    Character character_;
    ViewSettings settings_;
    ViewPose pose_;
    ControllerCache cache_;

    /// The last two states that were given, and the one that the pending input would make.
    StateBlock before_;
    StateBlock now_;
    StateBlock ahead_;
    ViewPlace before_place_;
    Ride ride_;
    Tick tick_ = 0;
    float ticks_apart_ = 1;
    bool started_ = false;
    /// Whether `ahead_` and `ride_` belong to `now_`.
    bool foreseen_ = false;

    /// Of the last frame. The time is in ticks.
    ViewInput input_;
    double time_ = 0;
    ViewPlace offset_;
    Appearance appearance_;
};

const FieldTable& ViewSettings::fields() {
    static constexpr Field list[] = {
        LOPE_FIELD(ViewSettings, correction_half_life, .unit = "s", .min = 0, .max = 10,
                   .help = "How quickly a correction fades. Zero shows it at once"),
        LOPE_FIELD(ViewSettings, max_correction, .unit = "m", .min = 0,
                   .help = "A larger correction is a cut"),
    };
    static constexpr auto table = make_table<ViewSettings>(list);
    return table;
}

Result<CharacterView> CharacterView::create(const Character& character, const ViewSettings& settings,
                                            std::optional<FootRig> feet) {
    if (Errors errors = check_fields(ViewSettings::fields(), &settings); !errors.empty()) return errors;
    const std::optional<Model>& model = character.description().model;
    const std::size_t joints = model ? model->skeleton.size() : 0;
    if (feet && feet->joint_count() != joints) {
        return Error{"", "feet",
                     fmt::format("is for {} joints, but the model has {}", feet->joint_count(), joints)};
    }
    std::string no_feet;
    if (model && !feet) {
        const Result<FootRig> found = make_foot_rig(*model);
        if (found) feet = *found;
        no_feet = to_string(found.errors());
    }
    Result<CharacterView> view = CharacterView(std::make_unique<Data>(character, settings, std::move(feet)));
    if (!no_feet.empty()) view.warn({"", "feet", "they will not be placed: " + no_feet});
    return view;
}

CharacterView::CharacterView(std::unique_ptr<Data> data) : data_(std::move(data)) {}
CharacterView::CharacterView(CharacterView&& other) noexcept = default;
CharacterView& CharacterView::operator=(CharacterView&& other) noexcept = default;
CharacterView::~CharacterView() = default;

const Appearance& CharacterView::update(ConstState state, const TickScene& scene, const ViewInput& input) {
    data_->update(state, scene, input);
    return data_->appearance();
}

void CharacterView::correct(ConstState state, const TickScene& scene) {
    data_->correct(state, scene);
}

void CharacterView::cut() {
    data_->cut();
}

const Appearance& CharacterView::appearance() const {
    return data_->appearance();
}

const FeetState& CharacterView::feet() const {
    return data_->feet();
}

}  // namespace lope
