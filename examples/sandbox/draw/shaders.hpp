#pragma once

/// GLSL for where things are, and for all that takes no light.
namespace lope::sandbox::shaders {

inline constexpr const char* mesh_vertex = R"(
layout(location = 0) in vec3 vertex_position;
layout(location = 1) in vec3 vertex_normal;
layout(location = 2) in uint vertex_colour;
layout(location = 3) in uint vertex_finish;
uniform mat4 place;
uniform mat4 projection;
// A nearby point that patterns are measured from, so that they keep their precision.
uniform vec3 ruled_from;
out vec3 position;
out vec3 normal;
out vec3 colour;
out vec3 ruled;
out vec3 own_normal;
flat out uint finish;
invariant gl_Position;

void main() {
    position = (place * vec4(vertex_position, 1.0)).xyz;
    normal = mat3(place) * vertex_normal;
    colour = pow(vec3(uvec3(vertex_colour) >> uvec3(16, 8, 0) & 255u) / 255.0, vec3(2.2));
    ruled = vertex_position - ruled_from;
    own_normal = vertex_normal;
    finish = vertex_finish;
    gl_Position = projection * vec4(position, 1.0);
}
)";

inline constexpr const char* figure_vertex = R"(
layout(location = 0) in vec3 vertex_position;
layout(location = 1) in vec3 vertex_normal;
layout(location = 2) in uvec4 bindings;
layout(location = 3) in vec4 weights;
layout(location = 4) in vec2 vertex_uv;
layout(location = 5) in vec3 vertex_colour;
layout(location = 6) in uint dye;
uniform mat4 place;
uniform mat4 projection;
// Each matrix is three rows.
uniform samplerBuffer joints;
uniform int first_joint;
uniform vec3 dyes[5];
out vec3 position;
out vec3 normal;
out vec3 colour;
out vec2 uv;

void main() {
    mat3x4 rows = mat3x4(0.0);
    for (int k = 0; k < 4 && weights[k] > 0.0; ++k) {
        int at = 3 * (first_joint + int(bindings[k]));
        rows += weights[k] * mat3x4(texelFetch(joints, at), texelFetch(joints, at + 1), texelFetch(joints, at + 2));
    }
    position = (place * vec4(vec4(vertex_position, 1.0) * rows, 1.0)).xyz;
    normal = mat3(place) * (vec4(vertex_normal, 0.0) * rows);
    colour = vertex_colour * dyes[dye];
    uv = vertex_uv;
    gl_Position = projection * vec4(position, 1.0);
}
)";

inline constexpr const char* depth_fragment = "void main() {}";

inline constexpr const char* screen_vertex = R"(
out vec2 corner;

void main() {
    // One triangle that covers the screen, at the far plane.
    corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4.0 - 1.0;
    gl_Position = vec4(corner, 1.0, 1.0);
}
)";

inline constexpr const char* occlusion_fragment = R"(
uniform sampler2D depths;
uniform float near_plane;
uniform float pixel_angle;
// The share of the sky that is open, and the depth.
out vec2 result;

vec3 point_at(ivec2 at) {
    ivec2 size = textureSize(depths, 0);
    at = clamp(at, ivec2(0), size - 1);
    float depth = near_plane / max(1.0 - texelFetch(depths, at, 0).x, 1e-6);
    return depth * vec3((vec2(at) + 0.5 - 0.5 * vec2(size)) * pixel_angle, 1.0);
}

// To whichever neighbour is on the same surface.
vec3 tangent(ivec2 at, vec3 point, ivec2 way) {
    vec3 after = point_at(at + way) - point;
    vec3 before = point - point_at(at - way);
    bool use_after = before == vec3(0.0) || (after != vec3(0.0) && abs(after.z) < abs(before.z));
    return use_after ? after : before;
}

