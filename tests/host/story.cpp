#include "host/story.hpp"

#include <lope/character/simulated.hpp>
#include <lope/character/view.hpp>
#include <lope/collision/world.hpp>
#include <lope/input/accumulator.hpp>
#include <lope/input/smoothing.hpp>
#include <lope/io/character.hpp>
#include <lope/simulation/history.hpp>
#include <lope/simulation/packets.hpp>
#include <lope/simulation/poses.hpp>

#include "character/course.hpp"
#include "host/camera.hpp"
#include "host/need.hpp"
#include "host/shadow.hpp"
#include "mannequin/mannequin.hpp"

#include <cstdio>
#include <cstdlib>

namespace lope::test {
namespace {

/// More than one piece of work for the job system.
constexpr CharacterId cast_size = 20;
constexpr Tick last_tick = 3600;
/// From here on nobody is steered, so that whatever decays has time to become denormal.
constexpr Tick rest_tick = 2400;
constexpr ColliderId lift = 10;
constexpr ColliderId turntable = 11;

/// The last two are motion-matched, and the very last foresees its moves.
std::vector<Character> load_cast(const std::filesystem::path& assets) {
    std::vector<Character> cast;
    const Model mannequin = examples::make_mannequin();
    for (const char* name :
         {"shooter.json", "parkour.json", "third_person.json", "mannequin.json", "mannequin_matching.json"})
        cast.push_back(need(load_character(assets / name, {mannequin})));
    CharacterDescription foreseeing = cast.back().description();
    foreseeing.trajectory = need(make_simulated_generator({.step = 0.125F}));
    cast.push_back(need(Character::create(foreseeing)));
    return cast;
}

World make_world() {
    World world;
    HeightField dunes{6, 6, 0.5F};
    for (int i = 0; i < 36; ++i) dunes.heights.push_back(static_cast<float>(i * i % 7) * 0.0625F);
    const Vector3f rock[] = {{1, 0, 0}, {-1, 0, 0.5F}, {0, 0, -1}, {0.25F, 1.5F, 0}, {0, 0.75F, 0.75F}};
    need(world.add(Shape::mesh(make_yard())));
    need(world.add(Shape::height_field(dunes), {.id = 1, .pose = {{-7, 0, -7}}}));
    need(world.add(Shape::hull(rock), {.id = 2, .pose = {{6, 0, 5}}}));
    need(world.add(Shape::sphere(1), {.id = 3, .pose = {{-6, -0.5F, 0}}}));
    need(world.add(Shape::capsule(0.25F, 3), {.id = 4, .pose = {{0, 1, 7}}}));
    need(world.add(Shape::box({2, 0.25F, 2}), {.id = lift, .pose = {{5, 0, -5}}}));
    need(world.add(Shape::box({3, 0.25F, 3}), {.id = turntable, .pose = {{0, 0, -5}}}));
    return world;
}

/// The first character's look comes through the input filters, at 128 frames a second.
struct Player {
    Clock clock;
    LookSmoother smoother;
    InputAccumulator input;

    Frame frame(int number) {
        constexpr double seconds = 1.0 / 128;
        const Vector2f mouse(number > 500 ? static_cast<float>(number % 97 - 40) / 4096 : 0.0F, 0);
        const Vector2f stick(static_cast<float>(number / 200 % 5 - 2) / 2, 0.75F);
        const Frame frame = clock.advance(seconds);
        input.add_frame(frame, apply_dead_zone(stick, 0.25F), smoother.smooth(mouse, seconds));
        return frame;
    }
};

struct Link {
    PacketWriter writer;
    PacketReader reader;

    Link(std::span<const Character> cast, PacketForm form)
        : writer(need(PacketWriter::create(cast, {form}))),
          reader(need(PacketReader::create(cast, {form}))) {}

    void send(const Snapshot& snapshot, Digest& digest) {
        need(writer.add(snapshot));
        const std::span<const std::byte> packet = writer.write(0);
        digest.add(packet);
        need(reader.read(packet));
        writer.acknowledge(0, reader.acknowledgement());
        digest.add(reader.snapshot().hash());
    }
};

class Story {
public:
    Story(const std::filesystem::path& assets, JobSystem* jobs) : cast_(load_cast(assets)), jobs_(jobs) {
        simulation_.set_saved_world(&world_);
        simulation_.set_jobs(jobs);
        for (CharacterId id = 0; id < cast_size; ++id) {
            const CharacterId rank = id / 4;
            const Vector3f row(0, 0.5F, static_cast<float>(rank * 3) * -0.5F);
            need(simulation_.add(id, cast_[id % cast_.size()], start_of(id % 4) + row));
        }
        for (const Character& character : cast_) views_.push_back(need(CharacterView::create(character)));
    }

