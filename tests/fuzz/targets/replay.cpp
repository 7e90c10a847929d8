#include <lope/simulation/replay.hpp>

#include "fuzz/targets/edits.hpp"
#include "fuzz/targets/stage.hpp"
#include "simulation/replay_format.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace lope::fuzz {
namespace {

/// The story's walkers after half a second, with a push queued and a command for one.
struct Opening {
    Opening() {
        add_definition(kinds, story_cast()[0], stored_kind);
        make_image(story::tell(story_cast().first(1), 30).snapshots.back(), kinds, image);
        const Command command{.move = {0, Command::full_stick}};
        image.add(kinds, kinds.of(Group::command), 2, &command);
        const MoveSettings settings;
        image.add(kinds, kinds.of(Group::settings), 0, &settings);
    }

    Kinds kinds = replay_kinds();
    Image image;
};

const Opening& opening() {
    static const Opening made;
    return made;
}

/// As if another release had stored it.
void rename_column(Column& column, std::uint32_t how) {
    if (!column.naming.names || column.naming.names->empty() || how == 0) {
        column.name += '_';
        return;
    }
    Names names = *column.naming.names;
    std::swap(names[how % names.size()], names[(how >> 8U) % names.size()]);
    if (how >> 16U != 0) names.front() += '_';
    column.naming.names = std::make_shared<const Names>(std::move(names));
}

Kinds declared_kinds(std::span<const Edit> edits) {
    Kinds kinds;
    for (std::uint32_t index = 0; index < opening().kinds.size(); ++index) {
        Kind kind = opening().kinds[index];
        for (const Edit& edit : edits) {
            if (edit.action != Edit::Action::rename || edit.row / 16U % opening().kinds.size() != index)
                continue;
            const std::size_t lane = edit.lane % kind.lanes.size();
            rename_column(*std::prev(std::ranges::upper_bound(kind.columns, lane, {}, &Column::first_lane)),
                          edit.value);
        }
        kinds.add(std::move(kind));
    }
    return kinds;
}

/// Its hashes are not those of any result, and its differences are added to the player's own results.
Bytes edited_replay(std::span<const Edit> edits) {
    const Kinds kinds = declared_kinds(edits);
    Draft draft(kinds, opening().image);
    Bytes file = Recorder().take();
    Image last;
    MoveHashes last_hashes;
    std::uint32_t declared = 0;
    std::uint32_t gap = opening().image.tick;
    for (const Edit& edit : edits) {
        draft.apply(edit);
        if (edit.action != Edit::Action::send) continue;
        Image image = draft.image(last.tick + 1 + gap);
        Bytes content;
        BitWriter out(content);
        write_kinds(out, kinds, std::exchange(declared, kinds.size()));
        out.number(std::exchange(gap, edit.value));
        write_delta(out, kinds, edit.row == 0 ? last.all() : ImagePart{}, image.all());
        MoveHashes hashes;
        hashes.compute(image, kinds);
        hashes.write(out, last_hashes);
        out.finish();
        write_chunk(content, file);
        last = std::move(image);
        last_hashes = std::move(hashes);
    }
    return file;
}

/// It plays on past a mismatch, so a changed state is ticked for as long as the replay lasts.
bool play_replay(Input input) {
    World world = story::make_world();
    Result<ReplayPlayer> player =
        ReplayPlayer::create(holds_edits(input) ? edited_replay(read_edits(input)) : with_sound_chunks(input),
                             story_cast().first(1), world);
    if (!player) return false;
    while (!player->is_done()) {
        if (!player->step()) return false;
    }
    Snapshot last;
    player->simulation().save(last);
    use_snapshot(last);
    return true;
}

std::vector<Bytes> replay_seeds() {
    const Kinds& kinds = opening().kinds;
    const auto set = [&](Group group, std::uint32_t id, std::string_view column, std::uint32_t value) {
        return set_column(kinds, kinds.of(group), id, column, value);
    };
    const auto renamed = [&](std::string_view column, std::uint32_t how) {
        Edit edit = set(Group::character, 0, column, how);
        edit.action = Edit::Action::rename;
        return edit;
    };
    constexpr Edit send{Edit::Action::send};
    constexpr auto half = std::bit_cast<std::uint32_t>(0.5F);
    std::vector<Bytes> seeds = {
        story::tell(story_cast().first(1), 3).replay,
        write_edits(std::array{set(Group::command, 2, "pressed", 1), set(Group::command, 4, "held", 4), send,
                               set(Group::answer, 0, "name", Key("go").hash), send,
                               set(Group::shift, 0, "offset", half), set(Group::settings, 0, "dt", half),
                               send, set(Group::character, 5, "controller.position", half),
                               set(Group::mover, story::lift, "moved_in", 34)}),
        write_edits(std::array{renamed("controller.facing", 0), renamed("ragdoll.core.attached", 2),
                               renamed("animation.layers.legs.fades[0].state", 2), send, send})};
    // Each type of change, with a name that it could take.
    const char* names[] = {"",    "",     "",     "",      "speed",   "bow", "goal", "goal", "bow",
                           "bow", "slow", "slow", "reach", "gravity", "",    "",     ""};
    for (std::uint32_t type = 0; type < std::size(names); ++type) {
        seeds.push_back(write_edits(std::array{set(Group::queued, 0, "change.type", type),
                                               set(Group::queued, 0, "change.name", Key(names[type]).hash),
                                               set(Group::queued, 0, "change.vector", half),
                                               set(Group::queued, 0, "change.real", half), send}));
    }
    return seeds;
}

const Target replay_target("replay", play_replay, replay_seeds);

}  // namespace
}  // namespace lope::fuzz
