#pragma once

/// GLSL for how things look. Before each fragment shader come a constant, `draft`, and then `light`. A draft
/// leaves out what a CPU is too slow for. Positions are relative to the eye.
namespace lope::sandbox::shaders {

inline constexpr const char* light = R"(
uniform vec3 sun;
uniform float seconds;
uniform bool indoors;
uniform mat4 to_shadow_maps[3];
uniform float shadow_texel;
uniform sampler2DArrayShadow shadow_maps;
uniform sampler2D occlusion;
// The box that the water fills.
uniform vec3 water_low;
uniform vec3 water_high;
out vec4 pixel;

const vec3 sun_light = vec3(1.18, 1.02, 0.80);

vec3 sky(vec3 direction) {
    vec3 horizon = vec3(0.74, 0.88, 1.10);
    vec3 deep = direction.y > 0.0 ? vec3(0.06, 0.24, 0.78) : vec3(0.20, 0.34, 0.56);
    float sunward = 0.5 + 0.5 * dot(direction, sun);
    sunward *= sunward;
    sunward *= sunward;
    return mix(deep, horizon, exp(-5.5 * abs(direction.y))) + sunward * sunward * vec3(0.26, 0.21, 0.11);
}

// From light to a display's values, with a soft shoulder in place of clipping.
vec3 develop(vec3 light) {
    vec3 squared = light * light;
    return pow(max(light, 1e-6) * inversesqrt(sqrt(1.0 + squared * squared)), vec3(1.0 / 2.2));
}

// What is left of a point's light after the air and the water on its way.
vec3 through_haze(vec3 light, vec3 position) {
    float range = length(position);
    vec3 ray = position + vec3(1e-6);
    vec3 first = min(water_low / ray, water_high / ray);
    vec3 last = max(water_low / ray, water_high / ray);
    float wet = min(min(min(last.x, last.y), last.z), 1.0) - max(max(max(first.x, first.y), first.z), 0.0);
    light = mix(vec3(0.015, 0.22, 0.38), light, exp(-max(wet, 0.0) * range * vec3(0.50, 0.17, 0.11)));
    return mix(sky(position / range), light, exp(-range * (0.0005 + 0.000012 * range)));
}

// The share of the sun that arrives, from the sharpest map that has the point.
float sunlight(vec3 position, vec3 n) {
    const int taps = draft ? 2 : 12;
    float sum = 0.0;
    float left = 1.0;
    for (int map = 0; map < 3 && left > 0.0; ++map) {
        mat4 to_map = map == 0 ? to_shadow_maps[0] : map == 1 ? to_shadow_maps[1] : to_shadow_maps[2];
        vec3 at = (to_map * vec4(position, 1.0)).xyz;
        float edge = max(max(abs(at.x), abs(at.y)), abs(at.z));
        float share = left * (1.0 - (draft ? step(0.97, edge) : smoothstep(0.8, 0.97, edge)));
        if (share <= 0.0) continue;
        float radius = shadow_texel * (draft ? 0.6 : map == 0 ? 3.2 : 1.7);
        // Stepping off the surface keeps it from shadowing itself.
        vec3 out_of_surface = mat3(to_map) * n / length(vec3(to_map[0].x, to_map[1].x, to_map[2].x));
        at = 0.5 + 0.5 * at + out_of_surface * (radius + 1.2 * shadow_texel);
        vec2 spoke = vec2(radius, 0.0);
        float lit = 0.0;
        for (int tap = 0; tap < taps; ++tap) {
            lit += texture(shadow_maps, vec4(at.xy + spoke * sqrt((float(tap) + 0.5) / float(taps)), map, at.z));
            spoke = mat2(-0.7374, 0.6755, -0.6755, -0.7374) * spoke;  // The golden angle.
        }
        sum += share * lit / float(taps);
        left -= share;
    }
    return sum + left;
}

// The share of the sky that arrives: the mean of one repeat of the occlusion's pattern, on this surface alone.
float openness() {
    float depth = 1.0 / gl_FragCoord.w;
    float gap = 0.02 * depth + 6.0 * fwidth(depth);
    if (draft) return 1.0;
    ivec2 corner = ivec2(gl_FragCoord.xy * 0.5 - 1.5);
    ivec2 last = textureSize(occlusion, 0) - 1;
    vec2 sum = vec2(0.01);
    for (int at = 0; at < 16; ++at) {
        vec2 found = texelFetch(occlusion, clamp(corner + ivec2(at & 3, at >> 2), ivec2(0), last), 0).xy;
        sum += vec2(found.x, 1.0) * clamp(2.0 - abs(found.y - depth) / gap, 0.0, 1.0);
    }
    return sum.x / sum.y;
}

// `gloss` is from 0 to 1. `fill` is light from the eye, which keeps a figure readable in the shade.
vec3 shade(vec3 albedo, vec3 position, vec3 n, float gloss, float fill) {
    vec3 to_eye = normalize(-position);
    float facing = clamp(dot(n, to_eye), 0.0, 1.0);
    float sunward = max(dot(n, sun), 0.0);
    float open = openness();
    vec3 key = sun_light * sunward * sunlight(position, n);

    // Some of the sky's light comes from the sun's side, so that an interior's walls differ.
    vec3 ambient = mix(vec3(0.24, 0.20, 0.16), vec3(0.15, 0.21, 0.34), 0.5 + 0.5 * n.y);
    if (indoors) ambient = ambient * vec3(1.9, 1.55, 1.0) + 0.3 * sunward * sun_light;
    ambient += 0.09 * sunward + fill * facing;
    vec3 light = albedo * (key * (0.7 + 0.3 * open) + ambient * open);
    if (draft && gloss < 0.2) return light;

    float grazing = (1.0 - facing) * (1.0 - facing);
    light += gloss * key * pow(max(dot(n, normalize(sun + to_eye)), 1e-4), 20.0 + 100.0 * gloss);
    return mix(light, open * sky(reflect(-to_eye, n)), gloss * (0.03 + 0.6 * grazing * grazing));
}

vec2 scatter(vec2 cell) {
    uint bits = uint(int(cell.x)) * 0x9E3779B1u ^ uint(int(cell.y)) * 0x85EBCA77u;
    bits = (bits ^ bits >> 15) * 0x2C1B3C6Du;
    bits ^= bits >> 13;
    return vec2(bits >> 16, bits & 0xFFFFu) / 65536.0;
}
)";

