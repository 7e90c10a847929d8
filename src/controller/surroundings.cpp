#include "controller/surroundings.hpp"

#include <new>

namespace lope {
namespace {

/// Metres. A larger box is streamed without trying to keep it.
constexpr float largest_kept = 24;

Nearby describe(const Collider& collider, const ColliderMotion* motion, bool accepted) {
    return {collider, accepted, motion != nullptr, empty_box(), motion ? *motion : ColliderMotion{}};
}

}  // namespace

class Surroundings::Filler final : public Gatherer {
public:
    Filler(Surroundings& owner, const Aabb& region)
        : Gatherer(owner.frame_, {region}, owner.packets_), owner_(owner) {
        time = owner.time_;
    }

    std::size_t triangles = 0;

private:
    bool wants(const Collider& collider, const ColliderMotion* motion) override {
        if (owner_.collider_count_ == most_colliders) give_up();
        if (!owner_.complete_) return false;
        void* place = owner_.collider_bytes_ + sizeof(Nearby) * owner_.collider_count_++;
        current_ = new (place) Nearby(describe(collider, motion, owner_.accepts(collider)));
        owner_.movers_ = owner_.movers_ || motion != nullptr;
        if (motion || collider.trigger || collider.processor || collider.mass > 0) owner_.plain_ = false;
        return current_->accepted && !collider.trigger;
    }

    void solid(const Aabb& bounds) override {
        current_->solids = merged(current_->solids, bounds);
        owner_.plain_ = false;
    }

    void consume(Packets packets) override {
        // A second batch has overwritten the first.
        if (triangles > 0) give_up();
        triangles += triangle_count();
        owner_.packet_count_ = static_cast<std::uint8_t>(packets.size());
    }

    void give_up() {
        owner_.complete_ = false;
        stop();
    }

    Surroundings& owner_;
    Nearby* current_ = nullptr;
};

template <typename Consume>
class Surroundings::Stream final : public Gatherer {
public:
    Stream(const Surroundings& owner, const Region& region, std::span<Packet> storage,
           const Consume& consumer)
        : Gatherer(owner.frame_, region, storage), owner_(owner), consumer_(consumer) {
        time = owner.time_;
    }

private:
    bool wants(const Collider& collider, const ColliderMotion* /*motion*/) override {
        return !collider.trigger && owner_.accepts(collider);
    }

    void consume(Packets packets) override {
        if constexpr (std::is_invocable_v<Consume, Packets>) consumer_(packets);
    }

    void inside(const Contact& contact) override {
        if constexpr (std::is_invocable_v<Consume, Contact>) consumer_(contact);
    }

