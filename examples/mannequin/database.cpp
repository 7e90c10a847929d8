#include "mannequin/database.hpp"

#include "mannequin/mannequin.hpp"

namespace lope::examples {

MatchingDescription mannequin_takes() {
    const Model model = make_mannequin();
    MatchingDescription description{model.skeleton, model.reference_pose, {}};
    const auto add = [&](const std::string& name, std::vector<float> rates, std::vector<std::string> tags) {
        description.takes.push_back(
            {unpack(*model.find_clip(name)), false, std::move(rates), {{.tags = std::move(tags)}}});
    };
    add("idle", {1}, {"idle"});
    add("turn_left", {0.5F, 1}, {"idle"});
    add("turn_right", {0.5F, 1}, {"idle"});
    for (const std::string gait : {"walk", "run"}) {
        add(gait, {0.6F, 0.8F, 1, 1.2F}, {gait});
        for (const char* way :
             {"_forward_left", "_left", "_back_left", "_back", "_back_right", "_right", "_forward_right"}) {
            add(gait + way, {1}, {gait, "strafe"});
        }
    }
    return description;
}

MatchingDatabase mannequin_database() {
    static const MatchingDatabase database = *MatchingDatabase::create(mannequin_takes());
    return database;
}

}  // namespace lope::examples
