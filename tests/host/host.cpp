// A game in miniature, which is built twice with different floating-point flags. It prints a hash of all that
// Lope computed, and one of its own arithmetic.

#include <lope/collision/world.hpp>
#include <lope/input/accumulator.hpp>
#include <lope/input/smoothing.hpp>
#include <lope/io/character.hpp>
#include <lope/simulation/simulation.hpp>

#include "character/course.hpp"
#include "mannequin/mannequin.hpp"

#include <algorithm>
#include <bit>
#include <cinttypes>
#include <cmath>
#include <cstdio>
#include <string_view>

namespace {

using namespace lope;

constexpr CharacterId characters = 4;

struct Digest {
    std::uint64_t value = 0;

    void add(std::uint64_t bits) { value = std::rotl(value ^ bits, 23) * 0x9E3779B97F4A7C15ULL; }

    void add(const float* first, std::size_t count) {
        for (const float part : std::span(first, count)) add(std::bit_cast<std::uint32_t>(part));
    }
};

/// A camera, written as a game would write it. Built without optimisation, it hands the linker a copy of
/// every template that it uses, for Lope's code to pick up if that has left any to the linker.
Vector3f follow_camera(const Vector3f& camera, const Transform& target, const Vector3f& velocity) {
    const Quaternionf tilt(Eigen::AngleAxisf(0.3F, Vector3f::UnitX()));
    const Quaternionf view = (target.rotation * tilt).normalized().slerp(0.25F, target.rotation.conjugate());
    const Vector3f wished = target.position + view * Vector3f(0, 1, -4) + velocity * 0.1F;
    const Vector3f gap = wished - camera;
    const Vector3f side = gap.cross(Vector3f::UnitY()).normalized();
    const float step = std::clamp(gap.norm() * 0.1F, 0.0F, std::max(1.0F, std::min(gap.squaredNorm(), 2.0F)));
    const Vector2f level = Vector2f(gap.x(), gap.z()) * 0.5F + Vector2f(side.x(), side.z());
    Vector3f moved = camera + gap.normalized() * step + side * (side.dot(velocity) / 60);
    moved += -gap.cwiseMax(-gap).cwiseMin(Vector3f::Ones()) / (100 + std::sqrt(std::abs(level.norm())));
    moved -= Vector3f::Zero() * std::floor(step);
    return moved;
}

void digest_character(Digest& digest, const Character& character, ConstState state,
                      std::span<JointTransform> memory) {
    const std::span<JointTransform> pose = character.pose(state, memory);
    local_to_model(character.description().model->skeleton, pose, pose);
    for (const JointTransform& joint : pose) {
        digest.add(joint.rotation.coeffs().data(), 4);
        digest.add(joint.position.data(), 3);
    }
    const Trajectory trajectory = character.trajectory(state);
    const Transform place = character.model_transform(state);
    digest.add(hash_fields(Trajectory::fields(), &trajectory, hash_fields(transform_fields(), &place)));
}

/// The first character's look comes through the input filters, at 128 frames a second.
struct Player {
    Clock clock;
    LookSmoother smoother;
    InputAccumulator input;

    std::uint32_t frame(int number) {
        constexpr double seconds = 1.0 / 128;
        const Vector2f mouse(number > 500 ? static_cast<float>(number % 97 - 40) / 4096 : 0.0F, 0);
        const Frame frame = clock.advance(seconds);
        input.add_frame(frame, {0, 0}, smoother.smooth(mouse, seconds));
        return frame.ticks;
    }
};

int play(const Character& character) {
    World world;
    Result<Simulation> simulation = Simulation::create();
    if (!simulation || !world.add(Shape::mesh(test::make_yard()))) return 1;
    for (CharacterId id = 0; id < characters; ++id) {
        if (!simulation->add(id, character, test::start_of(id))) return 1;
    }
    std::vector<JointTransform> memory(character.pose_memory());
    Player player;
    Vector3f camera(0, 2, -5);
    Digest lopes;
    Digest own;
    for (int frame = 0; frame < 128 * 60; ++frame) {
        if (player.frame(frame) == 0) continue;
        const Tick tick = simulation->last_tick() + 1;
        // The last 20 s are at rest, so that whatever decays has time to become denormal.
        for (CharacterId id = 0; id < characters && tick < 2400; ++id) {
            Command command = test::scripted_command(id, tick);
            if (id == 0) command.look = player.input.take().look;
            simulation->set_command(id, command);
            if (const auto change = test::scripted_change(id, tick)) simulation->queue(id, *change);
        }
        if (simulation->tick(world).move.refused != nullptr) return 1;

        lopes.add(simulation->hash());
        for (CharacterId id = 0; id < characters; ++id)
            digest_character(lopes, character, simulation->state(id), memory);
        const ConstState followed = simulation->state(0);
        camera =
            follow_camera(camera, character.model_transform(followed), character.body(followed).velocity);
        own.add(camera.data(), 3);
    }
    std::printf("lope %016" PRIx64 " own %016" PRIx64 "\n", lopes.value, own.value);
    return 0;
}

}  // namespace

int main(int argc, char** argv) {
    if (argc != 2) return 2;
#ifdef __x86_64__
    if (std::string_view(argv[1]) == "--can-run-fast") {
        return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") ? 0 : 1;
    }
#endif
    const Result<Character> character = load_character(argv[1], {examples::make_mannequin()});
    if (character) return play(*character);
    std::fprintf(stderr, "%s\n", to_string(character.errors()).c_str());
    return 1;
}
