#include <lope/simulation/replay.hpp>

#include "simulation/replay_format.hpp"

#include <algorithm>
#include <bit>
#include <iterator>
#include <utility>

namespace lope {
namespace {

constexpr std::uint32_t most_notes = 1024;
/// Between two moves. Each takes as long as the world is large.
constexpr std::size_t most_shifts = 1024;

/// Takes the heading and the notes off the front.
Result<std::vector<ReplayNote>> take_notes(std::span<const std::byte>& file) {
    if (Status heading = read_heading(replay_format, file); !heading) return heading.errors();
    const Result<std::span<const std::byte>> content = read_chunk(file);
    if (!content) return content.errors();
    BitReader in(*content);
    std::vector<ReplayNote> notes;
    const std::uint32_t count = in.number();
    if (count > most_notes) return Error{"", "notes", fmt::format("are over {}", most_notes)};
    while (notes.size() < count && !in.failed()) notes.push_back({in.text(), in.text()});
    if (!in.is_finished()) return Error{"", "notes", "are damaged"};
    return notes;
}

}  // namespace

class ReplayPlayer::Data final : public MotionHost {
public:
    Data(std::vector<std::byte> file, std::size_t start, std::span<const Character> characters, World& world,
         OnMismatch on_mismatch)
        : file_(std::move(file)),
          rest_(std::span(file_).subspan(start)),
          world_(world),
          is_strict_(on_mismatch == OnMismatch::stop),
          simulation_(*Simulation::create({.max_characters = 1, .max_changes = 0})),
          binder_(replay_kinds(), characters, is_strict_) {
        simulation_.set_saved_world(&world_);
    }

    bool is_done() const { return rest_.empty(); }
    const Simulation& simulation() const { return simulation_; }
    void set_rules(const CollisionRules* rules) { rules_ = rules; }

    Status step() {
        if (is_done()) return Error{"", "", "has no more ticks"};
        Errors warnings;
        image_.tick = last_image_.tick + 1;
        const Status played = play(warnings);
        Errors errors = explained(played.errors());
        if (played) {
            const std::optional<Error> mismatch = found_.mismatch(recorded_, image_, kinds_);
            if (mismatch && !is_astray_)
                std::ranges::move(explained({*mismatch}), std::back_inserter(is_strict_ ? errors : warnings));
            is_astray_ = mismatch.has_value();
        }
        if (!errors.empty()) rest_ = {};
        Status status = errors.empty() ? Status(success) : Status(std::move(errors));
        for (Error& warning : warnings) status.warn(std::move(warning));
        std::swap(image_, last_image_);
        return status;
    }

    std::optional<float> ask(Key name, CharacterId character, Tick /*tick*/) const override {
        auto answer = std::ranges::lower_bound(answers_, character, {}, &HostAnswer::id);
        for (; answer != answers_.end() && answer->id == character; ++answer) {
            if (answer->name == name) return answer->value;
        }
        return std::nullopt;
    }

private:
    Errors explained(Errors errors) const {
        for (Error& error : errors) {
            error.place =
                fmt::format("tick {}{}{}", image_.tick, error.place.empty() ? "" : ", ", error.place);
        }
        if (edited_ && !errors.empty()) {
            errors.push_back({"", fmt::format("tick {}", *edited_),
                              "the game added or removed colliders, which a replay does not hold"});
        }
        return errors;
    }

    Status play(Errors& warnings) {
        const Result<std::span<const std::byte>> content = read_chunk(rest_);
        if (!content) return content.errors();
        BitReader in(*content);
        Status declared = binder_.read(in, kinds_);
        if (!declared) return declared;
        warnings = declared.warnings();
        image_.clear(last_image_.tick + 1 + in.number());
        if (Status read = read_delta(in, kinds_, last_image_.all(), Image::most_characters, image_); !read)
            return read;
        if (Status shifted = shift_origin(); !shifted) return shifted;
        simulation_.save(start_);
        if (Status made = make_snapshot(image_, kinds_, true, start_); !made) return made;
        if (Status begun = begin(); !begun) return begun;

        simulation_.tick(world_);
        repack_characters(SimulationData::of(simulation_).now, kinds_, image_);
        found_.compute(image_, kinds_);
        recorded_.read(in, found_);
        if (!in.is_finished()) return damaged();
        return success;
    }

    Status shift_origin() {
        if (image_.group(Group::shift).size() > most_shifts)
            return Error{"", "", fmt::format("shifts the origin over {} times", most_shifts)};
        for (const Row& row : image_.group(Group::shift)) {
            const Result<OriginShift> shift = row_value<OriginShift>(image_, kinds_, row);
            if (!shift) return shift.errors();
            // A character that would be too far out was removed before the shift.
            if (!simulation_.shift_origin(shift->offset)) world_.shift_origin(shift->offset);
        }
        return success;
    }