    const Surroundings& owner_;
    const Consume& consumer_;
};

void Surroundings::begin(const CollisionWorld& world, Tick tick, const LocalFrame& frame,
                         const Filter& filter, const Vector3f& heading, bool lasting) {
    const bool by_layers = filter.ignore.empty() && filter.custom == nullptr;
    const bool same_filter = by_layers && by_layers_ && filter.layers == filter_.layers;
    const bool same_up = frame.place.rotation.coeffs() == frame_.place.rotation.coeffs();
    const bool reusable = same_up && &world == world_ && frame.place.position == frame_.place.position &&
                          excluded_count_ == 0 && revision_ != 0 && !movers_;
    tick_ = tick;
    time_ = 1;
    heading_ = heading;
    if (reusable && same_filter && world.revision(world_region_, tick) == revision_) return;

    // With an up direction that keeps changing, nothing gathered ahead would be used.
    if (world_ && !same_up) margin_ = 0.1F;
    world_ = &world;
    frame_ = frame;
    filter_ = filter;
    by_layers_ = by_layers;
    lasting_ = lasting;
    excluded_count_ = 0;
    if (!reusable || same_filter || !verdicts_hold() || world.revision(world_region_, tick) != revision_)
        forget();
}

std::size_t Surroundings::bytes_in_use(std::size_t packets) {
    return sizeof(Surroundings) - sizeof(collider_bytes_) - (most_packets - packets) * sizeof(Packet);
}

bool Surroundings::accepts(const Collider& collider) const {
    return std::find(excluded_, excluded_ + excluded_count_, collider.id) == excluded_ + excluded_count_ &&
           filter_.accepts(collider);
}

bool Surroundings::verdicts_hold() const {
    return std::all_of(colliders(), colliders() + collider_count_,
                       [&](const Nearby& nearby) { return nearby.accepted == accepts(nearby.collider); });
}

void Surroundings::set_time(float time) {
    if (time != time_ && movers_) forget();
    time_ = time;
}

bool Surroundings::exclude(ColliderId id) {
    if (excluded_count_ == most_excluded) return false;
    excluded_[excluded_count_++] = id;
    forget();
    return true;
}

void Surroundings::readmit_after(std::size_t count) {
    if (count >= excluded_count_) return;
    excluded_count_ = static_cast<std::uint8_t>(count);
    forget();
}

bool Surroundings::refill(const Aabb& box) {
    const Vector3f size = box.max - box.min;
    if (std::max({size.x(), size.y(), size.z()}) > largest_kept) return false;
    const Vector3f most = Vector3f::Constant(largest_kept / 4);
    const Aabb tight = swept(grown(box, 0.05F), heading_.cwiseMax(-most).cwiseMin(most));
    if (lasting_) {
        const Vector3f side(margin_, margin_ / 2, margin_);
        const Aabb wide = swept({tight.min - side, tight.max + side}, normalized(heading_) * margin_);
        world_region_ = transformed(frame_.place, wide);
        revision_ = world_->revision(world_region_, tick_);
        if (revision_ != 0) {
            fill(wide);
            if (complete_ || margin_ < 0.06F) return complete_;
        }
    }
    fill(tight);
    return complete_;
}

void Surroundings::fill(const Aabb& region) {
    region_ = region;
    packet_count_ = collider_count_ = 0;
    complete_ = plain_ = true;
    movers_ = false;
    Filler filler(*this, region);
    filler.run(*world_, tick_);
    lone_id_ = collider_count_ == 1 ? colliders()->collider.id : no_collider;
    if (collider_count_ == 1) lone_surface_ = colliders()->collider.surface;
    if (!complete_ || filler.triangles > 2 * Packet::width) {
        margin_ = std::max(margin_ * 0.7F, complete_ ? 0.25F : 0.05F);
    } else if (filler.triangles < Packet::width * 3 / 4) {
        margin_ = std::min(margin_ * 1.3F, 3.0F);
    }
}

template <typename Consume>
void Surroundings::stream(const Region& region, const Consume& consume) {
    Packet storage[2];
    Stream<Consume>(*this, region, storage, consume).run(*world_, tick_);
}

void Surroundings::stream_colliders(const Aabb& box, const void* target, Visitor visitor) {
    struct Lister final : Gatherer {
        const Surroundings& owner;
        const void* target;
        Visitor visitor;

        Lister(const Surroundings& surroundings, const Aabb& region, const void* to, Visitor visit)
            : Gatherer(surroundings.frame_, {region}, {}), owner(surroundings), target(to), visitor(visit) {}

        bool wants(const Collider& collider, const ColliderMotion* motion) override {
            if (owner.accepts(collider)) visitor(target, describe(collider, motion, true));
            return false;
        }
    };
    Lister(*this, box, target, visitor).run(*world_, tick_);
}

Contact Surroundings::deepest(const Upright& capsule, ColliderId only) {
    Contact best;
    const auto consume = [&](Packets batch) {
        if (!batch.empty()) find_deepest(batch, capsule, best, only);
    };
    const Aabb box = reach_of(capsule);
    keep(box) ? consume(packets()) : stream({box}, consume);
    return best;
}

Landing Surroundings::land(const Drop& drop) {
    Landing best;
    const auto consume = [&](Packets batch) { find_landing(batch, drop, best); };
    const Aabb box = reach_of(drop);
    keep(box) ? consume(packets()) : stream({box}, consume);
    return best;
}

Contact Surroundings::first(const Upright& capsule, const Vector3f& direction, float distance) {
    Contact best;
    const auto consume = [&](Packets batch) {
        if (!batch.empty()) find_first(batch, capsule, direction, distance, best);
    };
    // A cast stops a little short of what it hits, by up to this much on triangles of 10 km.
    const Region region{grown(reach_of(capsule), 0.005F), direction * distance};
    keep(swept(region.box, region.sweep)) ? consume(packets()) : stream(region, consume);
    return best;
}

Contact Surroundings::way_out(const Upright& capsule) {
    const Vector3f middle = capsule.centre + Vector3f(0, capsule.span / 2, 0);
    const Aabb point{middle, middle};
    const auto may_hold = [&](const Nearby& nearby) { return encloses(nearby.solids, point); };
    Contact best;
    if (keep(point) && std::none_of(colliders(), colliders() + collider_count_, may_hold)) return best;
    const auto consume = [&](const Contact& contact) { keep_better(best, contact); };
    Stream<decltype(consume)> solids(*this, {point}, {}, consume);
    solids.probe = &capsule;
    solids.run(*world_, tick_);
    return best;
}

}  // namespace lope
