#include "samples.hpp"

#include <fmt/format.h>

#include <cmath>
#include <cstdint>
#include <vector>

namespace lope::samples {
namespace {

constexpr double whole_turn = 6.283185307179586;

std::string open_bvh_joint(std::string_view name, std::string_view offset) {
    return fmt::format("JOINT {}\n{{\nOFFSET {}\nCHANNELS 3 Zrotation Xrotation Yrotation\n", name, offset);
}

std::string bvh_leg(const std::string& side, double x) {
    return open_bvh_joint(side + "UpLeg", fmt::format("{} -0.05 0", x)) +
           open_bvh_joint(side + "Leg", "0 -0.44 0") + open_bvh_joint(side + "Foot", "0 -0.43 0") +
           open_bvh_joint(side + "ToeBase", "0 -0.06 0.14") + "End Site\n{\nOFFSET 0 0 0.06\n}\n}\n}\n}\n}\n";
}

/// A buffer, with a view and an accessor for each list of numbers.
struct GltfData {
    std::string buffer;
    std::string views;
    std::string accessors;
    std::size_t count = 0;

    template <typename T>
    std::size_t add(const std::vector<T>& numbers, std::size_t width, std::string_view more = "") {
        const char* comma = count > 0 ? "," : "";
        const std::string type = width == 1 ? "SCALAR" : fmt::format("VEC{}", width);
        const int code = std::is_floating_point_v<T> ? 5126 : 5125;
        views += fmt::format(R"({}{{"buffer":0,"byteOffset":{},"byteLength":{}}})", comma, buffer.size(),
                             numbers.size() * sizeof(T));
        accessors += fmt::format(R"({}{{"bufferView":{},"componentType":{},"type":"{}","count":{}{}}})",
                                 comma, count, sizeof(T) == 2 ? 5123 : code, width == 16 ? "MAT4" : type,
                                 numbers.size() / width, more);
        buffer.append(reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(T));
        return count++;
    }
};

std::string strip_primitive(const FigureSize& size, GltfData& data) {
    std::vector<float> positions;
    std::vector<float> uvs;
    std::vector<float> weights;
    std::vector<std::uint16_t> joints;
    std::vector<std::uint32_t> indices;
    for (std::uint32_t i = 0; i < 2 * size.quads + 2; ++i) {
        const std::uint32_t row = i / 2;
        const float up = static_cast<float>(row) / static_cast<float>(size.quads);
        const auto joint = static_cast<std::uint16_t>(up * static_cast<float>(size.joints - 1));
        positions.insert(positions.end(), {i % 2 == 0 ? -0.2F : 0.2F, 1.8F * up, 0});
        uvs.insert(uvs.end(), {static_cast<float>(i % 2), up});
        joints.insert(joints.end(), {joint, 0, 0, 0});
        weights.insert(weights.end(), {0.75F, 0.25F, 0, 0});
        if (i >= 2) indices.insert(indices.end(), {i - 2, i - 1, i});
    }
    // The sparse part sets the first vertex to what it is already.
    const std::size_t corners = data.add(indices, 1);
    const std::size_t places =
        data.add(positions, 3,
                 fmt::format(R"(,"sparse":{{"count":1,"indices":{{"bufferView":{},"componentType":5125}},)"
                             R"("values":{{"bufferView":{}}}}})",
                             corners, corners + 1));
    data.add(uvs, 2);
    data.add(joints, 4);
    data.add(weights, 4);
    return fmt::format(R"({{"indices":{},"material":0,"mode":4,"attributes":{{"POSITION":{},"TEXCOORD_0":{},)"
                       R"("JOINTS_0":{},"WEIGHTS_0":{}}}}})",
                       corners, places, places + 1, places + 2, places + 3);
}

std::string sway_animation(const FigureSize& size, std::size_t index, GltfData& data) {
    std::vector<float> times;
    std::vector<float> turns;
    std::vector<float> path;
    for (std::size_t key = 0; key < size.keys; ++key) {
        const float time = times.emplace_back(static_cast<float>(key) / 30);
        const auto half = static_cast<float>(0.02 * std::sin(whole_turn * time));
        turns.insert(turns.end(), {0, 0, std::sin(half), std::cos(half)});
        path.insert(path.end(), {0, 0, 1, 0, 0, time, 0, 0, 1});
    }
    const std::size_t input = data.add(times, 1);
    data.add(turns, 4);
    data.add(path, 3);
    const auto turn = [](std::size_t joint) {
        return fmt::format(R"({{"sampler":0,"target":{{"node":{},"path":"rotation"}}}})", joint);
    };
    return fmt::format(
        R"({{"name":"sway{0}","samplers":[{{"input":{1},"output":{2},"interpolation":"LINEAR"}},)"
        R"({{"input":{1},"output":{3},"interpolation":"CUBICSPLINE"}}],)"
        R"("channels":[{{"sampler":1,"target":{{"node":0,"path":"translation"}}}},{4}]}})",
        index, input, input + 1, input + 2, each_of(size.joints, turn));
}

/// The joints, the skinned strip, and then the props, which hang from the first joint.
std::string figure_nodes(const FigureSize& size, float bone) {
    const std::string props =
        each_of(size.props, [&](std::size_t i) { return std::to_string(size.joints + 1 + i); });
    return each_of(size.joints + 1 + size.props, [&](std::size_t i) -> std::string {
        if (i == size.joints) return R"({"name":"strip","mesh":0,"skin":0})";
        if (i > size.joints) {
            return fmt::format(R"({{"mesh":0,"matrix":[1,0,0,0,0,1,0,0,0,0,1,0,{},0,0,1]}})", i);
        }
        std::string children = i + 1 < size.joints ? std::to_string(i + 1) : "";
        if (i == 0 && !props.empty()) children += "," + props;
        return fmt::format(
            R"({{"name":"j{}","translation":[0,{},0],"rotation":[0,0,0,1],"scale":[1,1,1],"children":[{}]}})",
            i, i > 0 ? bone : 0, children);
    });
}

}  // namespace

std::string each_of(std::size_t count, const std::function<std::string(std::size_t)>& item) {
    std::string text;
    for (std::size_t i = 0; i < count; ++i) text.append(i > 0 ? "," : "").append(item(i));
    return text;
}

std::string numbered(std::size_t count, const std::string& item) {
    return each_of(count, [&](std::size_t index) {
        std::string text = item;
        for (std::size_t at = text.find('#'); at != std::string::npos; at = text.find('#', at))
            text.replace(at, 1, std::to_string(index));
        return text;
    });
}

std::string walk_bvh(std::size_t frames, std::size_t tail) {
    std::string text =
        "HIERARCHY\nROOT Hips\n{\nOFFSET 0 0 0\n"
        "CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation\n" +
        bvh_leg("Left", 0.1) + bvh_leg("Right", -0.1) + open_bvh_joint("Head", "0 0.7 0") + "}\n";
    for (std::size_t i = 0; i < tail; ++i) text += open_bvh_joint(fmt::format("Tail{}", i), "0 0 -0.01");
    for (std::size_t i = 0; i <= tail; ++i) text += "}\n";
    text += fmt::format("MOTION\nFrames: {}\nFrame Time: 0.0333333\n", frames);
    for (std::size_t frame = 0; frame < frames; ++frame) {
        const double time = static_cast<double>(frame) / 30;
        const double swing = 15 * std::sin(whole_turn * time);
        text += fmt::format("0 1 {:.3f} 0 0 0", time);
        for (const double angle : {swing, -swing})
            text += fmt::format(" 0 {:.1f} 0 0 0 0 0 {:.1f} 0 0 0 0", angle, -angle);
        for (std::size_t i = 0; i <= tail; ++i) text += fmt::format(" 0 0 {:.2f}", swing / 10);
        text += '\n';
    }
    return text;
}

std::string ground_obj(std::size_t side) {
    const double middle = static_cast<double>(side) / 2;
    std::string text = "# Ground\no ground\nvn 0 1 0\n";
    for (std::size_t row = 0; row <= side; ++row) {
        for (std::size_t column = 0; column <= side; ++column) {
            const double x = static_cast<double>(column) - middle;
            const double z = static_cast<double>(row) - middle;
            text += fmt::format("v {} {:.6f} {}\n", x, 0.2 * std::sin(x) * std::sin(z), z);
        }
    }
    for (std::size_t face = 0; face < side * side; ++face) {
        const std::size_t first = face / side * (side + 1) + face % side + 1;
        text +=
            fmt::format("f {}//1 {}//1 {}//1 {}//1\n", first, first + side + 1, first + side + 2, first + 1);
    }
    return text;
}

std::string comb_obj(std::size_t teeth) {
    // Each tooth is 1 m by 2 m, and has 1 m² of the back beside it; the last has that beyond its own root.
    std::string text = fmt::format("v {} 0 0\nv 0 0 0\n", 2 * teeth - 1);
    for (std::size_t tooth = 0; tooth < teeth; ++tooth) {
        const std::size_t x = 2 * tooth;
        if (tooth > 0) text += fmt::format("v {} 0 1\nv {} 0 1\n", x - 1, x);
        text += fmt::format("v {0} 0 {2}\nv {1} 0 {2}\n", x, x + 1, tooth + 1 < teeth ? 2 : 3);
    }
    text += 'f';
    for (std::size_t back = 4 * teeth; back > 0; --back) text += fmt::format(" -{}", back);
    return text + '\n';
}

std::string Gltf::glb() const {
    constexpr std::string_view uri = R"(,"uri":"figure.bin")";
    std::string text = json;
    text.erase(text.find(uri), uri.size());
    text.append((4 - text.size() % 4) % 4, ' ');
    const auto word = [](std::size_t value) {
        std::string bytes;
        for (unsigned shift = 0; shift < 32; shift += 8) bytes += static_cast<char>(value >> shift & 0xFFU);
        return bytes;
    };
    return "glTF" + word(2) + word(28 + text.size() + buffer.size()) + word(text.size()) + "JSON" + text +
           word(buffer.size()) + std::string("BIN\0", 4) + buffer;
}

Gltf figure_gltf(const FigureSize& size) {
    const float bone = 1.8F / static_cast<float>(size.joints - 1);
    GltfData data;
    std::vector<float> binds;
    for (std::size_t i = 0; i < size.joints; ++i)
        binds.insert(binds.end(),
                     {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -bone * static_cast<float>(i), 0, 1});
    data.add(binds, 16);
    const std::string primitive = strip_primitive(size, data);
    const std::string clips =
        each_of(size.clips, [&](std::size_t i) { return sway_animation(size, i, data); });
    std::string json = fmt::format(
        R"({{"asset":{{"version":"2.0"}},"scene":0,"scenes":[{{"nodes":[0,{}]}}],"nodes":[{}],)"
        R"("skins":[{{"inverseBindMatrices":0,"joints":[{}]}}],"meshes":[{{"primitives":[{}]}}],)"
        R"("materials":[{{"pbrMetallicRoughness":{{"baseColorFactor":[1,1,1,1],"baseColorTexture":{{"index":0}}}}}}],)"
        R"("textures":[{{"source":0}}],"images":[{{"uri":"data:image/png;base64,UE5H"}}],"animations":[{}],)"
        R"("accessors":[{}],"bufferViews":[{}],"buffers":[{{"byteLength":{},"uri":"figure.bin"}}]}})",
        size.joints, figure_nodes(size, bone), numbered(size.joints, "#"), primitive, clips, data.accessors,
        data.views, data.buffer.size());
    return {std::move(json), std::move(data.buffer)};
}

}  // namespace lope::samples
