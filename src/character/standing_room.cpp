#include <lope/character/behaviour.hpp>

#include "character/escort.hpp"

#include <algorithm>

namespace lope {
namespace {

class RoomFinder {
public:
    RoomFinder(const Character& character, ConstState state, const TickScene& scene, const Vector3f& from)
        : world_(scene.world),
          settings_(character.controller_settings(state)),
          query_(capsule_query(settings_, scene)),
          frame_(character.body(state).frame),
          up_(rotate(frame_, Vector3f::UnitY())),
          from_(from),
          radius_(settings_.radius + settings_.skin) {
        // From as high as it can, so as to see over stairs and up slopes.
        const float rise = settings_.height / 2;
        const std::optional<Hit> roof = cast_sphere(world_, from, probe_radius, up_ * rise, query_);
        eye_ = from + up_ * (roof ? 0.9F * roof->distance : rise);
    }

    /// Starts at a wish, and steps out of walls.
    std::optional<Vector3f> near(const Vector3f& wish) const {
        const Vector3f way = flatten(wish - eye_, up_);
        const std::optional<Hit> wall = cast_sphere(world_, eye_, probe_radius, way, query_);
        Vector3f point = eye_ + (wall ? Vector3f(normalized(way) * wall->distance) : way);
        for (int attempt = 0; attempt < 4; ++attempt) {
            const std::optional<Vector3f> ground = ground_under(point);
            if (!ground) return std::nullopt;
            // The controller takes a step or a slope under the capsule in its stride.
            Capsule upper = capsule_at(*ground);
            upper.a += up_ * std::min(settings_.step_height, settings_.height - 2 * settings_.radius);
            std::array<Hit, 1> hit;
            if (overlap(world_, upper, hit, query_) == 0) return lowered(upper);
            const Vector3f out = flatten(hit[0].normal, up_);
            if (length(out) < 0.5F) return std::nullopt;
            point += out * ((settings_.skin - hit[0].distance) / length_squared(out));
        }
        return std::nullopt;
    }

    /// Tries rings about a wish, the nearest first.
    std::optional<Vector3f> around(const Vector3f& wish, float range) const {
        constexpr int ways = 12;
        const int rings = static_cast<int>(std::min(range / radius_ + 1, 16.0F));
        for (int ring = 1; ring <= rings; ++ring) {
            std::optional<Vector3f> best;
            for (int way = 0; way < ways; ++way) {
                const float angle = 2 * pi * static_cast<float>(way) / ways;
                const float reach = range * static_cast<float>(ring) / static_cast<float>(rings);
                const auto feet = near(wish + rotate(frame_, Vector3f(sin(angle), 0, cos(angle))) * reach);
                if (feet && (!best || length_squared(*feet - from_) < length_squared(*best - from_)))
                    best = feet;
            }
            if (best) return best;
        }
        return std::nullopt;
    }

private:
    static constexpr float probe_radius = 0.03F;

    Capsule capsule_at(const Vector3f& feet) const {
        return {feet + up_ * radius_, feet + up_ * (settings_.height + 2 * settings_.skin - radius_),
                radius_};
    }

    std::optional<Vector3f> ground_under(const Vector3f& point) const {
        const Vector3f drop = up_ * (dot(from_ - point, up_) - settings_.height);
        const std::optional<Hit> hit = cast_ray(world_, point, drop, query_);
        if (!hit || hit->distance == 0 || dot(hit->normal, up_) < cos(settings_.max_slope))
            return std::nullopt;
        return hit->point;
    }

    /// Lets the bottom of a capsule that was lifted come down to rest, and checks the whole of it there.
    std::optional<Vector3f> lowered(const Capsule& upper) const {
        const float drop = settings_.step_height + radius_;
        const std::optional<Hit> hit = cast_sphere(world_, upper.a, radius_, up_ * -drop, query_);
        if (!hit) return std::nullopt;
        Vector3f feet = upper.a - up_ * (hit->distance + settings_.radius);
        const Capsule whole{feet + up_ * settings_.radius, feet + up_ * (settings_.height - settings_.radius),
                            settings_.radius};
        if (overlap(world_, whole, {}, query_) > 0) return std::nullopt;
        return feet;
    }

    const CollisionWorld& world_;
    ControllerSettings settings_;
    Query query_;
    Quaternionf frame_;
    Vector3f up_;
    Vector3f from_;
    float radius_;  ///< With the skin.
    Vector3f eye_;
};

}  // namespace

std::optional<Vector3f> find_standing_room(const Character& character, ConstState state,
                                           const TickScene& scene, const RoomSearch& search) {
    if (!is_finite(search.from) || !is_finite(search.wish)) return std::nullopt;
    const RoomFinder finder(character, state, scene, search.from);
    std::optional<Vector3f> feet = finder.near(search.wish);
    if (feet || !(search.range > 0 && std::isfinite(search.range))) return feet;
    return finder.around(search.wish, search.range);
}

}  // namespace lope
