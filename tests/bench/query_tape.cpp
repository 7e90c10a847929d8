#include "query_tape.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace lope::bench {
namespace {

QueryTape* tape_in_use = nullptr;

/// What a query gathers for itself is part of its answer.
template <typename Ask>
auto off_tape(const Ask& ask) {
    QueryTape* tape = std::exchange(tape_in_use, nullptr);
    auto answer = ask();
    tape_in_use = tape;
    return answer;
}

struct ColliderNotes final : ShapeSink {
    std::vector<Collider> offered;

    bool begin(const Collider& collider, const ColliderMotion* /*motion*/) override {
        offered.push_back(collider);
        return false;
    }
    Region local_region() const override { return {}; }
    void add_triangle(const Vector3f& /*a*/, const Vector3f& /*b*/, const Vector3f& /*c*/) override {}
    void add_capsule(const Vector3f& /*a*/, const Vector3f& /*b*/, float /*radius*/) override {}
    void add_box(const Transform& /*place*/, const Vector3f& /*half_size*/) override {}
    void add_hull(std::span<const Vector3f> /*vertices*/, std::span<const Triangle> /*triangles*/) override {}
};

template <typename Ask>
std::optional<Hit> taped_cast(const Ask& ask) {
    if (!tape_in_use) return ask();
    QueryTape& tape = *tape_in_use;
    return tape.playing ? tape.casts.at(tape.next_cast++) : tape.casts.emplace_back(off_tape(ask));
}

}  // namespace

void TapedWorld::gather(const Region& region, Tick tick, ShapeSink& sink) const {
    if (!tape_in_use) return world_.gather(region, tick, sink);
    QueryTape& tape = *tape_in_use;
    if (!tape.playing) {
        ColliderNotes notes;
        world_.gather(region, tick, notes);
        tape.gathers.push_back(notes.offered);
    }
    for (const Collider& collider :
         tape.playing ? tape.gathers.at(tape.next_gather++) : tape.gathers.back()) {
        if (sink.begin(collider, nullptr))
            throw std::runtime_error("a query that wants shapes missed the tape");
    }
}

void use_tape(QueryTape* tape) {
    tape_in_use = tape;
}

// CMakeLists.txt gives the symbols, and has the linker wrap them.
decltype(cast_ray) real_ray asm("__real_" LOPE_CAST_RAY);
decltype(cast_ray) taped_ray asm("__wrap_" LOPE_CAST_RAY);
decltype(cast_sphere) real_sphere asm("__real_" LOPE_CAST_SPHERE);
decltype(cast_sphere) taped_sphere asm("__wrap_" LOPE_CAST_SPHERE);
decltype(cast_capsule) real_capsule asm("__real_" LOPE_CAST_CAPSULE);
decltype(cast_capsule) taped_capsule asm("__wrap_" LOPE_CAST_CAPSULE);
decltype(overlap) real_overlap asm("__real_" LOPE_OVERLAP);
decltype(overlap) taped_overlap asm("__wrap_" LOPE_OVERLAP);

std::optional<Hit> taped_ray(const CollisionWorld& world, const Vector3f& from, const Vector3f& move,
                             const Query& query) {
    return taped_cast([&] { return real_ray(world, from, move, query); });
}

std::optional<Hit> taped_sphere(const CollisionWorld& world, const Vector3f& centre, float radius,
                                const Vector3f& move, const Query& query) {
    return taped_cast([&] { return real_sphere(world, centre, radius, move, query); });
}

std::optional<Hit> taped_capsule(const CollisionWorld& world, const Capsule& capsule, const Vector3f& move,
                                 const Query& query) {
    return taped_cast([&] { return real_capsule(world, capsule, move, query); });
}

std::size_t taped_overlap(const CollisionWorld& world, const Capsule& capsule, std::span<Hit> hits,
                          const Query& query) {
    const auto ask = [&] { return real_overlap(world, capsule, hits, query); };
    if (!tape_in_use) return ask();
    QueryTape& tape = *tape_in_use;
    const std::size_t count =
        tape.playing ? tape.overlaps.at(tape.next_overlap++) : tape.overlaps.emplace_back(off_tape(ask));
    for (Hit& hit : hits.first(std::min(count, hits.size()))) {
        hit = tape.playing ? tape.overlap_hits.at(tape.next_hit++) : tape.overlap_hits.emplace_back(hit);
    }
    return count;
}

}  // namespace lope::bench