inline constexpr const char* surface_fragment = R"(
in vec3 position;
in vec3 normal;
in vec3 colour;
in vec3 ruled;
in vec3 own_normal;
flat in uint finish;

const uint grid = 0u, ice = 2u, stripes = 3u, glow = 4u, globe = 5u;

// These patterns repeat in whole numbers, and fade before they would alias.
float rules(vec2 uv, vec2 blur, float width) {
    vec2 drawn = max(vec2(width), blur);
    vec2 line = clamp((0.5 * drawn - abs(fract(uv + 0.5) - 0.5)) / blur + 0.5, 0.0, 1.0) * width / drawn;
    line = mix(line, vec2(width), smoothstep(0.2, 0.5, blur));
    return max(line.x, line.y);
}

// 1 and -1 in turn.
float bands(float at, float blur) {
    return clamp((abs(fract(0.5 * at - 0.25) - 0.5) - 0.25) * 4.0 / blur, -1.0, 1.0) * max(1.0 - blur, 0.0);
}

float cracks(vec2 uv, float blur) {
    vec2 nearest = vec2(9.0);
    for (int at = 0; at < 9; ++at) {
        vec2 cell = floor(uv) + vec2(at % 3, at / 3) - 1.0;
        float gap = length(cell + scatter(cell) - uv);
        nearest = vec2(min(nearest.x, gap), clamp(gap, nearest.x, nearest.y));
    }
    float edge = nearest.y - nearest.x;
    return 0.015 / (0.015 + blur) * (1.0 - smoothstep(0.0, 0.03 + 2.0 * blur, edge)) + 0.3 * exp(-5.0 * edge);
}

void main() {
    // The two axes that lie most nearly in the surface.
    vec3 size = abs(own_normal);
    vec3 p = finish == globe ? 4.0 * own_normal / max(max(size.x, size.y), size.z) : ruled;
    vec3 p_blur = fwidth(p) + 1e-6;
    bool lies = size.y >= (finish == globe ? 1.0 : 0.9) * max(size.x, size.z);
    vec2 uv = lies ? p.xz : size.x > size.z ? p.zy : p.xy;
    vec2 blur = lies ? p_blur.xz : size.x > size.z ? p_blur.zy : p_blur.xy;

    vec3 albedo = colour;
    float gloss = draft ? 0.0 : 0.1;
    if (finish == grid || finish == globe) {
        float chequer = bands(uv.x, blur.x) * bands(uv.y, blur.y);
        albedo *= 1.0 + (finish == globe ? 0.16 : 0.045) * chequer - 0.34 * rules(uv, blur, 0.02);
        if (!draft) albedo *= 1.0 - 0.1 * rules(4.0 * uv, 4.0 * blur, 0.04);
    } else if (finish == stripes) {
        albedo = mix(albedo, vec3(0.025), 0.5 + 0.5 * bands(4.0 * (uv.x + uv.y), 4.0 * (blur.x + blur.y)));
    } else if (finish == ice && !draft) {
        albedo = mix(0.8 * albedo, vec3(1.0), 0.7 * cracks(0.6 * uv, 0.6 * max(blur.x, blur.y)));
        gloss = 0.9;
    }
    vec3 light = shade(albedo, position, normalize(gl_FrontFacing ? normal : -normal), gloss, 0.07);
    if (finish == glow) light = 1.7 * colour;
    pixel = vec4(develop(through_haze(light, position)), 1.0);
}
)";

