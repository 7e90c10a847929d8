#include <lope/collision/queries.hpp>

#include "collision/gatherer.hpp"

#include <tuple>
#include <utility>

namespace lope {
namespace {

/// A capsule, and the frame in which it is upright at the origin.
struct Stood {
    LocalFrame frame;
    Upright capsule;
};

Stood stand_up(const Capsule& capsule) {
    const Vector3f axis = capsule.b - capsule.a;
    const Vector3f up(0, 1, 0);
    return {{capsule.a, rotation_between(up, normalized(axis, up))},
            {Vector3f::Zero(), length(axis), capsule.radius}};
}

bool is_capsule(const Capsule& capsule) {
    return in_range(capsule.a) && in_range(capsule.b) && capsule.radius >= 0 && capsule.radius <= farthest;
}

/// Finds one contact for each collider, and hands it to `found`.
class EachCollider : public Gatherer {
public:
    EachCollider(const Stood& stood, const Region& region, const Query& query)
        : Gatherer(stood.frame, region, packets_), stood_(stood), query_(query) {}

    void search(const CollisionWorld& world) {
        run(world, query_.tick);
        finish_collider();
    }

protected:
    ~EachCollider() = default;

    /// `face` is the normal of the face that was touched, if any, and otherwise the hit's own.
    virtual void found(Hit hit, const Vector3f& face) = 0;

    const Upright& capsule() const { return stood_.capsule; }

    Contact best;

private:
    bool wants(const Collider& collider, const ColliderMotion* /*motion*/) final {
        if ((collider.trigger && !query_.triggers) || !query_.filter.accepts(collider)) return false;
        flush();
        finish_collider();
        surface_ = collider.surface;
        return true;
    }

    void finish_collider() {
        if (!best) return;
        const LocalFrame& frame = stood_.frame;
        found(
            {best.value, world_point(frame, best.point), out_of(frame, best.normal), best.collider, surface_},
            best.feature == Feature::round ? out_of(frame, best.normal) : out_of(frame, best.face));
        best = {};
    }

    Packet packets_[2];
    const Stood& stood_;
    const Query& query_;
    std::uint32_t surface_ = 0;
};

bool comes_before(const Hit& a, const Hit& b) {
    return std::tie(a.distance, a.collider) < std::tie(b.distance, b.collider);
}

class Caster final : public EachCollider {
public:
    Caster(const Stood& stood, const Vector3f& direction, float distance, const Query& query)
        : EachCollider(stood, {reach_of(stood.capsule), direction * distance}, query),
          direction_(direction),
          distance_(distance) {}

    std::optional<Hit> first;

private:
    void consume(Packets packets) override { find_first(packets, capsule(), direction_, distance_, best); }

    void inside(const Contact& way_out) override {
        keep_better(best, way_out);
        best.value = 0;
    }

    void found(Hit hit, const Vector3f& face) override {
        // A ray has no side to touch an edge with: at a seam, it has met one of the faces. Its frame is not
        // turned.
        const float facing = dot(face, direction_);
        if (capsule().radius == 0 && capsule().span == 0 && hit.distance > 0 && std::abs(facing) > 1e-4F)
            hit.normal = facing < 0 ? face : Vector3f(Vector3f::Zero() - face);
        if (!first || comes_before(hit, *first)) first = hit;
    }

    Vector3f direction_;
    float distance_;
};

class Overlapper final : public EachCollider {
public:
    Overlapper(const Stood& stood, std::span<Hit> hits, const Query& query)
        : EachCollider(stood, {reach_of(stood.capsule)}, query), hits_(hits) {
        probe = &stood.capsule;
    }

    std::size_t count = 0;

private:
    void consume(Packets packets) override {
        if (!within_solid_) find_deepest(packets, capsule(), best);
    }

    void inside(const Contact& way_out) override {
        if (!std::exchange(within_solid_, true)) best = {};
        keep_better(best, way_out);
    }

    void found(Hit hit, const Vector3f& /*face*/) override {
        within_solid_ = false;
        hit.distance = -hit.distance;
        for (Hit& kept : hits_.first(std::min(count, hits_.size()))) {
            if (comes_before(hit, kept)) std::swap(hit, kept);
        }
        if (count < hits_.size()) hits_[count] = hit;
        ++count;
    }

    std::span<Hit> hits_;
    bool within_solid_ = false;
};

}  // namespace

std::optional<Hit> cast_ray(const CollisionWorld& world, const Vector3f& from, const Vector3f& move,
                            const Query& query) {
    return cast_capsule(world, {from, from, 0}, move, query);
}

std::optional<Hit> cast_sphere(const CollisionWorld& world, const Vector3f& centre, float radius,
                               const Vector3f& move, const Query& query) {
    return cast_capsule(world, {centre, centre, radius}, move, query);
}

std::optional<Hit> cast_capsule(const CollisionWorld& world, const Capsule& capsule, const Vector3f& move,
                                const Query& query) {
    if (!is_capsule(capsule) || !in_range(move)) return std::nullopt;
    const Stood stood = stand_up(capsule);
    const Vector3f direction = into(stood.frame, normalized(move, Vector3f(0, -1, 0)));
    const float distance = length(move);
    // Longer and longer tries, so that a near hit does not pay for all that lies beyond it.
    for (int shift = 3;; shift += 2) {
        const float part = std::min(distance, static_cast<float>(1U << shift));
        Caster caster(stood, direction, part, query);
        caster.probe = &stood.capsule;
        caster.search(world);
        if (caster.first || part == distance) return caster.first;
    }
}

std::size_t overlap(const CollisionWorld& world, const Capsule& capsule, std::span<Hit> hits,
                    const Query& query) {
    if (!is_capsule(capsule)) return 0;
    const Stood stood = stand_up(capsule);
    Overlapper overlapper(stood, hits, query);
    overlapper.search(world);
    return overlapper.count;
}

}  // namespace lope
