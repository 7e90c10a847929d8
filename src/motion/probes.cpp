#include "motion/probes.hpp"

#include "motion/senses.hpp"
#include "motion/states/steering.hpp"
#include "motion/states/tables.hpp"

#include <algorithm>
#include <cmath>

namespace lope {
namespace {

/// The character's own filter, narrowed to what a Selector picks.
class PickedColliders final : public ColliderFilter {
public:
    PickedColliders(const MotionTick& tick, const Selector& selector, std::int32_t usual)
        : base_(tick.query()), selector_(selector) {
        if (selector.layers == 0 && selector.surface < 0) selector_.surface = usual;
    }

    bool accepts(const Collider& collider) const override {
        if (selector_.layers != 0 && (collider.layers & selector_.layers) == 0) return false;
        if (selector_.surface >= 0 && collider.surface != static_cast<std::uint32_t>(selector_.surface))
            return false;
        return (among == nullptr || among->contains(collider.id)) && base_.filter.accepts(collider);
    }

    Query query(bool triggers = false) const { return {base_.tick, {.custom = this}, triggers}; }

    const ColliderList* among = nullptr;

private:
    Query base_;
    Selector selector_;
};

class OneCollider final : public ColliderFilter {
public:
    explicit OneCollider(ColliderId id) : id_(id) {}
    bool accepts(const Collider& collider) const override { return collider.id == id_; }

private:
    ColliderId id_;
};

/// Notes the lowest id that a filter accepts, and looks at no shapes.
class PlacementSink final : public ShapeSink {
public:
    explicit PlacementSink(const ColliderFilter& filter) : filter_(filter) {}

    void search(const MotionTick& tick, const Vector3f& point, float range) {
        const Vector3f half = Vector3f::Constant(range);
        tick.world().gather({{point - half, point + half}}, tick.query().tick, *this);
    }

    bool begin(const Collider& collider, const ColliderMotion* motion) override {
        if (collider.id < found.id && filter_.accepts(collider)) {
            found = {collider.id, motion ? motion->from : collider.pose, collider.pose, motion != nullptr};
        }
        return false;
    }
    Region local_region() const override { return {}; }
    void add_triangle(const Vector3f& /*a*/, const Vector3f& /*b*/, const Vector3f& /*c*/) override {}
    void add_capsule(const Vector3f& /*a*/, const Vector3f& /*b*/, float /*radius*/) override {}
    void add_box(const Transform& /*place*/, const Vector3f& /*half_size*/) override {}
    void add_hull(std::span<const Vector3f> /*vertices*/, std::span<const Triangle> /*triangles*/) override {}

    Placement found;

private:
    const ColliderFilter& filter_;
};

/// The sine of the 20° that a wall may lean.
constexpr float most_lean = 0.342F;

/// Looks for a ledge in three steps: the wall, its top, and the room to get there.
class LedgeSearch {
public:
    LedgeSearch(const MotionTick& tick, const LedgeProbe& probe, std::string* why)
        : tick_(tick),
          probe_(probe),
          why_(why),
          picked_(tick, probe.walls, any_surface),
          up_(up_direction(tick.body())),
          feet_(tick.body().position),
          radius_(tick.body().radius),
          lowest_(tick.value(probe.min_height)),
          highest_(tick.value(probe.max_height)) {}