    /// Makes the simulation again if its settings do not do for this move.
    Status fit_simulation() {
        const std::span<const Row> rows = image_.group(Group::settings);
        if (rows.size() != 1) return damaged();
        const Result<MoveSettings> move = row_value<MoveSettings>(image_, kinds_, rows.front());
        if (!move) return move.errors();
        if (colliders_ && *colliders_ != move->colliders) edited_ = image_.tick;
        colliders_ = move->colliders;
        const auto count = static_cast<std::uint32_t>(start_.ids().size());
        const SimulationSettings& old = simulation_.settings();
        if (old.dt != move->dt || old.crowd != move->crowd || count > old.max_characters) {
            const std::uint32_t room = std::bit_ceil(count);
            const SimulationSettings settings{move->dt, room, 0, std::max(4096U, 32 * room), move->crowd};
            Result<Simulation> made = Simulation::create(settings);
            if (!made) return made.errors();
            simulation_ = *std::move(made);
        }
        simulation_.set_saved_world(&world_);
        simulation_.set_host(this);
        simulation_.set_rules(rules_);
        return success;
    }

    /// Puts the simulation where the recorded one was just before the move.
    Status begin() {
        if (Status fitted = fit_simulation(); !fitted) return fitted;
        for (const Mover& mover : start_.movers()) {
            if (!world_.find(mover.id))
                return Error{"", fmt::format("collider {}", mover.id), "is not in the world"};
        }
        --SnapshotParts::tick(start_);
        // They go straight to their seats, so that no room is set aside for changes that nobody has.
        const auto changes = std::exchange(SnapshotParts::queued(start_), {});
        if (Status restored = simulation_.restore(start_); !restored) return restored;
        for (const auto& [change, id] : changes)
            SimulationData::of(simulation_).seat(id)->changes.push_back(change);
        for (const Row& row : image_.group(Group::command)) {
            const Result<Command> command = row_value<Command>(image_, kinds_, row);
            if (!command) return command.errors();
            simulation_.set_command(row.id, *command);
        }
        answers_.clear();
        for (const Row& row : image_.group(Group::answer)) {
            const Result<HostAnswer> answer = row_value<HostAnswer>(image_, kinds_, row);
            if (!answer) return answer.errors();
            answers_.push_back(*answer);
        }
        return success;
    }

    std::vector<std::byte> file_;
    std::span<const std::byte> rest_;
    World& world_;
    const CollisionRules* rules_ = nullptr;
    bool is_strict_;
    Simulation simulation_;
    KindBinder binder_;
    Kinds kinds_;
    Image last_image_;
    MoveHashes recorded_;
    /// Whether the last move's result was not the recorded one.
    bool is_astray_ = false;
    /// The last move's hash of which colliders there were, and the last tick in which that changed.
    std::optional<std::uint32_t> colliders_;
    std::optional<Tick> edited_;

    // Of the move in hand.
    Image image_;
    Snapshot start_;
    std::vector<HostAnswer> answers_;
    MoveHashes found_;
};

Result<std::vector<ReplayNote>> read_replay_notes(std::span<const std::byte> replay) {
    return take_notes(replay);
}

ReplayPlayer::ReplayPlayer(std::unique_ptr<Data> data) : data_(std::move(data)) {}
ReplayPlayer::ReplayPlayer(ReplayPlayer&& other) noexcept = default;
ReplayPlayer& ReplayPlayer::operator=(ReplayPlayer&& other) noexcept = default;
ReplayPlayer::~ReplayPlayer() = default;

Result<ReplayPlayer> ReplayPlayer::create(std::vector<std::byte> replay,
                                          std::span<const Character> characters, World& world,
                                          OnMismatch on_mismatch) {
    std::span<const std::byte> rest = replay;
    if (const auto notes = take_notes(rest); !notes) return notes.errors();
    const std::size_t start = replay.size() - rest.size();
    return ReplayPlayer(std::make_unique<Data>(std::move(replay), start, characters, world, on_mismatch));
}

bool ReplayPlayer::is_done() const {
    return data_->is_done();
}

Status ReplayPlayer::step() {
    return data_->step();
}

void ReplayPlayer::set_rules(const CollisionRules* rules) {
    data_->set_rules(rules);
}

const Simulation& ReplayPlayer::simulation() const {
    return data_->simulation();
}

}  // namespace lope
