#include "arena.hpp"

namespace lope::network {
namespace {

/// The middle of one cell of a square grid over the floor.
Vector3f cell_centre(std::uint32_t cell, std::uint32_t side) {
    const float size = 2 * arena_reach / static_cast<float>(side);
    const auto along = [&](std::uint32_t index) {
        return (static_cast<float>(index % side) + 0.5F) * size - arena_reach;
    };
    return {along(cell), 0, along(cell / side)};
}

}  // namespace

std::vector<Aabb> arena_blocks() {
    constexpr float in = arena_reach;
    constexpr float out = arena_reach + 1;
    constexpr float top = 40;
    std::vector<Aabb> blocks = {{{-out, -1, -out}, {out, 0, out}}, {{-out, 0, -out}, {-in, top, out}},
                                {{in, 0, -out}, {out, top, out}},  {{-out, 0, -out}, {out, top, -in}},
                                {{-out, 0, in}, {out, top, out}},  {{-out, top, -out}, {out, top + 1, out}}};
    for (std::uint32_t cell = 0; cell < 64; ++cell) {
        const Vector3f at = cell_centre(cell, 8);
        if (cell % 3 != 0) {
            blocks.push_back({at - Vector3f(2, 0, 2), at + Vector3f(2, cell % 3 == 1 ? 1.0F : 4.0F, 2)});
            continue;
        }
        for (int step = 0; step < 8; ++step) {
            const auto rise = static_cast<float>(step);
            blocks.push_back(
                {at + Vector3f(-2, rise / 4, rise * 0.375F - 2), at + Vector3f(2, (rise + 1) / 4, 2)});
        }
    }
    return blocks;
}

World make_arena() {
    World world;
    // None of these can be refused.
    for (ColliderId can = 0; can < can_count; ++can) {
        static_cast<void>(
            world.add(Shape::sphere(0.6F), {.id = can, .pose = {can_place(can)}, .trigger = true}));
    }
    ColliderId id = can_count;
    for (const Aabb& block : arena_blocks()) {
        const Transform pose{(block.min + block.max) / 2};
        static_cast<void>(world.add(Shape::box(block.max - block.min), {.id = id++, .pose = pose}));
    }
    return world;
}

Vector3f spawn_point(std::uint32_t number) {
    return cell_centre(number * 103 % 256, 16) + Vector3f(0, 0.0625F, 0);
}

Vector3f can_place(ColliderId can) {
    return cell_centre(can, 4) + Vector3f(0, 0.5F, 0);
}

bool has_can(const World& world, ColliderId can) {
    return can < can_count && world.find(can)->pose.position.y() > 0;
}

void set_can(World& world, ColliderId can, bool there) {
    if (has_can(world, can) != there)
        world.place(can, {can_place(can) - Vector3f(0, there ? 0.0F : 8.0F, 0)});
}

}  // namespace lope::network
