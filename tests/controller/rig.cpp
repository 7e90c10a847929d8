#include "controller/rig.hpp"

#include <lope/core/state.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>

namespace lope::test {
namespace {

/// Plain members, since this is not optimised.
struct Exact {
    double x;
    double y;
    double z;

    Exact operator+(const Exact& b) const { return {x + b.x, y + b.y, z + b.z}; }
    Exact operator-(const Exact& b) const { return {x - b.x, y - b.y, z - b.z}; }
    Exact operator*(double k) const { return {x * k, y * k, z * k}; }
    double dot(const Exact& b) const { return x * b.x + y * b.y + z * b.z; }
    Exact cross(const Exact& b) const { return {y * b.z - z * b.y, z * b.x - x * b.z, x * b.y - y * b.x}; }
};

Exact exact(const Vector3f& vector) {
    const float* parts = vector.data();
    return {parts[0], parts[1], parts[2]};
}

Exact turned(const Quaternionf& rotation, const Exact& v, double sense) {
    const float* parts = rotation.coeffs().data();
    const Exact axis = Exact{parts[0], parts[1], parts[2]} * sense;
    const Exact twice = axis.cross(v) * 2;
    return v + twice * parts[3] + axis.cross(twice);
}

Exact local_to(const Transform& pose, const Exact& point) {
    return turned(pose.rotation, point - exact(pose.position), -1);
}

Exact along_axis(const ControllerState& state, double height) {
    return exact(state.position) + turned(state.frame, {0, height, 0}, 1);
}

double point_to_segment(const Exact& p, const Exact& a, const Exact& b) {
    const Exact way = b - a;
    const Exact rest = p - a - way * std::clamp((p - a).dot(way) / (way.dot(way) + 1e-30), 0.0, 1.0);
    return std::sqrt(rest.dot(rest));
}

/// The distance between two segments if their nearest points are inside both, and otherwise more.
double across_segments(const Exact& p, const Exact& q, const Exact& a, const Exact& b) {
    const Exact normal = (q - p).cross(b - a);
    const double size = normal.dot(normal);
    if (size < 1e-20) return 1e9;
    const double s = (a - p).cross(b - a).dot(normal) / size;
    const double t = (a - p).cross(q - p).dot(normal) / size;
    return s < 0 || s > 1 || t < 0 || t > 1 ? 1e9 : std::abs((a - p).dot(normal)) / std::sqrt(size);
}

struct Facet {
    Exact a;
    Exact b;
    Exact c;

    Exact normal() const { return (b - a).cross(c - a); }

    bool covers(const Exact& p, const Exact& n) const {
        return n.dot(n) > 0 && (b - a).cross(p - a).dot(n) >= 0 && (c - b).cross(p - b).dot(n) >= 0 &&
               (a - c).cross(p - c).dot(n) >= 0;
    }

    bool pierced(const Exact& p, const Exact& q) const {
        const Exact n = normal();
        const double from = (p - a).dot(n);
        const double to = (q - a).dot(n);
        return from * to < 0 && covers(p + (q - p) * (from / (from - to)), n);
    }

