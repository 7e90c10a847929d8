#include <lope/controller/controller.hpp>

#include "controller/limits.hpp"
#include "controller/posture.hpp"
#include "controller/prefetch.hpp"
#include "controller/refuse.hpp"
#include "controller/stance.hpp"
#include "controller/sweep.hpp"
#include "controller/velocity.hpp"

#include <fmt/format.h>

namespace lope {
namespace {

Vector3f bounded(const Vector3f& velocity) {
    const Vector3f most = Vector3f::Constant(largest_input);
    if (length_squared(velocity) > largest_input * largest_input)
        return without_dust(velocity.cwiseMax(-most).cwiseMin(most));
    return without_dust(velocity);
}

/// One character's tick.
class Move {
public:
    Move(const ControllerSettings& settings, ControllerState& state, const ControllerInput& input,
         const TickScene& scene, Surroundings& surroundings)
        : settings_(settings),
          state_(state),
          scene_(scene),
          solver_(surroundings, scene),
          pipeline_(settings, state, scene),
          plan_{input, {}, settings.gravity} {}

    MoveReport run(float walkable, float steepest, const CrowdGrid* crowd, Prefetch next) {
        next.some();
        if (!is_plainly_sound(plan_.input))
            report_.refused = refuse_faults(plan_, {{}, {}, settings_.gravity});
        solver_.walkable = walkable;
        solver_.steepest = steepest;
        change_posture();
        begin();
        prepare();
        Way way = integrate();
        next.some();
        if (crowd) way.rest += share_room(*crowd, way);
        next.some();
        const Vector3f start = solver_.capsule.centre;
        const Vector3f unhindered = solver_.kinematic + solver_.dynamic;
        if (has_nothing_to_watch_for(way)) {
            take_plain_step(way);
        } else {
            TriggerSense triggers;
            sweep(solver_, way, pipeline_, triggers, report_);
            report_triggers(solver_, triggers, state_);
            report_.overflow = report_.overflow || triggers.overflow;
        }
        next.some();
        arrive(start, way.carry);
        next.some();
        tell(unhindered);
        if (!pipeline_.empty()) finish();
        return {report_.refused, report_.overflow};
    }

private:
    /// True in most ticks. It asks of the very box that `sweep` would, or the cache could change the answer.
    bool has_nothing_to_watch_for(const Way& way) {
        return plain_ && pipeline_.empty() && state_.triggers.size == 0 && is_one_step(solver_, way) &&
               solver_.world.is_plain(swept(standing_reach(solver_), way.carry + way.steer + way.rest));
    }

    void take_plain_step(const Way& way) {
        const Vector3f start = solver_.capsule.centre;
        take_step(solver_, way);
        if (length_squared(solver_.capsule.centre - start) <= solver_.stride * solver_.stride) return;
        // A climb, or a way out of something, may have gone beyond that box.
        TriggerSense triggers;
        sense_step(solver_, start, triggers);
        report_triggers(solver_, triggers, state_);
        report_.overflow = report_.overflow || triggers.overflow;
    }

    /// What the input does before the character looks at the world.
    void change_posture() {
        const ControllerInput& input = plan_.input;
        take_place();
        const bool sized = state_.height <= state_.wished_height && state_.radius <= state_.wished_radius;
        if (input.height > 0 || input.radius > 0 || !sized) shrink(state_, input);
    }

    /// A turn shifts the feet, so it comes first: a teleport has the last word on where they are.
    void take_place() {
        const ControllerInput& input = plan_.input;
        if (length_squared(input.up) > 0) turn_up(state_, input.up);
        if (input.teleport) teleport(state_, input.destination);
    }

    void begin() {
        const LocalFrame frame = frame_of(state_);
        Filter filter = scene_.filter;
        filter.layers &= settings_.collides_with;
        solver_.world.begin(scene_.world, scene_.tick, frame, filter,
                            into(frame, state_.velocity) * scene_.dt, scene_.cache != nullptr);
        const Vector3f feet = feet_in(frame, state_);
        const float radius = state_.radius;
        const float skin = settings_.skin;
        solver_.capsule = {feet + Vector3f(0, radius, 0), state_.height - 2 * radius, radius + skin};
        solver_.skin = skin;
        solver_.spare_skin = most_skin_lost * skin;
        // The longest chord of the skin that misses the capsule.
        solver_.stride = std::min(2 * std::sqrt(skin * (2 * radius + skin)), (radius + skin) / 2);
        if (const float rise = 0.8F * tallest_rise(solver_.capsule); solver_.stride * solver_.steepest > rise)
            solver_.stride = rise / solver_.steepest;
        solver_.step_height = std::max(settings_.step_height, smallest_step);
        solver_.placed = !state_.grounded && state_.ground.air_time == 0;
        solver_.was_crushed = state_.crushed;
        solver_.anchor = solver_.capsule.centre;
        const Ground& ground = state_.ground;
        solver_.footing = {state_.support,
                           ground.collider,
                           into(frame, ground.point - frame.place.position),
                           into(frame, ground.normal),
                           into(frame, ground.surface_normal),
                           feet.y() + state_.step_base};
        solver_.kinematic = into(frame, state_.kinematic_velocity);
        solver_.dynamic = into(frame, state_.dynamic_velocity);
        plain_ = solver_.world.is_plain(standing_reach(solver_));
    }

