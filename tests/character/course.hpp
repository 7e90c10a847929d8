#pragma once

#include <lope/character/change.hpp>
#include <lope/collision/shape.hpp>
#include <lope/input/command.hpp>

#include <cstdint>
#include <optional>

// A level and a script for whole characters. Every number is exact in float, or a literal, so no compiler
// flag can change one.
namespace lope::test {

/// A walled yard 16 m square, with its floor at y = 0, and stairs and a ramp that end in drops.
inline TriangleMesh make_yard() {
    TriangleMesh mesh;
    // Sweeps a line of the z-y plane from x0 to x1.
    const auto sweep = [&](float x0, float x1, float z0, float y0, float z1, float y1) {
        const auto first = static_cast<std::uint32_t>(mesh.vertices.size());
        mesh.vertices.insert(mesh.vertices.end(), {{x0, y0, z0}, {x0, y1, z1}, {x1, y1, z1}, {x1, y0, z0}});
        mesh.triangles.push_back({first, first + 1, first + 2});
        mesh.triangles.push_back({first, first + 2, first + 3});
    };
    sweep(-8, 8, -8, 0, 8, 0);
    for (const float side : {-8.0F, 8.0F}) {
        sweep(-8, 8, side, 0, side, 8);
        const auto first = static_cast<std::uint32_t>(mesh.vertices.size());
        mesh.vertices.insert(mesh.vertices.end(), {{side, 0, -16}, {side, 0, 16}, {side, 16, 0}});
        mesh.triangles.push_back({first, first + 1, first + 2});
    }
    for (int step = 0; step < 6; ++step) {
        const float z = 2 + static_cast<float>(step) * 0.5F;
        const float y = static_cast<float>(step) * 0.1875F;
        sweep(-4, -1, z, y, z, y + 0.1875F);
        sweep(-4, -1, z, y + 0.1875F, z + 0.5F, y + 0.1875F);
    }
    sweep(1, 4, 2, 0, 6, 1.5F);
    return mesh;
}

/// In a row that faces the stairs and the ramp, for ids 0 to 3.
inline Vector3f start_of(std::uint32_t id) {
    return {static_cast<float>(id) * 2 - 3, 0.0625F, 0};
}

/// It walks ahead, and then wanders, runs, jumps and rests.
inline Command scripted_command(std::uint32_t id, Tick tick) {
    if (tick < 200) return {.move = {0, Command::full_stick}};
    const std::uint32_t dice = (tick / 40 + id * 101) * 2654435761U;
    const auto roll = [&](std::uint32_t shift) { return static_cast<int>((dice >> shift) & 255U) - 128; };
    Command command;
    if (roll(4) > -90) command.move = {static_cast<std::int8_t>(roll(8)), static_cast<std::int8_t>(roll(16))};
    command.look = {static_cast<std::int16_t>(roll(24) * 3), static_cast<std::int16_t>(roll(12) / 4)};
    command.held = roll(20) > 0 ? 2 : 0;
    command.pressed = (tick + id * 30) % 170 == 0 ? 1 : 0;
    return command;
}

/// What game code does, in every 300 ticks.
inline std::optional<Change> scripted_change(std::uint32_t id, Tick tick) {
    if (tick < 200) return std::nullopt;
    switch ((tick + id * 7) % 300) {
        case 10:
            return Change::impulse({128, 192, -64});
        case 90:
            return Change::block("run");
        case 130:
            return Change::unblock("run");
        case 160:
            return Change::set_bool("jump", true);
        case 250:
            return Change::teleport({static_cast<float>(id) - 1.5F, 0.5F, -1});
        case 251:
            return Change::face(0.25F);
        default:
            return std::nullopt;
    }
}

}  // namespace lope::test
