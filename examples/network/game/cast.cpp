#include "cast.hpp"

#include <lope/io/character.hpp>

#include "mannequin/mannequin.hpp"

namespace lope::network {

const FieldTable& Vitals::fields() {
    static constexpr Field list[] = {LOPE_FIELD(Vitals, fought_in), LOPE_FIELD(Vitals, shot_in),
                                     LOPE_FIELD(Vitals, health), LOPE_FIELD(Vitals, player)};
    static constexpr auto table = make_table<Vitals>(list);
    return table;
}

std::uint64_t Cast::identity() const {
    constexpr std::uint64_t protocol_version = 1;
    std::uint64_t sum = protocol_version;
    for (const Character& character : characters) sum = sum * 31 + character.identity();
    return sum;
}

Result<Cast> load_cast(const std::filesystem::path& assets) {
    const Model model = examples::make_mannequin();
    Cast cast;
    for (const std::string name : character_names) {
        const std::filesystem::path path = assets / (name + ".json");
        const Result<Character> loaded = load_character(path, {model});
        if (!loaded) return loaded.errors();
        CharacterDescription description = loaded->description();
        if (!description.ragdoll) return Error{path.string(), "ragdoll", "is needed, for shots to hit"};
        description.game.add("vitals", Vitals::fields());
        const Result<Character> character = Character::create(std::move(description));
        if (!character) return character.errors();
        cast.characters.push_back(*character);
    }
    return cast;
}

const Vitals& vitals_of(const Character& character, ConstState state) {
    return state_at<Vitals>(character.game_state(state), 0);
}

float fuel_of(const Character& character, ConstState state) {
    return get_float(character.parameter_state(state),
                     character.description().graph.parameters().find("fuel"));
}

Vector3f eye_of(const Vector3f& feet, float height) {
    return feet + Vector3f(0, height - 0.15F, 0);
}

}  // namespace lope::network
