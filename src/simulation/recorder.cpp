#include <lope/simulation/replay.hpp>

#include "simulation/replay_format.hpp"

#include <algorithm>
#include <utility>

namespace lope {

class Recorder::Data final : public MoveWatcher {
public:
    explicit Data(const std::vector<ReplayNote>& notes) {
        add_replay_kinds(kinds_);
        BitWriter out(content_);
        out.number(static_cast<std::uint32_t>(notes.size()));
        for (const ReplayNote& note : notes) {
            out.text(note.name);
            out.text(note.text);
        }
        out.finish();
        write_heading(replay_format, file_);
        write_chunk(content_, file_);
    }

    std::vector<std::byte> take() { return std::exchange(file_, {}); }

    void before_move(const SimulationData& simulation) override {
        simulation_ = &simulation;
        const SnapshotParts::Roster& members = simulation.roster();
        for (const Character& character : members.characters) add_definition(kinds_, character, exact_kind);
        start_ = simulation.now;
        if (simulation.world) simulation.world->save(SnapshotParts::movers(start_), start_.tick());
        for (std::size_t i = 0; i < members.size(); ++i) {
            for (const Change& change : simulation.seats[i].changes) {
                SnapshotParts::queued(start_).push_back({change, members.ids[i]});
            }
        }
        make_image(start_, kinds_, image_);
        const std::uint32_t kind = kinds_.of(Group::command);
        for (std::size_t i = 0; i < members.size(); ++i) {
            image_.add(kinds_, kind, members.ids[i], &simulation.seats[i].command);
        }
        answers_.resize(members.size());
        for (std::vector<HostAnswer>& list : answers_) list.clear();
    }

    /// One thread moves a character, so its list needs no lock.
    std::optional<float> ask(Key name, CharacterId character, Tick tick) const override {
        const MotionHost* host = simulation_->host;
        const std::optional<float> answer = host ? host->ask(name, character, tick) : std::nullopt;
        std::vector<HostAnswer>& list = answers_[simulation_->roster().find(character)];
        if (answer && std::ranges::count(list, name, &HostAnswer::name) == 0)
            list.push_back({character, name, *answer});
        return answer;
    }

    void after_move(const SimulationData& simulation) override {
        std::uint32_t index = 0;
        for (const std::vector<HostAnswer>& list : answers_) {
            for (const HostAnswer& answer : list)
                image_.add(kinds_, kinds_.of(Group::answer), index++, &answer);
        }
        const MoveSettings settings{simulation.settings.dt, simulation.settings.crowd};
        image_.add(kinds_, kinds_.of(Group::settings), 0, &settings);

        content_.clear();
        BitWriter out(content_);
        write_kinds(out, kinds_, std::exchange(declared_, kinds_.size()));
        out.number(image_.tick - last_image_.tick - 1);
        write_delta(out, kinds_, last_image_.all(), image_.all());
        repack_characters(simulation.now, kinds_, image_);
        hashes_.compute(image_, kinds_);
        hashes_.write(out, last_hashes_);
        out.finish();
        write_chunk(content_, file_);
        std::swap(image_, last_image_);
        std::swap(hashes_, last_hashes_);
    }

private:
    Kinds kinds_;
    std::uint32_t declared_ = 0;
    Image last_image_;
    MoveHashes last_hashes_;
    std::vector<std::byte> file_;

    // Of the move in hand.
    const SimulationData* simulation_ = nullptr;
    Snapshot start_;
    Image image_;
    MoveHashes hashes_;
    /// A list for each character.
    mutable std::vector<std::vector<HostAnswer>> answers_;
    std::vector<std::byte> content_;
};

Recorder::Recorder(const std::vector<ReplayNote>& notes) : data_(std::make_unique<Data>(notes)) {}
Recorder::Recorder(Recorder&& other) noexcept = default;
Recorder& Recorder::operator=(Recorder&& other) noexcept = default;
Recorder::~Recorder() = default;

std::vector<std::byte> Recorder::take() {
    return data_->take();
}

void Simulation::set_recorder(Recorder* recorder) {
    data_->watcher = recorder ? recorder->data_.get() : nullptr;
}

}  // namespace lope