inline constexpr const char* figure_fragment = R"(
in vec3 position;
in vec3 normal;
in vec3 colour;
in vec2 uv;
uniform bool textured;
uniform float gloss;
uniform sampler2D image;

void main() {
    vec3 albedo = colour;
    if (textured) albedo *= texture(image, uv).rgb;
    vec3 light = shade(albedo, position, normalize(gl_FrontFacing ? normal : -normal), gloss, 0.36);
    pixel = vec4(develop(through_haze(light, position)), 1.0);
}
)";

inline constexpr const char* water_fragment = R"(
in vec3 position;
in vec3 normal;
in vec3 colour;
in vec3 ruled;

void main() {
    vec2 at = position.xz - water_low.xz;
    vec2 slope = vec2(0.0);
    vec2 wave = vec2(1.9, 0.8);
    for (int count = 0; count < 7; ++count) {
        float phase = dot(at + 1.5 * slope, wave) + 1.1 * sqrt(length(wave)) * seconds;
        slope += 0.035 * normalize(wave) * cos(phase) / (1.0 + fwidth(phase));
        wave = 1.33 * mat2(-0.7374, 0.6755, -0.6755, -0.7374) * wave;
    }
    vec3 n = normalize(normal + vec3(slope.x, 0.0, slope.y));
    vec3 away = normalize(position);
    vec3 mirrored = reflect(away, n);
    float lit = sunlight(position, normal);
    float glint = lit * pow(max(dot(mirrored, sun), 1e-4), 250.0);
    float grazing = pow(clamp(1.0 - abs(dot(away, n)), 1e-4, 1.0), 3.0);
    vec3 body = colour * (0.5 + 0.5 * lit) * (1.0 + 4.0 * dot(slope, sun.xz));
    // From below, it is a bright, restless sheet.
    if (!gl_FrontFacing) {
        vec3 sheet = mix(colour, vec3(0.9, 1.2, 1.3), smoothstep(-0.1, 0.15, slope.x + slope.y));
        pixel = vec4(develop(through_haze(sheet, position)), 0.75);
        return;
    }
    vec3 light = mix(body, sky(vec3(mirrored.x, abs(mirrored.y), mirrored.z)), 0.25 + 0.75 * grazing);
    pixel = vec4(develop(light + 6.0 * glint * sun_light), min(0.3 + 0.6 * grazing + glint, 1.0));
}
)";

inline constexpr const char* sky_fragment = R"(
in vec2 corner;
uniform mat4 to_direction;

float billows(vec2 uv) {
    vec2 cell = floor(uv);
    vec2 blend = smoothstep(0.0, 1.0, uv - cell);
    return mix(mix(scatter(cell).x, scatter(cell + vec2(1.0, 0.0)).x, blend.x),
               mix(scatter(cell + vec2(0.0, 1.0)).x, scatter(cell + 1.0).x, blend.x), blend.y);
}

void main() {
    vec3 direction = normalize((to_direction * vec4(corner, 0.0, 1.0)).xyz);
    vec2 uv = 1.7 * direction.xz / (abs(direction.y) + 0.16) + 40.0;
    float cloud = 0.0;
    for (int octave = 0; octave < (draft ? 2 : 5); ++octave) {
        cloud += (billows(uv) - 0.5) / float(2 << octave);
        uv = mat2(1.7, 1.2, -1.2, 1.7) * uv;
    }
    float cover = smoothstep(0.03, 0.36, cloud) * smoothstep(0.01, 0.16, abs(direction.y));
    vec3 light = mix(sky(direction), vec3(1.7, 1.65, 1.6), cover * (direction.y > 0.0 ? 0.75 : 0.3));
    light += 4.0 * sun_light * smoothstep(0.9990, 0.9997, dot(direction, sun));
    pixel = vec4(develop(light), 1.0);
}
)";

}  // namespace lope::sandbox::shaders