    double distance(const Exact& p, const Exact& q) const {
        if (pierced(p, q)) return 0;
        const Exact n = normal();
        double least = 1e9;
        for (const Exact& end : {p, q}) {
            if (covers(end, n)) least = std::min(least, std::abs((end - a).dot(n)) / std::sqrt(n.dot(n)));
        }
        const Exact ring[] = {a, b, c, a};
        for (int i = 0; i < 3; ++i) {
            least = std::min(
                {least, point_to_segment(ring[i], p, q), point_to_segment(p, ring[i], ring[i + 1]),
                 point_to_segment(q, ring[i], ring[i + 1]), across_segments(p, q, ring[i], ring[i + 1])});
        }
        return least;
    }
};

/// Visits the facets that may be within `range` of a segment.
template <typename Visit>
void each_facet(const Scene::Body& body, const Exact& p, const Exact& q, double range, const Visit& visit) {
    const Exact low{std::min(p.x, q.x) - range, std::min(p.y, q.y) - range, std::min(p.z, q.z) - range};
    const Exact high{std::max(p.x, q.x) + range, std::max(p.y, q.y) + range, std::max(p.z, q.z) + range};
    const double* end = body.corners.data() + body.corners.size();
    for (const double* v = body.corners.data(); v != end; v += 9) {
        if ((v[0] < low.x && v[3] < low.x && v[6] < low.x) ||
            (v[0] > high.x && v[3] > high.x && v[6] > high.x))
            continue;
        if ((v[2] < low.z && v[5] < low.z && v[8] < low.z) ||
            (v[2] > high.z && v[5] > high.z && v[8] > high.z))
            continue;
        if ((v[1] < low.y && v[4] < low.y && v[7] < low.y) ||
            (v[1] > high.y && v[4] > high.y && v[7] > high.y))
            continue;
        visit(Facet{{v[0], v[1], v[2]}, {v[3], v[4], v[5]}, {v[6], v[7], v[8]}});
    }
}

/// For a convex body around its own origin.
bool holds_point(const Scene::Body& body, const Exact& point) {
    bool inside = true;
    const Exact centre{1e-4, 2e-4, 3e-4};
    each_facet(body, centre, point, 0,
               [&](const Facet& facet) { inside = inside && !facet.pierced(centre, point); });
    return inside;
}

}  // namespace

ColliderId Scene::add(const Result<Shape>& shape, Collider collider, const TriangleMesh& surface,
                      bool convex) {
    collider.id = static_cast<ColliderId>(bodies.size());
    collider.pose = compose(origin, collider.pose);
    Body body{.shape = must(shape), .collider = collider, .convex = convex, .blocks = !collider.trigger};
    body.before = body.start = collider.pose;
    for (const Triangle& triangle : surface.triangles) {
        for (const std::uint32_t index : triangle) {
            const float* vertex = surface.vertices[index].data();
            body.corners.insert(body.corners.end(), vertex, vertex + 3);
        }
    }
    must(world.add(body.shape, collider));
    bodies.push_back(std::move(body));
    return collider.id;
}

ColliderId Scene::box(const Vector3f& size, const Collider& collider) {
    TriangleMesh surface{{},
                         {{0, 1, 3},
                          {0, 3, 2},
                          {4, 5, 7},
                          {4, 7, 6},
                          {0, 1, 5},
                          {0, 5, 4},  //
                          {2, 3, 7},
                          {2, 7, 6},
                          {0, 2, 6},
                          {0, 6, 4},
                          {1, 3, 7},
                          {1, 7, 5}}};
    for (const float x : {-0.5F, 0.5F}) {
        for (const float y : {-0.5F, 0.5F}) {
            for (const float z : {-0.5F, 0.5F})
                surface.vertices.emplace_back(x * size.x(), y * size.y(), z * size.z());
        }
    }
    return add(Shape::box(size), collider, surface, true);
}

ColliderId Scene::sphere(float radius, const Collider& collider) {
    const ColliderId id = add(Shape::sphere(radius), collider, {}, false);
    bodies[id].radius = radius;
    return id;
}

ColliderId Scene::diamond(const Vector3f& reach, const Collider& collider) {
    const TriangleMesh surface{
        {{reach.x(), 0, 0},
         {-reach.x(), 0, 0},
         {0, reach.y(), 0},
         {0, -reach.y(), 0},
         {0, 0, reach.z()},
         {0, 0, -reach.z()}},
        {{0, 2, 4}, {0, 2, 5}, {0, 3, 4}, {0, 3, 5}, {1, 2, 4}, {1, 2, 5}, {1, 3, 4}, {1, 3, 5}}};
    return add(Shape::hull(surface.vertices), collider, surface, true);
}

ColliderId Scene::mesh(const TriangleMesh& mesh, const Collider& collider) {
    return add(Shape::mesh(mesh), collider, mesh, false);
}

ColliderId Scene::field(const HeightField& field, const Collider& collider) {
    return add(Shape::height_field(field), collider, mesh_of(field), false);
}

ColliderId Scene::block(const Vector3f& low, const Vector3f& high, Collider collider) {
    collider.pose.position = (low + high) / 2;
    return box(high - low, collider);
}

ColliderId Scene::floor(const Collider& collider) {
    return block({-100, -1, -100}, {100, 0, 100}, collider);
}

ColliderId Scene::profile(const std::vector<Vector2f>& line, float half_width) {
    TriangleMesh sheet;
    for (const Vector2f& point : line) {
        const auto next = static_cast<std::uint32_t>(sheet.vertices.size());
        sheet.vertices.emplace_back(point.x(), point.y(), -half_width);
        sheet.vertices.emplace_back(point.x(), point.y(), half_width);
        if (next == 0) continue;
        sheet.triangles.push_back({next - 2, next - 1, next});
        sheet.triangles.push_back({next - 1, next + 1, next});
    }
    return mesh(sheet);
}

void Scene::set_motion(ColliderId id, const Vector3f& velocity, const Vector3f& spin) {
    Body& body = bodies[id];
    body.start = body.collider.pose;
    body.time = 0;
    body.velocity = rotate(origin.rotation, velocity);
    body.spin = rotate(origin.rotation, spin);
    body.moves = length(velocity) + length(spin) > 0;
}

void Scene::advance() {
    ++tick;
    for (Body& body : bodies) {
        body.before = body.collider.pose;
        if (!body.moves) continue;
        body.time += 1.0 / rate;
        const auto time = static_cast<float>(body.time);
        body.collider.pose = {body.start.position + body.velocity * time,
                              compose(from_rotation_vector(body.spin * time), body.start.rotation)};
        world.move(body.collider.id, body.collider.pose, tick);
    }
}

int Scene::ticks_in(float seconds) const {
    return static_cast<int>(std::lround(seconds * static_cast<float>(rate)));
}

double Scene::gap(const ControllerState& state) const {
    const Exact bottom = along_axis(state, state.radius);
    const Exact top = along_axis(state, state.height - state.radius);
    double least = state.radius + 0.2;
    for (const Body& body : bodies) {
        if (!body.blocks) continue;
        const Exact p = local_to(body.collider.pose, bottom);
        const Exact q = local_to(body.collider.pose, top);
        if (body.radius > 0) least = std::min(least, point_to_segment({0, 0, 0}, p, q) - body.radius);
        if (body.convex && holds_point(body, p)) return -state.radius;
        each_facet(body, p, q, least,
                   [&](const Facet& facet) { least = std::min(least, facet.distance(p, q)); });
    }
    return least - state.radius;
}

std::string Scene::fault(const ControllerState& before, const ControllerState& after) const {
    if (const Errors errors = check_fields(ControllerState::fields(), &after); !errors.empty())
        return to_string(errors);
    const double clearance = gap(after);
    if (clearance < -0.01) return fmt::format("{:.4f} m inside", -clearance);
    if (after.grounded && bodies[after.ground.collider].blocks && clearance > 0.15)
        return "grounded on nothing";
    const Exact from = along_axis(before, before.height / 2);
    const Exact to = along_axis(after, after.height / 2);
    for (const Body& body : bodies) {
        if (!body.blocks) continue;
        const Exact p = local_to(body.before, from);
        const Exact q = local_to(body.collider.pose, to);
        bool through = body.radius > 0 && point_to_segment({0, 0, 0}, p, q) < body.radius;
        each_facet(body, p, q, 0, [&](const Facet& facet) { through = through || facet.pierced(p, q); });
        if (through) return fmt::format("through collider {}", body.collider.id);
    }
    return {};
}

Rig::Rig(int tick_rate, const ControllerSettings& settings)
    : Scene(tick_rate), controller(must(Controller::create(settings))) {}

void Rig::spawn(const Vector3f& feet) {
    state = controller.spawn(transform_point(origin, feet));
}

void Rig::stand(const Vector3f& feet) {
    spawn(feet + Vector3f(0, 0.02F, 0));
    for (int i = 0; i < rate && !state.grounded; ++i) step();
    step();
    REQUIRE(state.grounded);
    log.clear();
}

void Rig::walk(const Vector3f& velocity) {
    input.velocity = rotate(origin.rotation, velocity);
    input.instant = true;
}

void Rig::step() {
    advance();
    before_ = state;
    last_input_ = input;
    EventBuffer events(storage_);
    report =
        controller.move(state, input, {world, dt, tick, 0, &cache, &events, nullptr, filter, processors});
    log.insert(log.end(), events.events().begin(), events.events().end());
    const std::string wrong = judged ? fault(input.teleport ? state : before_, state) : "";
    if (!wrong.empty()) fail(wrong);
    input.jump = input.height = input.radius = 0;
    input.add_velocity = input.impulse = Vector3f::Zero();
    input.teleport = input.clear_dynamic = false;
}

void Rig::fail(const std::string& why) const {
    struct Notes final : DebugDraw {
        std::string text;
        void line(const Vector3f& /*from*/, const Vector3f& /*to*/, Colour /*colour*/) override {}
        void note(std::string_view note) override { text.append("\n").append(note); }
    } notes;
    ControllerState again = before_;
    controller.move(again, last_input_,
                    {world, dt, tick, 0, nullptr, nullptr, nullptr, filter, processors, &notes});
    FAIL("tick " << tick << ": " << why << " at " << to_text(feet()) << notes.text);
}

void Rig::run(float seconds) {
    for (int left = ticks_in(seconds); left > 0; --left) step();
}

Vector3f Rig::feet() const {
    return rotate(inverse(origin.rotation), state.position - origin.position);
}

std::vector<Event> Rig::logged(Key type) const {
    std::vector<Event> found;
    std::copy_if(log.begin(), log.end(), std::back_inserter(found),
                 [&](const Event& event) { return event.type == type; });
    return found;
}

float Dice::between(float low, float high) {
    return low + (high - low) * static_cast<float>(engine_() >> 8U) / 16777216.0F;
}

int extra_seeds() {
    const char* text = std::getenv("LOPE_EXTRA_SEEDS");
    return text ? static_cast<int>(std::strtol(text, nullptr, 10)) : 0;
}

TriangleMesh mesh_of(const HeightField& field) {
    TriangleMesh mesh;
    for (std::uint32_t z = 0; z < field.rows; ++z) {
        for (std::uint32_t x = 0; x < field.columns; ++x) {
            const std::uint32_t i = z * field.columns + x;
            mesh.vertices.emplace_back(static_cast<float>(x) * field.spacing, field.heights[i],
                                       static_cast<float>(z) * field.spacing);
            if (x == 0 || z == 0) continue;
            mesh.triangles.push_back({i - field.columns - 1, i - 1, i});
            mesh.triangles.push_back({i - field.columns - 1, i, i - field.columns});
        }
    }
    return mesh;
}

std::uint64_t hash_of(const ControllerState& state) {
    return hash_fields(ControllerState::fields(), &state);
}

std::string to_text(const Vector3f& vector) {
    return fmt::format("({:.4f}, {:.4f}, {:.4f})", vector.x(), vector.y(), vector.z());
}

}  // namespace lope::test