    void prepare() {
        plan_.traction = state_.grounded ? settings_.ground : settings_.air;
        if (plan_.input.own_traction) plan_.traction = plan_.input.traction;
        if (plain_ && scene_.processors.empty()) return;
        pipeline_.collect(solver_);
        if (pipeline_.empty()) return;
        const MovePlan before = plan_;
        pipeline_.run(&Processor::prepare, plan_);
        if (const char* name = refuse_faults(plan_, before); !report_.refused) report_.refused = name;
        report_.overflow = pipeline_.overflow();
        if (plan_.input.up == before.input.up) return;
        // The world was gathered in the frame of the old up.
        take_place();
        begin();
    }

    /// Advances the velocities, and returns the way that they would take the character.
    Way integrate() {
        const ControllerInput& input = plan_.input;
        const LocalFrame& frame = solver_.world.frame();
        const float dt = scene_.dt;
        solver_.snap = input.snap;
        solver_.flies = input.fly;
        Way way{ride()};
        if (plan_.blocked) {
            solver_.kinematic = solver_.dynamic = Vector3f::Zero();
            return way;
        }
        Vector3f wished = without_dust(into(frame, input.velocity));
        if (input.clear_dynamic) solver_.dynamic.setZero();
        if (input.keep_level < 1 || input.keep_vertical < 1) {
            const Vector3f kept(input.keep_level, input.keep_vertical, input.keep_level);
            solver_.kinematic = without_dust(solver_.kinematic.cwiseProduct(kept));
            solver_.dynamic = without_dust(solver_.dynamic.cwiseProduct(kept));
        }
        Vector3f acceleration(0, -plan_.gravity * input.gravity_scale, 0);
        take_own_pushes(acceleration);
        if (!input.fly) wished.y() = solver_.kinematic.y() = 0;
        if (input.external) {
            const float per_kilogram = 1 / settings_.mass;
            solver_.dynamic += into(frame, input.add_velocity + input.impulse * per_kilogram);
            acceleration += into(frame, input.force * per_kilogram);
        }
        if (solver_.grounded()) leave_or_stay(wished, acceleration);

        if (input.instant) solver_.kinematic = wished;
        const Vector3f steered = input.instant
                                     ? Vector3f(wished * dt)
                                     : steer_velocity(solver_.kinematic, wished, plan_.traction, dt);
        way.steer = level_part(steered);
        way.rest = {0, steered.y(), 0};
        Vector3f wind = into(frame, plan_.wind);
        if (solver_.grounded()) wind.y() = 0;
        if (length_squared(solver_.dynamic) + length_squared(acceleration) + length_squared(wind) > 0) {
            way.rest += drive_velocity(solver_.dynamic, acceleration, wind, plan_.traction, dt);
        }
        return way;
    }

    void take_own_pushes(Vector3f& acceleration) {
        const ControllerInput& input = plan_.input;
        const Vector3f any =
            input.kinematic_change.cwiseAbs() + input.dynamic_change.cwiseAbs() + input.thrust.cwiseAbs();
        if (length_squared(any) < 1e-20F) return;
        const LocalFrame& frame = solver_.world.frame();
        solver_.kinematic = without_dust(solver_.kinematic + into(frame, input.kinematic_change));
        solver_.dynamic = without_dust(solver_.dynamic + into(frame, input.dynamic_change));
        acceleration += without_dust(into(frame, input.thrust));
    }

    /// How far the ground carries the character in this tick.
    Vector3f ride() {
        if (!solver_.grounded() || !plan_.input.ride) return Vector3f::Zero();
        belt_ = into(solver_.world.frame(), plan_.surface_velocity);
        if (plain_ && pipeline_.empty()) return Vector3f::Zero();
        const Vector3f feet = solver_.capsule.centre - Vector3f(0, state_.radius, 0);
        const Body ground = find_body(solver_, solver_.footing.collider, feet, false);
        if (settings_.turn_with_platform) platform_yaw_ = ground.yaw;
        // A belt is only known of in the tick after landing on it.
        if (length_squared(belt_) > 0)
            join_ground(ground.carry / scene_.dt + belt_ -
                        into(solver_.world.frame(), state_.ground.velocity));
        return ground.carry + belt_ * scene_.dt;
    }

