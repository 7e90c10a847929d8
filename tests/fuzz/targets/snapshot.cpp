#include "fuzz/targets/stage.hpp"

namespace lope::fuzz {
namespace {

bool play_snapshot(Input input) {
    // As it is, for the container's own checks.
    static_cast<void>(read_snapshot(input.first(std::min<std::size_t>(input.size(), 64)), {}));
    const Result<Snapshot> snapshot = read_snapshot(with_sound_chunks(input), story_cast().first(1));
    if (snapshot) use_snapshot(*snapshot);
    return static_cast<bool>(snapshot);
}

std::vector<Bytes> snapshot_seeds() {
    const story::Telling telling = story::tell(story_cast().first(1), 30);
    return {story::need(write_snapshot({})), story::need(write_snapshot(telling.snapshots.front())),
            story::need(write_snapshot(telling.snapshots.back()))};
}

const Target snapshot_target("snapshot", play_snapshot, snapshot_seeds);

}  // namespace
}  // namespace lope::fuzz
