#include <lope/simulation/replay.hpp>

#include "core/hash.hpp"
#include "simulation/replay_format.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

namespace lope {
namespace {

/// Sums the hashes of the colliders' ids, and asks for no shapes.
class ColliderCensus final : public ShapeSink {
public:
    static std::uint32_t of(const World& world, Tick tick) {
        const Vector3f corner = Vector3f::Constant(std::numeric_limits<float>::max());
        ColliderCensus census;
        world.gather({{-corner, corner}}, tick, census);
        return census.sum_;
    }

    bool begin(const Collider& collider, const ColliderMotion* /*motion*/) override {
        sum_ += static_cast<std::uint32_t>(mix(mix(0, collider.id), 0) >> 32U);
        return false;
    }
    Region local_region() const override { return {}; }
    void add_triangle(const Vector3f& /*a*/, const Vector3f& /*b*/, const Vector3f& /*c*/) override {}
    void add_capsule(const Vector3f& /*a*/, const Vector3f& /*b*/, float /*radius*/) override {}
    void add_box(const Transform& /*place*/, const Vector3f& /*half_size*/) override {}
    void add_hull(std::span<const Vector3f> /*vertices*/, std::span<const Triangle> /*triangles*/) override {}

private:
    std::uint32_t sum_ = 0;
};

/// Moves from one whole state to the next. It is how long a playback that goes astray can stay so.
constexpr std::uint32_t moves_per_keyframe = 60;

bool same_ticked_fields(const Kind& kind, const std::uint32_t* a, const std::uint32_t* b) {
    return std::ranges::all_of(kind.columns, [&](const Column& column) {
        const std::uint32_t lane = column.first_lane;
        return !column.is_ticked || std::equal(a + lane, a + lane + lane_count(column.type), b + lane);
    });
}

}  // namespace

class Recorder::Data final : public MoveWatcher {
public:
    explicit Data(const std::vector<ReplayNote>& notes) : kinds_(replay_kinds()) {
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

    void on_shift(const Vector3f& offset) override { shifts_.push_back({offset}); }

    void before_move(const SimulationData& simulation) override {
        simulation_ = &simulation;
        const SnapshotParts::Roster& members = simulation.roster();
        for (const Character& character : members.characters) add_definition(kinds_, character, stored_kind);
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
        const MoveSettings settings{
            simulation.settings.dt, simulation.settings.crowd,
            simulation.world ? ColliderCensus::of(*simulation.world, image_.tick) : 0};
        image_.add(kinds_, kinds_.of(Group::settings), 0, &settings);
        for (std::uint32_t i = 0; i < shifts_.size(); ++i)
            image_.add(kinds_, kinds_.of(Group::shift), i, &shifts_[i]);
        shifts_.clear();

        content_.clear();
        BitWriter out(content_);
        write_kinds(out, kinds_, std::exchange(declared_, kinds_.size()));
        out.number(image_.tick - last_image_.tick - 1);
        write_delta(out, kinds_, baseline(), image_.all());
        repack_characters(simulation.now, kinds_, image_);
        hashes_.compute(image_, kinds_);
        hashes_.write(out, last_hashes_);
        out.finish();
        write_chunk(content_, file_);
        std::swap(image_, last_image_);
        std::swap(hashes_, last_hashes_);
    }

private:
    /// The rows of the last result that any release's player will have too.
    ImagePart baseline() {
        if (moves_++ % moves_per_keyframe == 0) return {};
        const auto is_rewritten = [&](const Row& old) {
            if (old.group != Group::character) return false;
            const auto now = std::ranges::lower_bound(image_.rows, old.key(), {}, &Row::key);
            return now != image_.rows.end() && now->key() == old.key() && now->kind == old.kind &&
                   !same_ticked_fields(kinds_[old.kind], &last_image_.words[old.at], &image_.words[now->at]);
        };
        baseline_rows_.clear();
        std::ranges::remove_copy_if(last_image_.rows, std::back_inserter(baseline_rows_), is_rewritten);
        return {baseline_rows_, last_image_.words.data(), last_image_.tick};
    }

    Kinds kinds_;
    std::uint32_t moves_ = 0;
    std::uint32_t declared_ = 0;
    Image last_image_;
    MoveHashes last_hashes_;
    std::vector<std::byte> file_;

    // Of the move in hand.
    const SimulationData* simulation_ = nullptr;
    std::vector<OriginShift> shifts_;
    Snapshot start_;
    Image image_;
    std::vector<Row> baseline_rows_;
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
