#include <lope/ragdoll/hits.hpp>

#include "ragdoll/share.hpp"

namespace lope {
namespace {

/// The number of joints on the way from one body to another.
int joints_between(std::span<const RigBody> bodies, std::size_t a, std::size_t b) {
    int joints = 0;
    for (; a != b; ++joints) {
        // A parent comes before its children, so the later of the two is never the fork.
        std::size_t& later = a > b ? a : b;
        later = bodies[later].parent;
    }
    return joints;
}

bool is_same_pair(const BodyContact& a, const BodyContact& b) {
    return a.body == b.body && a.collider == b.collider && a.dynamic == b.dynamic;
}

}  // namespace

void HitModule::weaken(const Rig& rig, std::size_t body, float impulse) {
    if (body >= rig.bodies().size()) return;
    for (std::size_t i = 0; i < rig.bodies().size(); ++i) {
        float harm = impulse / full_impulse;
        for (int joints = joints_between(rig.bodies(), body, i); joints > 0; --joints)
            harm *= as_share(spread);
        weakness[i] = as_share(weakness[i] + as_share(harm));
    }
}

void HitModule::act(RagdollTick& tick) {
    const float recovery = recover_time > 0 ? tick.dt / recover_time : 1;
    for (std::size_t i = 0; i < tick.bodies.size(); ++i) {
        const float weak = as_share(weakness[i]);
        tick.pin_strength[i] *= 1 - weak;
        tick.drive_strength[i] *= 1 - weak * (1 - as_share(min_drive));
        weakness[i] = as_share(weak - recovery);
    }
}

void HitModule::sense(const RagdollSenses& senses) {
    const std::span<const BodyContact> contacts = senses.contacts;
    for (auto contact = contacts.begin(); contact != contacts.end(); ++contact) {
        const auto same = [&](const BodyContact& other) { return is_same_pair(*contact, other); };
        if (!contact->dynamic || std::any_of(contacts.begin(), contact, same)) continue;
        // One blow may come as several points.
        Vector3f impulse = Vector3f::Zero();
        for (const BodyContact& other : contacts) {
            if (same(other)) impulse += other.normal * other.impulse;
        }
        const float size = length(impulse);
        if (!(size > 0) || size < min_contact_impulse) continue;
        weaken(senses.ragdoll.rig(), contact->body, size);
        senses.raise({.type = events::ragdoll_struck,
                      .subject = contact->collider,
                      .value = static_cast<float>(contact->body),
                      .point = contact->point,
                      .vector = impulse});
    }
}

const FieldTable& HitModule::fields() {
    static constexpr Field list[] = {
        LOPE_FIELD(HitModule, full_impulse, .unit = "N·s", .min = 0,
                   .help = "The blow that takes all the strength of the body that is hit"),
        LOPE_FIELD(HitModule, spread, .min = 0, .max = 1,
                   .help = "The share of a blow that passes each joint"),
        LOPE_FIELD(HitModule, recover_time, .unit = "s", .min = 0,
                   .help = "The time from no strength to full"),
        LOPE_FIELD(HitModule, min_drive, .min = 0, .max = 1,
                   .help = "The strength that is left to the drives. The pins keep none"),
        LOPE_FIELD(HitModule, min_contact_impulse, .unit = "N·s", .min = 0,
                   .help = "A dynamic collider's contact counts as a blow from this impulse up"),
        LOPE_FIELD(HitModule, weakness, .min = 0, .max = 1, .help = "Output: how weak each body now is"),
    };
    static constexpr auto table = make_table<HitModule>(list);
    return table;
}

void hit_ragdoll(Ragdoll& ragdoll, std::size_t body, const Vector3f& impulse, const Vector3f& point) {
    if (!is_finite(impulse) || !is_finite(point)) return;
    ragdoll.add_impulse(body, impulse, point);
    if (auto* hits = ragdoll.find<HitModule>()) hits->weaken(ragdoll.rig(), body, length(impulse));
}

}  // namespace lope