    /// Makes the dynamic velocity relative to ground that it has come onto. It never grows by this: such
    /// ground takes the character along at once, as it would if walked onto.
    void join_ground(const Vector3f& velocity) {
        const Vector3f relative = solver_.dynamic - level_part(velocity);
        if (length_squared(relative) < length_squared(solver_.dynamic)) solver_.dynamic = relative;
    }

    /// The ground takes all that points down, unless something lifts the character off it.
    void leave_or_stay(Vector3f& wished, Vector3f& acceleration) {
        Vector3f& dynamic = solver_.dynamic;
        dynamic.y() = std::max(dynamic.y(), 0.0F) + plan_.input.jump;
        const float updraught = plan_.traction.drag * into(solver_.world.frame(), plan_.wind).y();
        // A lift too weak to last out the tick is no jump.
        const float lift = dynamic.y() + (acceleration.y() + updraught) * scene_.dt / 2;
        if (lift > 1e-4F || wished.y() > 0) {
            solver_.footing.support = Support::none;
            plan_.traction.dynamic_friction = settings_.air.dynamic_friction;
            return;
        }
        dynamic.y() = acceleration.y() = wished.y() = solver_.kinematic.y() = 0;
    }

    Vector3f share_room(const CrowdGrid& crowd, const Way& way) {
        const float distance = length(Vector3f(way.steer + way.rest));
        crowd.find_fences(member_of(scene_.character, settings_, state_), solver_.world.frame(), distance,
                          scene_.dt, solver_.fences);
        report_.overflow = report_.overflow || solver_.fences.overflow;
        return solver_.fences.shove;
    }

    /// Writes the solver's result into the state.
    void arrive(const Vector3f& start, const Vector3f& carry) {
        const LocalFrame& frame = solver_.world.frame();
        const float per_second = 1 / scene_.dt;
        Vector3f move = solver_.capsule.centre - start;
        state_.velocity = without_dust(out_of(frame, move - solver_.recovered) * per_second);
        if (state_.wished_radius > state_.radius || state_.wished_height > state_.height) {
            move += grow(state_, settings_, solver_);
        }
        displace(state_, out_of(frame, move));

        // Off the ground, the dynamic velocity is in the world; on it, it is relative to the ground.
        const bool left = state_.grounded && (!solver_.grounded() || solver_.landed);
        if (left) solver_.dynamic += carry * per_second;
        update_ground();
        if (solver_.grounded() && solver_.landed) {
            if (plan_.input.ride) join_ground(ground_velocity_);
            // Speed gathered in the air, as from a steep face, would fight a velocity that is to be had at
            // once.
            if (plan_.input.instant) solver_.dynamic -= level_part(solver_.dynamic);
        }
        state_.kinematic_velocity = without_dust(out_of(frame, solver_.kinematic));
        state_.dynamic_velocity = bounded(out_of(frame, solver_.dynamic));
        state_.crushed = static_cast<bool>(solver_.crusher);
        const ControllerInput& input = plan_.input;
        const bool turns =
            input.look_yaw != 0 || input.look_pitch != 0 || input.turn != 0 || platform_yaw_ != 0;
        if (turns || input.face != ControllerFacing::look || state_.facing != state_.look_yaw) {
            turn_body(state_, settings_, input, platform_yaw_, scene_.dt);
        }
        smooth_stairs();
    }

    void update_ground() {
        const Foothold& footing = solver_.footing;
        state_.support = footing.support;
        state_.grounded = solver_.grounded();
        if (!state_.grounded) {
            state_.ground = {.air_time = state_.ground.air_time + scene_.dt};
            state_.step_base = 0;
            return;
        }
        const LocalFrame& frame = solver_.world.frame();
        const Vector3f feet = solver_.capsule.centre - Vector3f(0, state_.radius, 0);
        std::optional<std::uint32_t> surface = solver_.world.lone_surface(footing.collider);
        if (!surface) {
            const Body body = find_body(solver_, footing.collider, feet, true);
            surface = body.surface;
            ground_velocity_ = body.carry / scene_.dt;
        }
        ground_velocity_ += belt_;
        state_.ground = {out_of(frame, footing.normal),
                         out_of(frame, footing.face),
                         world_point(frame, footing.point),
                         out_of(frame, ground_velocity_),
                         footing.collider,
                         *surface};
        state_.step_base = footing.base - feet.y();
    }

