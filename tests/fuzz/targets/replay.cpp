#include <lope/simulation/replay.hpp>

#include "fuzz/targets/stage.hpp"

namespace lope::fuzz {
namespace {

/// It plays on past a mismatch, so a changed state is ticked for as long as the replay lasts.
bool play_replay(Input input) {
    World world = story::make_world();
    Result<ReplayPlayer> player =
        ReplayPlayer::create(with_sound_chunks(input), story_cast().first(1), world);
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
    return {story::tell(story_cast().first(1), 3).replay, story::tell(story_cast().first(1), 41).replay};
}

const Target replay_target("replay", play_replay, replay_seeds);

}  // namespace
}  // namespace lope::fuzz