void main() {
    const float reach = 0.9;
    const int taps = 10;
    ivec2 at = ivec2(gl_FragCoord.xy);
    vec3 point = point_at(at);
    vec3 n = normalize(cross(tangent(at, point, ivec2(0, 1)), tangent(at, point, ivec2(1, 0))));
    float radius = min(reach / point.z, 0.3) / pixel_angle;

    // Each pixel of a 4 x 4 block has its own turn of the spiral.
    int order = (at.x & 3) * 4 + (at.y & 3);
    float angle = 6.2832 * float(order) / 16.0;
    vec2 spoke = radius * vec2(cos(angle), sin(angle));
    float hidden = 0.0;
    for (int tap = 0; tap < taps; ++tap) {
        float along = (float(tap) + float(order * 7 & 15) / 16.0) / float(taps);
        vec3 way = point_at(at + ivec2(round(spoke * along * (0.3 + 0.7 * along)))) - point;
        float range = length(way) + 1e-3 * point.z;
        hidden += max(dot(way, n) / range - 0.1, 0.0) * (1.0 - smoothstep(0.4 * reach, 1.3 * reach, range));
        spoke = mat2(-0.7374, 0.6755, -0.6755, -0.7374) * spoke;
    }
    result = vec2(max(1.0 - 2.3 * hidden / float(taps), 0.15), point.z);
}
)";

// A core profile need not draw lines wider than a pixel.
inline constexpr const char* line_geometry = R"(
layout(lines) in;
layout(triangle_strip, max_vertices = 4) out;
in vec3 colour[];
uniform vec2 half_width;
uniform float near_plane;
out vec3 ink;

void main() {
    vec4 ends[2] = vec4[2](gl_in[0].gl_Position, gl_in[1].gl_Position);
    if (max(ends[0].w, ends[1].w) <= near_plane) return;
    for (int end = 0; end < 2; ++end) {
        vec4 other = ends[1 - end];
        if (ends[end].w < near_plane) ends[end] = mix(ends[end], other, (near_plane - ends[end].w) / (other.w - ends[end].w));
    }
    vec2 along = (ends[1].xy / ends[1].w - ends[0].xy / ends[0].w) / half_width;
    vec2 across = half_width * vec2(-along.y, along.x) / max(length(along), 1e-6);
    for (int corner = 0; corner < 4; ++corner) {
        vec4 end = ends[corner >> 1];
        // It is brought a little nearer, so that a line that lies on a floor shows.
        gl_Position = end + vec4(((corner & 1) == 0 ? across : -across) * end.w, -0.02 * near_plane, 0.0);
        ink = pow(colour[0], vec3(1.0 / 2.2));
        EmitVertex();
    }
}
)";

inline constexpr const char* line_fragment = R"(
in vec3 ink;
uniform float opacity;
out vec4 pixel;

void main() { pixel = vec4(ink, opacity); }
)";

// A label's own units are the height of its image.
inline constexpr const char* label_vertex = R"(
uniform mat4 projection;
uniform vec3 centre;
uniform vec3 right;
uniform vec3 up;
uniform float half_length;
out vec2 at;

void main() {
    at = (vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0) * vec2(half_length + 0.1, 0.6);
    gl_Position = projection * vec4(centre + at.x * right + at.y * up, 1.0);
}
)";

inline constexpr const char* label_fragment = R"(
in vec2 at;
uniform float half_length;
uniform float opacity;
uniform vec3 plate_colour;
// How far each point is from the middle of a stroke, where 1 is a quarter of a unit.
uniform sampler2D image;
out vec4 pixel;

void main() {
    float blur = length(vec2(dFdx(at.y), dFdy(at.y)));
    float edge = length(max(abs(at) - vec2(half_length, 0.5) + 0.22, 0.0)) - 0.22;
    float plate = clamp(0.5 - edge / blur, 0.0, 1.0);
    float gap = 0.25 * texture(image, 0.5 + at / vec2(2.0 * half_length, 1.0)).x;
    float ink = clamp(0.5 + (0.038 - gap) / blur, 0.0, 1.0);
    pixel = vec4(mix(plate_colour, vec3(1.0), ink), opacity * plate * mix(0.97, 1.0, ink));
}
)";

}  // namespace lope::sandbox::shaders
