#include "world/stations.hpp"

#include <algorithm>

namespace lope::sandbox {
namespace {

constexpr float planet_radius = 5;
/// m from the centre. Within the first it pulls. Between the two a character is turned upright again, and its
/// trigger reaches a little further, so that not even the fastest can leave at a tilt.
constexpr float pull_radius = planet_radius + 2.3F;
constexpr float righting_radius = pull_radius + 4;

/// Makes up point away from a centre, and gives +Y back to those who leave.
class PlanetGravity final : public Processor {
public:
    explicit PlanetGravity(Vector3f centre) : centre_(std::move(centre)) {}

    Flow prepare(const ProcessorCall& call, MovePlan& plan) const override {
        constexpr float turn_speed = 8;  // rad/s
        const Vector3f up = up_direction(call.state);
        // The capsule turns about the middle of its bottom sphere, so a turn does not change the answer.
        const Vector3f away = call.state.position + call.state.radius * up - centre_;
        const float distance = length(away);
        const Vector3f wanted = distance < pull_radius ? normalized(away, up) : Vector3f::UnitY();
        const float angle = atan2(length(cross(up, wanted)), dot(up, wanted));
        const float most = turn_speed * call.scene.dt;
        if (angle <= most || distance > righting_radius) {
            plan.input.up = wanted;
        } else {
            const Vector3f side = rotate(body_rotation(call.state), Vector3f::UnitX());
            plan.input.up = rotate(axis_angle(normalized(cross(up, wanted), side), most), up);
        }
        return Flow::pass;
    }

private:
    Vector3f centre_;
};

Mesh make_cottage() {
    Mesh mesh = make_block({-0.7F, -0.3F, -0.7F}, {1.4F, 1.5F, 1.4F}, paints::white_line);
    append(mesh, make_wedge({-0.85F, 1.2F, -0.9F}, {1.7F, 0.7F, 0.9F}, 0, paints::red_line));
    append(mesh, make_wedge({-0.85F, 1.2F, 0}, {1.7F, 0, 0.9F}, 0.7F, paints::red_line));
    append(mesh, make_block({-0.72F, -0.2F, -0.22F}, {1.44F, 1.05F, 0.44F}, paints::wood));
    append(mesh, make_block({-0.2F, 0.45F, -0.72F}, {0.4F, 0.4F, 1.44F}, {0xFFE49A, Finish::glow}));
    return mesh;
}

Mesh make_lighthouse() {
    return joined({make_lathed({{0.55F, -0.2F}, {0.47F, 0.7F}}, paints::red_line),
                   make_lathed({{0.47F, 0.7F}, {0.4F, 1.4F}}, paints::white_line),
                   make_lathed({{0.4F, 1.4F}, {0.34F, 2}, {0.48F, 2.08F}, {0, 2.08F}}, paints::red_line),
                   make_lathed({{0.25F, 2.08F}, {0.25F, 2.45F}}, {0xFFE49A, Finish::glow}),
                   make_lathed({{0, 2.45F}, {0.4F, 2.45F}, {0, 2.8F}}, paints::steel)});
}

/// On the surface: `along` the road from the top, and `aside` from it.
Transform on_planet(const Vector3f& centre, float along, float aside) {
    const Quaternionf turn =
        compose(axis_angle(Vector3f::UnitX(), along * degree), axis_angle(Vector3f::UnitZ(), aside * degree));
    return {centre + rotate(turn, {0, planet_radius, 0}), turn};
}

void add_landmarks(Bay& bay, const Vector3f& centre) {
    // The road runs right round, through the top and the bottom.
    constexpr float road = planet_radius + 0.012F;
    const Vector2f edge(road * cos(0.12F), road * sin(0.12F));
    const Mesh band = make_lathed({{edge.x(), -edge.y()}, {road, 0}, edge}, {0xE6D3A0, Finish::plain}, {64});
    Mesh smooth = band;
    for (Vertex& vertex : smooth.vertices) vertex.normal = normalized(vertex.position);
    bay.decor(placed(smooth, {centre, axis_angle(Vector3f::UnitZ(), pi / 2)}));

    bay.solid(placed(make_cottage(), on_planet(centre, 35, 26)));
    bay.solid(placed(make_cottage(), on_planet(centre, 235, -28)));
    bay.solid(placed(make_lighthouse(), on_planet(centre, 110, -26)));
    for (int index = 0; index < 12; ++index) {
        const auto count = static_cast<float>(index);
        const float aside = (index % 2 == 0 ? -1.0F : 1.0F) * (index % 3 == 0 ? 62.0F : 44.0F);
        bay.solid(placed(make_tree(1.7F + 0.3F * sin(2 * count)), on_planet(centre, 30 * count + 20, aside)));
        bay.solid(placed(make_ball(Vector3f::Zero(), 0.22F + 0.08F * sin(count), paints::chrome, 8),
                         on_planet(centre, 30 * count + 3, aside > 0 ? -15 : 15)));
    }
}

}  // namespace

void add_planet(Bay bay) {
    // From the dais, a jump reaches the planet's pull.
    constexpr float dais = 1.2F;
    const Vector3f centre(0, dais + 0.7F + pull_radius, 0);
    bay.solid(make_lathed({{5, 0}, {1.5F, dais}, {0, dais}}, paints::teal, {32}));
    bay.decor(make_ring({0, dais + paint_height, 0}, 0.9F, 1.1F, paints::beacon));

    bay.solid(make_ball(centre, planet_radius, {0x78B070, Finish::globe}, 64), Shape::sphere(planet_radius),
              {.pose = {centre}});
    const Processor* gravity = bay.keep(std::make_unique<PlanetGravity>(bay.to_world(centre)));
    bay.add(Shape::sphere(righting_radius + 3), {.pose = {centre}, .trigger = true, .processor = gravity});
    add_landmarks(bay, centre);
    bay.station({.name = "Planet",
                 .hint = "W follows the road right round: up is away from the centre. The menu takes you off",
                 .start = {centre + Vector3f(0, planet_radius, 0)},
                 .label = centre + Vector3f(0, planet_radius + 3, 2)});
}

}  // namespace lope::sandbox
