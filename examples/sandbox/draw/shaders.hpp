#pragma once

/// GLSL. Positions are taken relative to the eye at once, so that a level far from the origin does not shake.
namespace lope::sandbox::shaders {

inline constexpr const char* prelude = R"(#version 330 core
uniform vec3 sun;

vec3 sky(vec3 direction) {
    vec3 horizon = vec3(0.78, 0.85, 0.92);
    vec3 far = direction.y > 0.0 ? vec3(0.16, 0.36, 0.80) : vec3(0.30, 0.36, 0.45);
    float glow = pow(max(dot(direction, sun), 0.0), 24.0);
    return mix(far, horizon, exp(-5.0 * abs(direction.y))) + glow * vec3(0.6, 0.5, 0.3);
}

// From light to a display's values, with a soft shoulder in place of clipping.
vec4 develop(vec3 light) {
    vec3 squared = light * light;
    return vec4(pow(light / pow(1.0 + squared * squared, vec3(0.25)), vec3(1.0 / 2.2)), 1.0);
}
)";

inline constexpr const char* mesh_vertex = R"(
layout(location = 0) in vec3 vertex_position;
layout(location = 1) in vec3 vertex_normal;
layout(location = 2) in uint vertex_colour;
uniform vec3 offset;
uniform mat4 projection;
out vec3 position;
out vec3 normal;
out vec3 colour;

void main() {
    position = vertex_position + offset;
    normal = vertex_normal;
    colour = vec3(uvec3(vertex_colour) >> uvec3(16, 8, 0) & 255u) / 255.0;
    gl_Position = projection * vec4(position, 1.0);
}
)";

inline constexpr const char* depth_fragment = "void main() {}";

inline constexpr const char* line_fragment = R"(
in vec3 colour;
out vec4 pixel;

void main() { pixel = vec4(colour, 1.0); }
)";

inline constexpr const char* surface_fragment = R"(
in vec3 position;
in vec3 normal;
in vec3 colour;
uniform bool is_level;
uniform vec3 grid_offset;
uniform mat4 to_level_shadow;
uniform mat4 to_figure_shadow;
uniform sampler2DShadow level_shadow;
uniform sampler2DShadow figure_shadow;
out vec4 pixel;

// The share of the sun that arrives. `lift` keeps a surface from shadowing itself.
float sunlight(sampler2DShadow map, mat4 to_map, vec3 lift, float softness) {
    vec3 at = (to_map * vec4(position + lift, 1.0)).xyz;
    float edge = smoothstep(0.85, 1.0, max(max(abs(at.x), abs(at.y)), at.z));
    if (edge >= 1.0) return 1.0;
    vec2 texel = softness / vec2(textureSize(map, 0));
    float sum = 0.0;
    for (int y = -1; y <= 1; ++y) {
        for (int x = -1; x <= 1; ++x) {
            sum += textureLod(map, at * 0.5 + 0.5 + vec3(vec2(x, y) * texel, 0.0), 0.0);
        }
    }
    return mix(sum / 9.0, 1.0, edge);
}

// Lines on the two axes that lie most nearly in the surface. They fade before they would alias.
float grid(vec3 n, float spacing, float width) {
    vec3 p = (position + grid_offset) / spacing;
    vec3 size = abs(n);
    ivec2 axes = size.y >= 0.9 * max(size.x, size.z) ? ivec2(0, 2) : ivec2(1, size.x > size.z ? 2 : 0);
    vec2 uv = vec2(p[axes.x], p[axes.y]);
    vec2 blur = fwidth(uv);
    vec2 drawn = max(vec2(width / spacing), blur);
    vec2 gap = abs(fract(uv + 0.5) - 0.5);
    vec2 line = clamp((0.5 * drawn - gap) / max(blur, 1e-6) + 0.5, 0.0, 1.0) * width / spacing / drawn;
    line = mix(line, vec2(width / spacing), smoothstep(0.2, 0.5, blur));
    return max(line.x, line.y);
}

void main() {
    vec3 n = normalize(gl_FrontFacing ? normal : -normal);
    vec3 to_eye = normalize(-position);
    vec3 albedo = pow(colour, vec3(2.2));
    if (is_level) albedo *= 1.0 - 0.42 * grid(n, 1.0, 0.025) - 0.14 * grid(n, 0.25, 0.012);

    // The level stops only some of the sun. So an interior is still lit from one side, and the figure still
    // has a shadow there.
    float open_sky = sunlight(level_shadow, to_level_shadow, 0.09 * n, 1.0);
    float past_figure = sunlight(figure_shadow, to_figure_shadow, 0.016 * n, 1.3);
    vec3 key = mix(vec3(0.42, 0.40, 0.38), vec3(1.05, 0.96, 0.82), open_sky) * past_figure;

    vec3 ambient = mix(vec3(0.20, 0.18, 0.16), vec3(0.26, 0.29, 0.35), 0.5 + 0.5 * n.y);
    float facing = max(dot(n, to_eye), 0.0);
    float sunward = max(dot(n, sun), 0.0);
    vec3 light = albedo * (key * sunward + ambient + (is_level ? 0.16 : 0.36) * facing);
    if (!is_level) {
        light += key * sunward * 0.22 * pow(max(dot(n, normalize(sun + to_eye)), 0.0), 40.0);
        light += vec3(0.10, 0.12, 0.16) * pow(1.0 - facing, 3.0);
    }
    pixel = develop(mix(sky(-to_eye), light, exp(-0.003 * length(position))));
}
)";

inline constexpr const char* sky_vertex = R"(
uniform mat4 projection;
out vec3 direction;

void main() {
    // One triangle that covers the screen, at the far plane.
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4.0 - 1.0;
    direction = (inverse(projection) * vec4(corner, 0.0, 1.0)).xyz;
    gl_Position = vec4(corner, 1.0, 1.0);
}
)";

inline constexpr const char* sky_fragment = R"(
in vec3 direction;
out vec4 pixel;

void main() { pixel = develop(sky(normalize(direction))); }
)";

}  // namespace lope::sandbox::shaders
