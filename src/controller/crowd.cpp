#include "controller/crowd_grid.hpp"
#include "controller/position.hpp"

#include <bit>
#include <numeric>
#include <tuple>

namespace lope {
namespace {

/// Metres. The most room that last tick's speed can claim, which bounds how far to look for neighbours.
constexpr float largest_claim = 0.25F;
/// m/s. How fast two characters that overlap part.
constexpr float parting_speed = 4;

/// From the nearest point of b's axis to the nearest of a's.
Vector3f between_axes(const CrowdMember& a, const CrowdMember& b) {
    const Vector3f apart = a.middle - b.middle;
    const float lean = dot(a.up, b.up);
    const float on_a = -dot(apart, a.up);
    const float on_b = dot(apart, b.up);
    const float crossing = 1 - lean * lean;
    float s =
        std::clamp(crossing > 1e-4F ? (on_a + lean * on_b) / crossing : on_a, -a.half_span, a.half_span);
    const float t = std::clamp(on_b + lean * s, -b.half_span, b.half_span);
    s = std::clamp(on_a + lean * t, -a.half_span, a.half_span);
    return apart + a.up * s - b.up * t;
}

float gap_along(const Vector3f& normal, const CrowdMember& a, const CrowdMember& b) {
    return dot(normal, Vector3f(a.middle - b.middle)) - std::abs(dot(normal, a.up)) * a.half_span -
           std::abs(dot(normal, b.up)) * b.half_span - a.reach - b.reach;
}

/// The normal of the plane between two, from b to a. Callers order the pair by id, so both get the same.
Vector3f dividing_normal(const CrowdMember& a, const CrowdMember& b, float dt) {
    const Vector3f apart = between_axes(a, b);
    const float distance = length(apart);
    const Vector3f level = flatten(apart, a.up);
    if (distance < a.reach + b.reach - 0.01F || distance < 1e-4F) {
        // Overlapping characters part sideways. The golden angle fans out those that share one point.
        const Vector3f side = rotate(rotation_between(Vector3f(0, 1, 0), a.up), Vector3f(1, 0, 0));
        const float angle = 2.399963F * static_cast<float>((a.id + b.id) % 1024);
        return length(level) > 1e-3F ? normalized(level) : rotate(axis_angle(a.up, angle), side);
    }
    // Two that are set to miss each other get a plane along their way, and never feel it.
    const Vector3f move = flatten(a.own - b.own, a.up) * dt;
    const float closing = -dot(apart, move);
    if (closing > 1e-9F && distance < a.reach + b.reach + largest_claim) {
        Vector3f normal = normalized(Vector3f(apart + move * std::min(1.0F, closing / length_squared(move))));
        if (length_squared(normal) > 0 && gap_along(normal, a, b) + std::min(0.0F, dot(normal, move)) >= 0)
            return normal;
    }
    return apart / distance;
}

float claim(const Vector3f& velocity, const Vector3f& towards, float dt) {
    return std::clamp(dot(velocity, towards) * dt, 0.0F, largest_claim);
}

/// Sums in fixed point, so that the order of the neighbours cannot matter.
struct Shoves {
    static constexpr double per_metre = 1U << 30U;
    std::int64_t sum[3] = {};

