#include <lope/character/behaviour.hpp>

#include <algorithm>

namespace lope {

std::optional<FoundBehaviour> find_behaviour(const CharacterDescription& description, std::string_view name) {
    if (!description.ragdoll) return std::nullopt;
    std::size_t offset = description.ragdoll->layout().size();
    for (const RagdollBehaviour& behaviour : description.ragdoll_behaviours) {
        if (behaviour.name == name) return FoundBehaviour{&behaviour, static_cast<std::uint32_t>(offset)};
        offset += behaviour.layout.size();
    }
    return std::nullopt;
}

void set_behaviour(CharacterDescription& description, RagdollBehaviour behaviour) {
    const auto same =
        std::ranges::find(description.ragdoll_behaviours, behaviour.name, &RagdollBehaviour::name);
    if (same == description.ragdoll_behaviours.end()) {
        description.ragdoll_behaviours.push_back(std::move(behaviour));
    } else {
        *same = std::move(behaviour);
    }
}

}  // namespace lope
