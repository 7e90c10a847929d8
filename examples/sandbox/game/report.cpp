#include "game/report.hpp"

#include <lope/ragdoll/ragdoll.hpp>

#include <cmath>

namespace lope::sandbox {
namespace {

MatchSearch::Candidate keep_candidate(const MatchingDatabase& database, const MatchCandidate& candidate) {
    if (candidate.match.frame == Match::none) return {};
    const MatchingFrame& frame = database.frames()[candidate.match.frame];
    return {std::string(database.clips()[frame.clip].clip.name()),
            frame.time,
            candidate.match.cost,
            {candidate.costs.begin(), candidate.costs.end()}};
}

}  // namespace

void Report::begin_tick(Tick tick) {
    tick_ = tick;
    verdicts_.clear();
}

void Report::add(const TraceEntry& entry) {
    if (!entry.match) {
        verdicts_.push_back({std::string(entry.layer), std::string(entry.from), std::string(entry.to),
                             entry.index, entry.taken, std::string(entry.reason)});
        return;
    }
    const MatchingDatabase& database = entry.match->database;
    const auto search = std::make_shared<MatchSearch>();
    search->tick = tick_;
    search->cause = entry.match->cause;
    search->jumped = entry.taken;
    search->frames = database.frames().size();
    for (const MatchingFeature& feature : database.features()) search->features.push_back(feature.name);
    search->playing = keep_candidate(database, entry.match->playing);
    search->winner = keep_candidate(database, entry.match->winner);
    search->runner_up = keep_candidate(database, entry.match->runner_up);
    search_ = search;
}

void DriveTap::prepare(std::span<const BodyOrder> orders, std::span<const BodyGrip> grips, float seconds) {
    orders_.assign(orders.begin(), orders.end());
    bodies_.prepare(orders, grips, seconds);
}

std::vector<BodyDrive> DriveTap::drives(const Rig& rig, State state) {
    std::vector<Transform> targets(orders_.size());
    Ragdoll(rig, state, bodies_).read_animated_bodies(targets);
    std::vector<BodyDrive> drives(orders_.size());
    for (std::size_t index = 0; index < drives.size(); ++index) {
        drives[index].target = targets[index];
        drives[index].kinematic = orders_[index].mode == BodyMode::kinematic;
        const float full = rig.bodies()[index].drive.stiffness;
        if (index == 0 || full <= 0) continue;
        // Strength multiplies the frequency, so stiffness goes by its square.
        drives[index].strength = std::sqrt(orders_[index].drive.spring.stiffness / full);
        drives[0].strength += drives[index].strength / static_cast<float>(drives.size() - 1);
    }
    return drives;
}

}  // namespace lope::sandbox
