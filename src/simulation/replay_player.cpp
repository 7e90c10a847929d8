#include <lope/simulation/replay.hpp>

#include "simulation/replay_format.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace lope {
namespace {

/// A simulation sets room aside for each character's most changes.
constexpr std::size_t most_change_room = std::size_t{1} << 23U;

/// Takes the heading and the notes off the front.
Result<std::vector<ReplayNote>> take_notes(std::span<const std::byte>& file) {
    if (Status heading = read_heading(replay_format, file); !heading) return heading.errors();
    const Result<std::span<const std::byte>> content = read_chunk(file);
    if (!content) return content.errors();
    BitReader in(*content);
    std::vector<ReplayNote> notes;
    const std::uint32_t count = in.number();
    if (count > 65536) in.fail();
    while (notes.size() < count && !in.failed()) notes.push_back({in.text(), in.text()});
    if (!in.is_finished()) return Error{"", "notes", "are damaged"};
    return notes;
}

bool is_here(const Kind& kind, const Column& column) {
    return kind.lanes[column.first_lane].offset != Lane::absent;
}

/// The fields of a kind whose hashes differ, as far as this release has them.
std::vector<std::string_view> differing_fields(const Kind& kind, std::span<const std::uint16_t> recorded,
                                               std::span<const std::uint16_t> found) {
    std::vector<std::string_view> names;
    for (std::size_t i = 0; i < found.size(); ++i) {
        if (recorded[i] != found[i] && is_here(kind, kind.columns[i]))
            names.emplace_back(kind.columns[i].name);
    }
    return names;
}

/// If it lacks a field, the characters' own hashes cannot agree, and the columns' must do.
bool has_all_fields(const Kind& kind) {
    return std::ranges::all_of(kind.columns,
                               [&](const Column& each) { return !each.is_ticked || is_here(kind, each); });
}

std::string and_more(std::size_t count) {
    return count > 1 ? fmt::format(" (and {} more)", count - 1) : "";
}

}  // namespace

class ReplayPlayer::Data final : public MotionHost {
public:
    Data(std::vector<std::byte> file, std::size_t start, std::span<const Character> characters, World& world)
        : file_(std::move(file)),
          rest_(std::span(file_).subspan(start)),
          world_(world),
          simulation_(*Simulation::create({.max_characters = 1})) {
        simulation_.set_world(&world_);
        known_.allow_changed = true;
        add_replay_kinds(known_.kinds);
        for (const Character& character : characters) add_definition(known_.kinds, character, exact_kind);
    }

    bool is_done() const { return rest_.empty(); }
    const Simulation& simulation() const { return simulation_; }

    Status step() {
        if (is_done()) return Error{"", "", "has no more ticks"};
        Errors warnings;
        image_.tick = last_image_.tick + 1;
        const Status played = play(warnings);
        Status status = success;
        if (!played) {
            rest_ = {};
            Errors errors = played.errors();
            for (Error& error : errors) {
                error.place =
                    fmt::format("tick {}{}{}", image_.tick, error.place.empty() ? "" : ", ", error.place);
            }
            if (edited_) {
                errors.push_back({"", fmt::format("tick {}", *edited_),
                                  "the game added or removed colliders, which a replay does not hold"});
            }
            status = std::move(errors);
        }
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
    Status play(Errors& warnings) {
        const Result<std::span<const std::byte>> content = read_chunk(rest_);
        if (!content) return content.errors();
        BitReader in(*content);
        Status declared = read_kinds(in, known_, kinds_);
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
        if (!in.is_finished()) return Error{"", "", "is damaged"};
        return compare();
    }

    Status shift_origin() {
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
        if (rows.size() != 1) return Error{"", "", "is damaged"};
        const Result<MoveSettings> move = row_value<MoveSettings>(image_, kinds_, rows.front());
        if (!move) return move.errors();
        if (colliders_ && *colliders_ != move->colliders) edited_ = image_.tick;
        colliders_ = move->colliders;
        std::uint32_t changes = 0;
        const auto& queued = SnapshotParts::queued(start_);
        for (std::size_t first = 0, i = 0; i < queued.size(); ++i) {
            if (queued[i].id != queued[first].id) first = i;
            changes = std::max(changes, static_cast<std::uint32_t>(i - first + 1));
        }
        const auto count = static_cast<std::uint32_t>(start_.ids().size());
        SimulationSettings settings = simulation_.settings();
        if (settings.dt != move->dt || settings.crowd != move->crowd || count > settings.max_characters ||
            changes > settings.max_changes) {
            settings = {move->dt, std::bit_ceil(std::max(count, settings.max_characters)),
                        std::max(changes, settings.max_changes), std::max(4096U, 32 * count), move->crowd};
            if (std::size_t{settings.max_characters} * settings.max_changes > most_change_room)
                return Error{"", "", "has too many changes for so many characters"};
            Result<Simulation> made = Simulation::create(settings);
            if (!made) return made.errors();
            simulation_ = *std::move(made);
        }
        simulation_.set_world(&world_);
        simulation_.set_host(this);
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
        if (Status restored = simulation_.restore(start_); !restored) return restored;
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

    Status compare() const {
        for (std::uint32_t index = 0; index < kinds_.size(); ++index) {
            const Kind& kind = kinds_[index];
            if (kind.group != Group::character) continue;
            const std::vector<std::string_view> fields =
                differing_fields(kind, recorded_.columns[index], found_.columns[index]);
            std::vector<CharacterId> ids;
            for (const Row& row : image_.group(Group::character)) {
                if (row.kind == index && recorded_.characters[row.index] != found_.characters[row.index])
                    ids.push_back(row.id);
            }
            if (!ids.empty() && !has_all_fields(kind)) ids.clear();
            if (fields.empty() && ids.empty()) continue;
            return Error{"",
                         ids.empty() ? "" : fmt::format("character {}{}", ids.front(), and_more(ids.size())),
                         fmt::format("{}{} differs from the recording",
                                     fields.empty() ? "its state" : fields.front(), and_more(fields.size()))};
        }
        return success;
    }

    std::vector<std::byte> file_;
    std::span<const std::byte> rest_;
    World& world_;
    Simulation simulation_;
    KnownKinds known_;
    Kinds kinds_;
    Image last_image_;
    MoveHashes recorded_;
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
                                          std::span<const Character> characters, World& world) {
    std::span<const std::byte> rest = replay;
    if (const auto notes = take_notes(rest); !notes) return notes.errors();
    const std::size_t start = replay.size() - rest.size();
    return ReplayPlayer(std::make_unique<Data>(std::move(replay), start, characters, world));
}

bool ReplayPlayer::is_done() const {
    return data_->is_done();
}

Status ReplayPlayer::step() {
    return data_->step();
}

const Simulation& ReplayPlayer::simulation() const {
    return data_->simulation();
}

}  // namespace lope
