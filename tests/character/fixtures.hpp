#pragma once

#include <lope/collision/world.hpp>
#include <lope/io/character.hpp>

#include "character/course.hpp"
#include "mannequin/mannequin.hpp"
#include "support/test.hpp"

namespace lope::test {

inline const Character& mannequin() {
    static const Character character =
        must(load_character(source_path("examples/assets/mannequin.json"), {examples::make_mannequin()}));
    return character;
}

inline World yard_world() {
    World world;
    must(world.add(Shape::mesh(make_yard())));
    return world;
}

}  // namespace lope::test
