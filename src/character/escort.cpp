#include "character/escort.hpp"

#include <lope/core/origin.hpp>

#include <fmt/format.h>

namespace lope {
namespace {

/// Metres. A teleport that ends further than this from where a behaviour asked for one is the game's.
constexpr float least_teleport = 0.25F;
/// Physics engines cap the turn of one step.
constexpr float sharpest_turn = 40 * degree;
/// Metres. Nearer than this, the capsule is left to settle and to ride what it stands on.
constexpr float near_enough = 0.04F;

}  // namespace

bool Escort::catch_up(const Character& character, ConstState state, float seconds, bool follows_turns,
                      Ragdoll& ragdoll) {
    const ControllerState& body = character.body(state);
    const Transform now{body.position, body_rotation(body)};
    const Vector3f travel = body.velocity * seconds;
    const bool as_asked = moves && length(Vector3f(now.position - destination - travel)) <= least_teleport;
    const bool teleported = character.ticks_since_placed(state) == 1 && !as_asked;
    const float turn = length(to_rotation_vector(compose(now.rotation, inverse(capsule.rotation))));
    const bool jumped = started && (teleported || (follows_turns && turn > sharpest_turn));
    if (jumped) ragdoll.teleport({(moves ? destination : capsule.position) + travel, capsule.rotation}, now);
    capsule = now;
    moves = false;
    started = true;
    return jumped;
}

void Escort::fetch(const Character& character, ConstState state, const TickScene& scene,
                   const Vector3f& point) {
    const ControllerState& body = character.body(state);
    std::optional<Vector3f> feet = find_standing_room(character, state, scene, {point, point});
    const Vector3f up = up_direction(body);
    if (!feet || dot(point - *feet, up) > 0.65F * body.height) {
        const Vector3f half = up * (body.height / 2 - body.radius);
        const Query query = capsule_query(character.controller_settings(state), scene);
        // One that hangs has its head against the ledge, so there may be room only a little lower.
        for (const float drop : {0.0F, body.radius}) {
            const Vector3f centre = point - up * drop;
            if (overlap(scene.world, {centre - half, centre + half, body.radius}, {}, query) > 0) continue;
            feet = centre - up * (body.height / 2);
            break;
        }
    }
    if (!feet) return;
    destination = *feet;
    moves = length(Vector3f(destination - body.position)) > near_enough;
}

const FieldTable& Escort::fields() {
    static constexpr Field list[] = {LOPE_FIELD(Escort, capsule, .unit = world_place),
                                     LOPE_FIELD(Escort, destination, .unit = world_place),
                                     LOPE_FIELD(Escort, moves), LOPE_FIELD(Escort, started)};
    static constexpr auto table = make_table<Escort>(list);
    return table;
}

Query capsule_query(const ControllerSettings& settings, const TickScene& scene) {
    Query query{scene.tick, scene.filter};
    query.filter.layers &= settings.collides_with;
    return query;
}

Result<FoundBehaviour> require_behaviour(const Character& character, const char* name,
                                         const FieldTable& settings) {
    if (!character.description().ragdoll) return Error{"", name, "needs a ragdoll"};
    const std::optional<FoundBehaviour> found = find_behaviour(character.description(), name);
    if (!found || found->behaviour->settings.table() != &settings) {
        return Error{
            "", name,
            fmt::format(R"(the character has none: give its file "{0}": {{}}, or call add_{0})", name)};
    }
    const Errors errors = check_fields(settings, found->behaviour->settings.data());
    if (!errors.empty()) return located(errors, "", name);
    return *found;
}

void add_change(ChangeList& list, const Change& change) {
    list.changes[list.size++] = change;
}

}  // namespace lope