    void smooth_stairs() {
        const float offset = state_.visual_offset - solver_.stair_rise;
        if (std::abs(offset) < 1e-4F) {
            state_.visual_offset = 0;
            return;
        }
        const float most = solver_.step_height + state_.radius;
        state_.visual_offset = std::clamp(offset, -most, most) * decay(settings_.stair_half_life, scene_.dt);
    }

    void tell(const Vector3f& unhindered) {
        if (scene_.events) {
            report_impacts(solver_, ground_velocity_);
            if (!solver_.world.is_plain(grown(reach_of(solver_.capsule), 0.02F))) {
                report_pushes(solver_, settings_, unhindered, plan_.gravity * plan_.input.gravity_scale);
            }
        }
        if (!report_contacts(solver_, state_)) report_.overflow = true;
    }

    void finish() {
        WorldTouches touches;
        MoveEnd end{state_.kinematic_velocity, state_.dynamic_velocity, touches.of(solver_)};
        pipeline_.run(&Processor::finish, end);
        const auto take = [&](Vector3f& velocity, const Vector3f& changed, const char* name) {
            if (is_finite(changed)) {
                velocity = bounded(changed);
            } else if (!report_.refused) {
                report_.refused = name;
            }
        };
        take(state_.kinematic_velocity, end.kinematic_velocity, "kinematic_velocity");
        take(state_.dynamic_velocity, end.dynamic_velocity, "dynamic_velocity");
    }

    const ControllerSettings& settings_;
    ControllerState& state_;
    const TickScene& scene_;
    Solver solver_;
    Pipeline pipeline_;
    MovePlan plan_;
    MoveReport report_;
    /// Whether there is known to be nothing but still meshes where it starts.
    bool plain_ = false;
    float platform_yaw_ = 0;
    Vector3f belt_ = Vector3f::Zero();
    Vector3f ground_velocity_ = Vector3f::Zero();
};

}  // namespace

ControllerCache::ControllerCache() : surroundings_(std::make_unique<Surroundings>()) {}
ControllerCache::ControllerCache(ControllerCache&& other) noexcept = default;
ControllerCache& ControllerCache::operator=(ControllerCache&& other) noexcept = default;
ControllerCache::~ControllerCache() = default;

Result<Controller> Controller::create(const ControllerSettings& settings) {
    Errors errors = check_fields(ControllerSettings::fields(), &settings);
    if (errors.empty() && settings.height < 2 * settings.radius) {
        errors.push_back({"", "height", fmt::format("{:g} is less than twice the radius", settings.height)});
    }
    if (settings.min_pitch > settings.max_pitch) errors.push_back({"", "min_pitch", "is above max_pitch"});
    if (!errors.empty()) return errors;
    Controller controller;
    controller.settings_ = settings;
    // A slope of exactly the limit is walkable, whichever way its normal was rounded.
    const float slope = settings.max_slope + 0.02F * degree;
    controller.walkable_cos_ = cos(slope);
    controller.walkable_tan_ = tan(slope);
    return controller;
}

ControllerState Controller::spawn(const Vector3f& position, float yaw) const {
    ControllerState state;
    if (in_range(position)) state.position = position;
    if (std::isfinite(yaw)) state.look_yaw = state.facing = wrap_angle(yaw);
    state.look_pitch = std::clamp(0.0F, settings_.min_pitch, settings_.max_pitch);
    state.radius = state.wished_radius = settings_.radius;
    state.height = state.wished_height = settings_.height;
    return state;
}

MoveReport Controller::move(ControllerState& state, const ControllerInput& input,
                            const TickScene& scene) const {
    if (!(scene.dt >= 1e-5F && scene.dt <= 10)) return {"dt"};
    if (!(state.radius >= smallest_radius)) return {"radius"};
    const CrowdGrid* crowd = scene.crowd ? scene.crowd->grid_.get() : nullptr;
    Prefetch next;
    if (const ControllerCache* cache = scene.next_cache; cache && cache->surroundings_) {
        next = {cache->surroundings_.get(), Surroundings::bytes_in_use(cache->packets_in_use_)};
    }
    const auto run = [&](Surroundings& surroundings) {
        return Move(settings_, state, input, scene, surroundings)
            .run(walkable_cos_, walkable_tan_, crowd, next);
    };
    if (ControllerCache* cache = scene.cache; cache && cache->surroundings_) {
        const MoveReport report = run(*cache->surroundings_);
        cache->packets_in_use_ = cache->surroundings_->packet_count();
        return report;
    }
    Surroundings surroundings;
    return run(surroundings);
}

}  // namespace lope
