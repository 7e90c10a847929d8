#include <lope/io/character.hpp>

#include "mannequin/mannequin.hpp"
#include "physics/figure_stage.hpp"

namespace lope::test {
namespace {

Result<Character> character_with(const std::string& keys) {
    const TempFolder folder;
    const std::string graph = source_path("examples/assets/basic.graph.json").generic_string();
    const auto path = folder.write("hero.json", R"({"version": 1, "graph": ")" + graph + "\", " + keys + "}");
    return load_character(path, {examples::make_mannequin()});
}

}  // namespace

TEST_CASE("A character's file gives its behaviours their settings") {
    const Character tough =
        must(character_with(R"("ragdoll": {}, "puppet": {"knock_down_speed": 3}, "wobbler": {})"));
    CHECK(contains(to_string(Puppet::create(tough).warnings()),
                   R"(puppet.fallen: there is no switch "fallen")"));
    CHECK(Puppet::create(behaving_character()).warnings().empty());
    Stage stage(Stage::Kind::puppet, 60, tough);
    stage.tick();
    stage.hit("chest", {0, 0, 2.9F * 70});
    CHECK(stage.phase() == PuppetPhase::pinned);
    stage.hit("chest", {0, 0, 0.2F * 70});
    CHECK(stage.phase() == PuppetPhase::fallen);
}

TEST_CASE("A behaviour that is missing or wrongly set is refused by name") {
    CHECK(contains(refusal(character_with(R"("puppet": {})")), R"(puppet: needs a "ragdoll")"));
    CHECK(contains(refusal(character_with(R"("ragdoll": {}, "wobbler": {"assist": -1})")), "wobbler.assist"));
    const Character plain = must(character_with(R"("ragdoll": {})"));
    CHECK(contains(refusal(Puppet::create(plain)), "add_puppet"));
    CHECK(contains(refusal(Wobbler::create(plain)), "add_wobbler"));
    CharacterDescription description = plain.description();
    add_puppet(description, {.min_down_time = -1});
    CHECK(contains(refusal(Puppet::create(must(Character::create(description)))), "puppet.min_down_time"));
}

}  // namespace lope::test
