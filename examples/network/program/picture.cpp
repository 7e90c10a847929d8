#include "picture.hpp"

#include <lope/collision/queries.hpp>

#include <fmt/format.h>

namespace lope::network {
namespace {

class Camera {
public:
    explicit Camera(const Transform& place) : to_camera_(inverse(place)) {}

    void line(const Vector3f& start, const Vector3f& end, const Colour& colour) {
        Vector3f a = transform_point(to_camera_, start);
        Vector3f b = transform_point(to_camera_, end);
        // The sides of a pyramid that is wider than any screen.
        for (const Vector3f& side :
             {Vector3f(1, 0, 4), Vector3f(-1, 0, 4), Vector3f(0, 1, 1), Vector3f(0, -1, 1)}) {
            const float of_a = dot(a, side) - 0.01F;
            const float of_b = dot(b, side) - 0.01F;
            if (of_a < 0 && of_b < 0) return;
            if (of_a < 0 || of_b < 0) (of_a < 0 ? a : b) = Vector3f(a + (b - a) * (of_a / (of_a - of_b)));
        }
        constexpr float zoom = 1.4F;
        strokes.push_back({a.head<2>() * (-zoom / a.z()), b.head<2>() * (-zoom / b.z()), colour});
    }

    void box(const Aabb& box, const Colour& colour) {
        const auto corner = [&](int bits) {
            return Vector3f(((bits & 1) != 0 ? box.max : box.min).x(),
                            ((bits & 2) != 0 ? box.max : box.min).y(),
                            ((bits & 4) != 0 ? box.max : box.min).z());
        };
        for (int bits = 0; bits < 8; ++bits) {
            for (const int axis : {1, 2, 4}) {
                if ((bits & axis) == 0) line(corner(bits), corner(bits | axis), colour);
            }
        }
    }

    std::vector<Stroke> strokes;

private:
    Transform to_camera_;
};

Vector3f eye_in(const Appearance& shown) {
    return eye_of(shown.place.position, shown.height);
}

Transform viewpoint(const Client& client) {
    const std::map<CharacterId, Sight::Figure>& figures = client.sight().figures();
    const auto found = figures.find(client.agent() != no_agent ? client.agent() : client.watched());
    if (found == figures.end()) return {{0, 20, -arena_reach}, axis_angle(Vector3f::UnitX(), 0.4F)};
    const Appearance& shown = found->second.view.appearance();
    const Vector3f back = rotate(shown.look, Vector3f(-0.6F, 0.2F, -3));
    return {eye_in(shown) + back * (client.agent() != no_agent ? 0.0F : 1.0F), shown.look};
}

void draw_figure(Camera& camera, const Sight::Figure& figure) {
    const Appearance& shown = figure.view.appearance();
    const Skeleton& skeleton = figure.character.description().model->skeleton;
    std::vector<JointTransform> pose(shown.pose.size());
    local_to_model(skeleton, shown.pose, pose);
    const auto health = static_cast<std::uint8_t>(std::min<int>(figure.vitals.health, 100) * 255 / 100);
    for (std::size_t joint = 0; joint < pose.size(); ++joint) {
        const int parent = skeleton.joints()[joint].parent;
        if (parent < 0) continue;
        camera.line(transform_point(shown.place, pose[static_cast<std::size_t>(parent)].position),
                    transform_point(shown.place, pose[joint].position), {255, health, health});
    }
}

}  // namespace

std::vector<Stroke> picture_of(const Client& client) {
    const World& world = client.game().world;
    const Transform place = viewpoint(client);
    Camera camera(place);
    for (int line = -15; line <= 15; ++line) {
        const float at = static_cast<float>(line) * arena_reach / 16;
        camera.line({at, 0, -arena_reach}, {at, 0, arena_reach}, {30, 38, 52});
        camera.line({-arena_reach, 0, at}, {arena_reach, 0, at}, {30, 38, 52});
    }
    for (const Aabb& block : arena_blocks()) camera.box(block, {56, 76, 104});
    for (ColliderId can = 0; can < can_count; ++can) {
        const Vector3f half(0.15F, 0.25F, 0.15F);
        if (has_can(world, can)) camera.box({can_place(can) - half, can_place(can) + half}, {80, 230, 120});
    }
    for (const auto& [id, figure] : client.sight().figures()) {
        const Appearance& shown = figure.view.appearance();
        const Vector3f eye = eye_in(shown);
        if (figure.firing)
            camera.line(eye - Vector3f(0, 0.2F, 0), eye + rotate(shown.look, Vector3f(0, 0, 30)),
                        {255, 200, 60});
        if (id != client.agent() && !cast_ray(world, place.position, eye - place.position))
            draw_figure(camera, figure);
    }
    if (client.agent() != no_agent) {
        camera.strokes.push_back({{-0.02F, 0}, {0.02F, 0}, {255, 255, 255}});
        camera.strokes.push_back({{0, -0.02F}, {0, 0.02F}, {255, 255, 255}});
    }
    return camera.strokes;
}

std::string caption_of(const Client& client) {
    if (client.updates() == 0) return "connecting";
    const Player& player = client.player();
    const std::string score =
        fmt::format("{}: {} kills, {} deaths", player.name, player.kills, player.deaths);
    const Simulation& simulation = client.game().simulation;
    if (const Character* character = simulation.character(client.agent())) {
        const ConstState state = simulation.state(client.agent());
        return fmt::format("{}, health {}, fuel {:.0f}%", score, vitals_of(*character, state).health,
                           100 * fuel_of(*character, state));
    }
    const auto figure = client.sight().figures().find(client.watched());
    if (figure == client.sight().figures().end()) return score + ", waiting to spawn";
    const auto watched = client.players().find(figure->second.vitals.player);
    return score + ", watching " +
           (watched == client.players().end() ? "another player" : watched->second.name);
}

}  // namespace lope::network