    std::optional<Ledge> run() {
        const std::optional<Hit> wall = cast_ahead();
        if (!wall) return because(why_, "no wall within {:.2f} m", tick_.value(probe_.reach));
        const float walkable = cos(tick_.settings().max_slope);
        if (dot(wall->normal, up_) > walkable) return because(why_, "what is ahead is a slope, not a wall");
        const Vector3f onwards = -normalized(flatten(wall->normal, up_));
        const float angle = acos(dot(onwards, heading_of(tick_)));
        if (const float most = tick_.value(probe_.max_angle); angle > most) {
            return because(why_, "the look is {:.0f} degrees off the wall, over {:.0f}", angle / degree,
                           most / degree);
        }
        // From here on, all is as it will be when the tick ends.
        const Vector3f carry = locate(tick_, wall->collider, wall->point, radius_).carry(feet_);
        feet_ += carry;

        const Vector3f across = onwards * (dot(Vector3f(wall->point - feet_), onwards) + 0.8F * radius_);
        float rise = 0;
        const std::optional<Hit> top = cast_down(feet_ + across, rise);
        if (!top) return because(why_, "the wall has no top from {:.2f} to {:.2f} m up", lowest_, highest_);
        if (dot(top->normal, up_) < walkable) return because(why_, "the top is too steep to stand on");
        if (!has_room(rise, across)) return because(why_, "there is no room to get onto the ledge");
        const Quaternionf facing = axis_angle({0, 1, 0}, yaw_towards(tick_.body(), onwards, 0));
        return Ledge{{feet_ - carry + across + up_ * rise, compose(tick_.body().frame, facing)},
                     top->collider};
    }

private:
    /// With a rod from the lowest ledge to the highest, or to the head if that meets a ceiling.
    std::optional<Hit> cast_ahead() const {
        const float thickness = radius_ / 4;
        const Vector3f move = heading_of(tick_) * (radius_ - thickness + tick_.value(probe_.reach));
        const float low = std::max(lowest_, 1.5F * thickness);
        for (const float high : {highest_, std::min(highest_, tick_.body().height - thickness)}) {
            const Capsule rod{feet_ + up_ * low, feet_ + up_ * std::max(high, low), thickness};
            std::optional<Hit> hit = cast_capsule(tick_.world(), rod, move, picked_.query());
            if (!hit || hit->distance > 0) return hit;
        }
        return std::nullopt;
    }

    /// Lowers the capsule's bottom sphere. Where that starts in something, as over a window, it starts lower.
    std::optional<Hit> cast_down(const Vector3f& foot, float& rise) const {
        const float skin = tick_.settings().skin;
        const float top = highest_ + 2 * skin;
        const float bottom = lowest_ - 2 * skin;
        for (int i = 0; i < 3; ++i) {
            const float start = top - (top - bottom) * static_cast<float>(i) / 3;
            std::optional<Hit> hit = cast_sphere(tick_.world(), foot + up_ * (start + radius_ + skin),
                                                 radius_ + skin, up_ * (bottom - start), picked_.query());
            if (hit && hit->distance == 0) continue;
            if (hit) rise = start - hit->distance + skin;
            return hit;
        }
        return std::nullopt;
    }

    bool has_room(float rise, const Vector3f& across) const {
        const float asked = tick_.value(probe_.clearance);
        const float height = std::max(asked > 0 ? asked : tick_.body().height, 2 * radius_);
        const auto at = [&](const Vector3f& feet, float radius) {
            return Capsule{feet + up_ * radius_, feet + up_ * (height - radius_), radius};
        };
        const Vector3f above = feet_ + up_ * rise;
        const Query query = tick_.query();
        // The way there is tested a little thinner, since the controller slides past what it only brushes.
        return overlap(tick_.world(), at(above + across, radius_), {}, query) == 0 &&
               !cast_capsule(tick_.world(), at(feet_, 0.8F * radius_), up_ * rise, query) &&
               !cast_capsule(tick_.world(), at(above, 0.8F * radius_), across, query);
    }

