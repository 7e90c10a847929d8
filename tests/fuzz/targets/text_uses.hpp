#pragma once

#include <lope/character/character.hpp>
#include <lope/collision/shape.hpp>
#include <lope/io/import.hpp>

#include "fuzz/fuzz.hpp"

// What the text readers' targets do with whatever loads.
namespace lope::fuzz {

/// Whether it holds a value. If not, it must say why.
template <typename T>
bool loaded(const Result<T>& result) {
    expect(static_cast<bool>(result) == result.errors().empty(), "a refusal, and only that, has errors");
    for (const Error& error : result.errors()) expect(!error.cause.empty(), "an error has a cause");
    return static_cast<bool>(result);
}

/// Walks it over a floor and into a wall, with its buttons and parameters changing, and poses it.
void drive_character(const Character& character);
/// Makes it a collider, and casts at it.
void query_level(const TriangleMesh& mesh);
void sample_clips(const Model& model);
/// Packs and samples its clips, and skins its mesh.
void animate_import(const Imported& imported);

/// JSON with no comments and no blanks between its tokens, so that every mutation lands on something.
Bytes tight_json(std::string_view text);
/// Puts small sound files where `write_scratch_file` writes, for inputs to name: walk.bvh, ground.obj,
/// walker.json, its graph.json and animation.json, takes.json and rig.json. Returns the walker's model.
const Model& write_companions();

}  // namespace lope::fuzz