    void add(const Vector3f& shove) {
        for (int axis = 0; axis < 3; ++axis) sum[axis] += static_cast<std::int64_t>(shove[axis] * per_metre);
    }
    Vector3f total() const {
        return narrow(
            Vector3d(static_cast<double>(sum[0]), static_cast<double>(sum[1]), static_cast<double>(sum[2])) /
            per_metre);
    }
};

Fence fence_between(const CrowdMember& me, const CrowdMember& other, float dt, Shoves& shoves,
                    Shoves& parting) {
    const Vector3f normal =
        me.id < other.id ? dividing_normal(me, other, dt) : Vector3f(-dividing_normal(other, me, dt));
    const float gap = gap_along(normal, me, other);
    if (gap < -1e-3F) parting.add(normal * (-gap / 2));
    if (const float push = claim(other.wished, normal, dt); other.pushes && gap < push) {
        shoves.add(flatten(normal, me.up) * (push * other.mass / (other.mass + me.mass)));
    }
    const float drift =
        std::clamp(dot(normal, Vector3f(me.carried - other.carried)) * dt, -largest_claim, largest_claim);
    const float room = std::max(gap + drift, 0.0F);
    const float share = (room + claim(me.own, -normal, dt) - claim(other.own, normal, dt)) / 2;
    return {normal,
            std::clamp(share, 0.0F, room),
            dot(normal, Vector3f(other.own + other.carried)),
            other.id,
            gap < 0.02F,
            false};
}

void keep_tightest(Fences& fences, Fence fence) {
    for (Fence& kept : std::span(fences.list, fences.size)) {
        if (std::tie(fence.room, fence.other) < std::tie(kept.room, kept.other)) std::swap(fence, kept);
    }
    if (fences.size < Fences::capacity) {
        fences.list[fences.size++] = fence;
    } else {
        fences.overflow = true;
    }
}

Vector3f extent_of(const CrowdMember& member) {
    return member.up.cwiseAbs() * member.half_span + Vector3f::Constant(member.reach);
}

}  // namespace

CrowdMember member_of(CharacterId id, const ControllerSettings& settings, const ControllerState& state) {
    const Vector3f up = up_direction(state);
    return {state.position + up * (state.height / 2),
            up,
            state.height / 2 - state.radius,
            state.radius + settings.skin / 2,
            state.ground.velocity,
            state.velocity - state.ground.velocity,
            state.kinematic_velocity,
            settings.mass,
            id,
            settings.layers,
            settings.collides_with,
            settings.push_characters};
}

CrowdGrid::CrowdGrid(std::size_t capacity) : capacity_(capacity) {
    members_.reserve(capacity);
    entries_.reserve(capacity);
    starts_.reserve(std::bit_ceil(2 * capacity + 1) + 1);
}

void CrowdGrid::clear() {
    members_.clear();
    entries_.clear();
    extent_.setZero();
}

bool CrowdGrid::add(const CrowdMember& member) {
    if (members_.size() == capacity_ || !in_range(member.middle * 0.5F)) return false;
    members_.push_back(member);
    extent_ = extent_.cwiseMax(extent_of(member));
    return true;
}

CrowdGrid::Cell CrowdGrid::cell_of(const Vector3f& point) const {
    const auto index = [&](int axis) {
        return static_cast<std::int32_t>(point[axis] * density_[axis] + 1e9);
    };
    return {index(0), index(1), index(2)};
}

std::size_t CrowdGrid::bucket_of(const Cell& cell) const {
    const auto bits = [&](std::size_t axis) { return static_cast<std::uint32_t>(cell[axis]); };
    return (bits(0) + bits(1) * 0x9E3779B1U + bits(2) * 0x85EBCA6BU) & bucket_mask_;
}

void CrowdGrid::build() {
    for (int axis = 0; axis < 3; ++axis) density_[axis] = 1 / (4.0 * extent_[axis] + 5 * largest_claim);
    bucket_mask_ = std::bit_ceil(2 * members_.size() + 1) - 1;
    starts_.assign(bucket_mask_ + 2, 0);
    for (const CrowdMember& member : members_) ++starts_[bucket_of(cell_of(member.middle))];
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    entries_.resize(members_.size());
    for (std::uint32_t i = 0; i < members_.size(); ++i) {
        const Cell cell = cell_of(members_[i].middle);
        entries_[--starts_[bucket_of(cell)]] = {members_[i].middle, cell, i};
    }
}

template <typename Visit>
void CrowdGrid::each_in(const Aabb& box, const Visit& visit) const {
    const Cell low = cell_of(box.min);
    const Cell high = cell_of(box.max);
    // Whether an entry is in the box is a coin toss, so it is worked out without a branch.
    const auto search = [&](std::size_t from, std::size_t to, const Cell& first, const Cell& last) {
        for (std::size_t i = from; i < to; ++i) {
            const Entry& entry = entries_[i];
            const Vector3f out = (box.min - entry.middle).cwiseMax(entry.middle - box.max);
            const std::int32_t astray = (entry.cell[0] - first[0]) | (last[0] - entry.cell[0]) |
                                        (entry.cell[1] - first[1]) | (last[1] - entry.cell[1]) |
                                        (entry.cell[2] - first[2]) | (last[2] - entry.cell[2]);
            const float worst =
                std::max(std::max(out.x(), out.y()), std::max(out.z(), -static_cast<float>(astray)));
            if (worst <= 0) visit(members_[entry.member]);
        }
    };
    const auto across = [&](std::size_t axis) { return static_cast<double>(high[axis] - low[axis] + 1); };
    if (across(0) * across(1) * across(2) > static_cast<double>(entries_.size())) {
        search(0, entries_.size(), low, high);
        return;
    }
    // The cells of a row along X have neighbouring buckets, unless the row wraps round the table's end.
    for (std::int32_t z = low[2]; z <= high[2]; ++z) {
        for (std::int32_t y = low[1]; y <= high[1]; ++y) {
            const Cell first{low[0], y, z};
            const Cell last{high[0], y, z};
            const std::size_t from = bucket_of(first);
            const std::size_t to = bucket_of(last);
            search(starts_[from], to < from ? entries_.size() : starts_[to + 1], first, last);
            if (to < from) search(0, starts_[to + 1], first, last);
        }
    }
}

void CrowdGrid::find_fences(const CrowdMember& me, const LocalFrame& frame, float distance, float dt,
                            Fences& fences) const {
    const float range = distance + parting_speed * dt;
    const Vector3f reach = extent_of(me) + extent_ + Vector3f::Constant(2 * range + largest_claim);
    Shoves shoves;
    Shoves parting;
    each_in({me.middle - reach, me.middle + reach}, [&](const CrowdMember& other) {
        if (other.id == me.id || (me.layers & other.collides_with) == 0 ||
            (other.layers & me.collides_with) == 0)
            return;
        Fence fence = fence_between(me, other, dt, shoves, parting);
        fence.normal = into(frame, fence.normal);
        if (fence.room < range + largest_claim / 2) keep_tightest(fences, fence);
    });
    // No fence bars the way out of an overlap, so those in the middle of a heap pass it on.
    const Vector3f out = into(frame, move_towards(Vector3f::Zero(), parting.total(), parting_speed * dt));
    for (Fence& fence : std::span(fences.list, fences.size))
        fence.room = std::max(fence.room, -dot(fence.normal, out));
    fences.shove = into(frame, shoves.total()) + out;
}

Crowd::Crowd(std::size_t capacity) : grid_(std::make_unique<CrowdGrid>(capacity)) {}
Crowd::Crowd(Crowd&& other) noexcept = default;
Crowd& Crowd::operator=(Crowd&& other) noexcept = default;
Crowd::~Crowd() = default;

void Crowd::clear() {
    grid_->clear();
}

bool Crowd::add(CharacterId id, const ControllerSettings& settings, const ControllerState& state) {
    return grid_->add(member_of(id, settings, state));
}

void Crowd::build() {
    grid_->build();
}

}  // namespace lope