    const MotionTick& tick_;
    const LedgeProbe& probe_;
    std::string* why_;
    PickedColliders picked_;
    Vector3f up_;
    Vector3f feet_;
    float radius_;
    float lowest_;
    float highest_;
};

}  // namespace

const FieldTable& Selector::fields() {
    static constexpr Field list[] = {
        LOPE_FIELD(Selector, layers,
                   .help = "A bit for each layer, of which the collider must be on one. Zero is not set"),
        LOPE_FIELD(Selector, surface, .min = -1, .help = "The surface that it must have. -1 is not set"),
    };
    static constexpr auto table = make_table<Selector>(list);
    return table;
}

const FieldTable& LedgeProbe::fields() {
    using S = LedgeProbe;
    static constexpr Field list[] = {
        LOPE_AMOUNT(S, min_height, "m", "The lowest ledge, from the feet"),
        LOPE_AMOUNT(S, max_height, "m", "The highest ledge, from the feet"),
        LOPE_AMOUNT(S, reach, "m", "The furthest that the wall may be from the capsule"),
        LOPE_FIELD(S, max_angle, .unit = "rad", .min = 0, .max = 90 * degree,
                   .help = "The most that the look may be from straight at the wall"),
        LOPE_AMOUNT(S, clearance, "m", "The room needed on top. Zero is the character's height"),
        LOPE_FIELD(S, walls, .help = "What can be climbed"),
    };
    static constexpr auto table = make_table<S>(list);
    return table;
}

Vector3f Placement::carry(const Vector3f& point) const {
    if (!moves) return Vector3f::Zero();
    const Vector3f arm = point - from.position;
    return (to.position - from.position) + (rotate(turn(), arm) - arm);
}

Quaternionf Placement::turn() const {
    return normalized(compose(to.rotation, inverse(from.rotation)));
}

Placement locate(const MotionTick& tick, ColliderId id, const Vector3f& point, float range) {
    const OneCollider only(id);
    PlacementSink sink(only);
    if (id != no_collider) sink.search(tick, point, range);
    return sink.found;
}

std::optional<Placement> find_touched(const MotionTick& tick, const Selector& selector, std::int32_t usual,
                                      bool solids) {
    const ControllerState& body = tick.body();
    for (const ColliderList* list : {&body.triggers, &body.contacts}) {
        if (list->size == 0 || (list == &body.contacts && !solids)) continue;
        PickedColliders picked(tick, selector, usual);
        picked.among = list;
        PlacementSink sink(picked);
        sink.search(tick, middle_of(body), body.height / 2 + 2 * tick.settings().skin);
        if (sink.found.id != no_collider) return sink.found;
    }
    return std::nullopt;
}

std::optional<Hit> cast_at(const MotionTick& tick, ColliderId id, const Vector3f& from,
                           const Vector3f& move) {
    const OneCollider only(id);
    return cast_ray(tick.world(), from, move, {tick.query().tick, {.custom = &only}, true});
}

float water_depth(const MotionTick& tick, const Selector& water) {
    constexpr float deepest = 100;
    const ControllerState& body = tick.body();
    if (body.triggers.size == 0) return 0;
    PickedColliders picked(tick, water, water_surface);
    picked.among = &body.triggers;
    const Vector3f column = up_direction(body) * deepest;
    const std::optional<Hit> hit =
        cast_ray(tick.world(), body.position + column, -column, picked.query(true));
    return hit ? std::max(deepest - hit->distance, 0.0F) : 0.0F;
}

std::optional<Wall> find_wall(const MotionTick& tick, const Selector& walls, const Vector3f& direction,
                              float reach) {
    const ControllerState& body = tick.body();
    const Vector3f up = up_direction(body);
    const Vector3f middle = middle_of(body);
    const PickedColliders picked(tick, walls, any_surface);
    const std::optional<Hit> hit =
        cast_ray(tick.world(), middle, direction * (body.radius + reach), picked.query());
    if (!hit || std::abs(dot(hit->normal, up)) > most_lean) return std::nullopt;
    const Vector3f normal = normalized(flatten(hit->normal, up));
    const Vector3f carry = locate(tick, hit->collider, hit->point, body.radius).carry(middle);
    return Wall{normal, dot(Vector3f(middle + carry - hit->point), normal) - body.radius, carry / tick.dt()};
}

std::optional<Wall> nearest_wall(const MotionTick& tick, const Selector& walls, float reach,
                                 std::string* why) {
    const ControllerState& body = tick.body();
    const Vector3f up = up_direction(body);
    const Vector3f middle = middle_of(body);
    const PickedColliders picked(tick, walls, any_surface);
    Hit hits[4];
    const std::size_t count =
        overlap(tick.world(), {middle, middle, body.radius + reach}, hits, picked.query());
    for (const Hit& hit : std::span(hits, std::min(count, std::size(hits)))) {
        const Vector3f direction = -normalized(flatten(hit.normal, up));
        if (length_squared(direction) == 0) continue;
        // Past a wall's end the nearest point is on its edge, and the way to it is not square to any face.
        std::optional<Wall> wall = find_wall(tick, walls, direction, reach + body.radius / 2);
        if (wall && dot(wall->normal, direction) < -0.95F) return wall;
    }
    return because(why, "no wall within {:.2f} m", reach);
}

void check_ledge(const LedgeProbe& probe, Errors& errors) {
    const Number& least = probe.min_height;
    const Number& most = probe.max_height;
    if (least.data.empty() && most.data.empty() && least.value > most.value)
        errors.push_back(
            {"", "min_height", fmt::format("{} is above max_height, {}", least.value, most.value)});
}

std::optional<Ledge> find_ledge(const MotionTick& tick, const LedgeProbe& probe, std::string* why) {
    return LedgeSearch(tick, probe, why).run();
}

}  // namespace lope