    Digests play() {
        for (int number = 0; simulation_.last_tick() < last_tick; ++number) {
            const Frame frame = player_.frame(number);
            for (std::uint32_t i = 0; i < frame.ticks; ++i) tick(simulation_.last_tick() + 1);
            if (number % 3 == 0) draw(frame);
        }
        return digests_;
    }

private:
    void give_inputs(Tick now) {
        const auto height = static_cast<float>(std::abs(static_cast<int>(now % 512) - 256) - 256) / -128;
        world_.move(lift, {{5, height, -5}}, now);
        world_.move(turntable, {{0, 0, -5}, axis_angle({0, 1, 0}, static_cast<float>(now) / 64)}, now);
        const Command own = player_.input.take();
        for (CharacterId id = 0; id < cast_size && now < rest_tick; ++id) {
            Command command = scripted_command(id, now);
            const auto button = static_cast<Buttons>(1U << ((now / 64 + id) % 12));
            command.held |= button;
            if (now % 64 == 0) command.pressed |= button;
            if (id == 0) command = {own.move, own.look, command.held, command.pressed};
            simulation_.set_command(id, command);
            const std::optional<Change> change = scripted_change(id % 4, now + id / 4 * 16);
            // Only the basic graph is sure to have the parameters that the script names.
            if (change && (change->name == Key() || id % cast_.size() == 3)) simulation_.queue(id, *change);
        }
    }

    void tick(Tick now) {
        give_inputs(now);
        const char* refused = history_.tick(simulation_, world_).move.refused;
        need(refused == nullptr, refused);
        if (now % 100 == 0) correct(now);
        digests_.states.add(simulation_.hash());
        for (const Event& event : simulation_.events()) {
            digests_.events.add(std::uint64_t{event.subject} << 32U | event.character);
            digests_.events.add(event.value);
            digests_.events.add(event.point);
            digests_.events.add(event.vector);
        }
        poses_.update(simulation_, jobs_);
        digests_.poses.add(poses_.pose(now % cast_size));
        const Trajectory path =
            simulation_.character(now % cast_size)->trajectory(simulation_.state(now % cast_size));
        digests_.poses.add(hash_fields(Trajectory::fields(), &path));
        const Transform place = cast_[0].place_of(simulation_.state(0));
        need(shadow_.tick(simulation_.ragdoll_state(0), cast_[0].pose(simulation_.state(0), memory_), place,
                          now, simulation_.settings().dt),
             "the ragdoll refused its input");
        if (now % 8 == 0) send(now);
    }

    /// As if a command had come late.
    void correct(Tick now) {
        need(history_.amend(1, now - 5, Command{.move = {-64, 32}}), "the history refused a command");
        need(history_.roll_back(simulation_, world_, 8));
        views_[1].correct(simulation_.state(1), {world_, simulation_.settings().dt, now, 1});
    }

    void send(Tick now) {
        simulation_.save(snapshot_);
        exact_.send(snapshot_, digests_.bytes);
        light_.send(snapshot_, digests_.bytes);
        if (now % 600 != 0) return;
        const std::vector<std::byte> bytes = need(write_snapshot(snapshot_));
        digests_.bytes.add(bytes);
        need(need(read_snapshot(bytes, cast_)).hash() == snapshot_.hash(), "a stored snapshot differs");
    }

    void draw(const Frame& frame) {
        for (CharacterId id = 0; id < views_.size(); ++id) {
            ViewInput input{.fraction = frame.fraction};
            if (id == 0) input.pending = player_.input.pending();
            const TickScene scene{world_, simulation_.settings().dt, simulation_.last_tick(), id};
            const Appearance& shown = views_[id].update(simulation_.state(id), scene, input);
            digests_.views.add(shown.place);
            digests_.views.add(shown.pose);
        }
        camera_ = follow_camera(camera_, views_[0].appearance().place,
                                cast_[0].body(simulation_.state(0)).velocity);
        digests_.own.add(camera_);
    }

    Digests digests_;
    std::vector<Character> cast_;
    JobSystem* jobs_;
    World world_ = make_world();
    Simulation simulation_ = need(Simulation::create());
    History history_ = need(History::create({.ticks = 16}));
    Snapshot snapshot_;
    Link exact_{cast_, PacketForm::exact};
    Link light_{cast_, PacketForm::light};
    Poses poses_{6};
    Player player_;
    std::vector<CharacterView> views_;
    Shadow shadow_{*cast_[0].description().ragdoll, digests_.ragdolls};
    std::vector<JointTransform> memory_{cast_[0].pose_memory()};
    Vector3f camera_{0, 2, -5};
};

}  // namespace

Digests play_story(const std::filesystem::path& assets, JobSystem* jobs) {
    return Story(assets, jobs).play();
}

}  // namespace lope::test
