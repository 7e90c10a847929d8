#include "io/gltf_document.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>
#include <numeric>

namespace lope {
namespace {

static_assert(std::endian::native == std::endian::little, "glTF's numbers are read as they lie");

template <typename T>
double load_component(const char* bytes, bool normalized) {
    T value{};
    std::memcpy(&value, bytes, sizeof(T));
    if (!normalized || std::is_floating_point_v<T>) return value;
    return std::max(static_cast<double>(value) / std::numeric_limits<T>::max(), -1.0);
}

struct ComponentType {
    int code;
    std::size_t size;
    bool is_index;
    double (*load)(const char* bytes, bool normalized);
};

const ComponentType* find_component_type(int code) {
    static constexpr ComponentType types[] = {
        {TINYGLTF_COMPONENT_TYPE_BYTE, 1, false, load_component<std::int8_t>},
        {TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE, 1, true, load_component<std::uint8_t>},
        {TINYGLTF_COMPONENT_TYPE_SHORT, 2, false, load_component<std::int16_t>},
        {TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT, 2, true, load_component<std::uint16_t>},
        {TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT, 4, true, load_component<std::uint32_t>},
        {TINYGLTF_COMPONENT_TYPE_FLOAT, 4, false, load_component<float>}};
    for (const ComponentType& type : types) {
        if (type.code == code) return &type;
    }
    return nullptr;
}

/// Elements in a buffer view.
struct ElementRun {
    int view = 0;
    std::size_t offset = 0;
    std::size_t count = 0;
    std::size_t width = 1;  ///< Components in an element.
    int component_type = 0;
    bool normalized = false;
};

/// An error has only its cause. T is float, or std::uint32_t for indices.
template <typename T>
Result<std::vector<T>> read_run(const GltfDocument& document, const ElementRun& run) {
    const ComponentType* type = find_component_type(run.component_type);
    if (!type || (std::is_integral_v<T> && (!type->is_index || run.normalized))) {
        return Error{.cause = fmt::format("component type {} cannot be used here", run.component_type)};
    }
    // With no view, no bytes bear the count out.
    if (run.view < 0 && run.count > document.size) {
        return Error{.cause = fmt::format("it has no view, and more elements, {}, than the file has bytes",
                                          run.count)};
    }
    if (run.view < 0 || run.count == 0) return std::vector<T>(run.count * run.width);
    const tinygltf::BufferView& view = document.model.bufferViews[static_cast<std::size_t>(run.view)];
    const std::size_t size = type->size * run.width;
    const std::size_t stride = view.byteStride == 0 ? size : view.byteStride;
    if (stride < size) return Error{.cause = fmt::format("elements of {} bytes are {} apart", size, stride)};
    const std::uint64_t end = run.offset + std::uint64_t{stride} * (run.count - 1) + size;
    if (end > view.byteLength) {
        return Error{.cause = fmt::format("it ends at byte {} of a view of {}", end, view.byteLength)};
    }
    const char* bytes =
        document.buffers[static_cast<std::size_t>(view.buffer)].data() + view.byteOffset + run.offset;
    std::vector<T> values;
    values.reserve(run.count * run.width);
    for (std::size_t i = 0; i < run.count; ++i) {
        for (std::size_t k = 0; k < run.width; ++k) {
            const double value = type->load(bytes + i * stride + k * type->size, run.normalized);
            if (!std::isfinite(value)) return Error{.cause = fmt::format("element {} is not finite", i)};
            // A denormal would read differently in a host that flushes them to zero.
            values.push_back(static_cast<T>(std::abs(value) < std::numeric_limits<float>::min() ? 0 : value));
        }
    }
    return values;
}

template <typename T>
Result<std::vector<T>> read_values(const GltfDocument& document, const tinygltf::Accessor& accessor,
                                   int type) {
    const auto width =
        static_cast<std::size_t>(tinygltf::GetNumComponentsInType(static_cast<unsigned>(type)));
    if (accessor.type != type)
        return Error{.cause = fmt::format("expected {} components to an element", width)};
    Result<std::vector<T>> values =
        read_run<T>(document, {accessor.bufferView, accessor.byteOffset, accessor.count, width,
                               accessor.componentType, accessor.normalized});
    if (!values || !accessor.sparse.isSparse) return values;

    const auto& sparse = accessor.sparse;
    const auto count = static_cast<std::size_t>(sparse.count);
    const auto places = read_run<std::uint32_t>(
        document, {sparse.indices.bufferView, static_cast<std::size_t>(sparse.indices.byteOffset), count, 1,
                   sparse.indices.componentType});
    if (!places) return located(places.errors(), "", "sparse.indices");
    const auto changes =
        read_run<T>(document, {sparse.values.bufferView, static_cast<std::size_t>(sparse.values.byteOffset),
                               count, width, accessor.componentType, accessor.normalized});
    if (!changes) return located(changes.errors(), "", "sparse.values");
    for (std::size_t i = 0; i < count; ++i) {
        const std::size_t place = (*places)[i];
        if (place >= accessor.count) {
            return Error{"", "sparse.indices",
                         fmt::format("{} is beyond the {} elements", place, accessor.count)};
        }
        std::copy_n(changes->data() + i * width, width, values->data() + place * width);
    }
    return values;
}

template <typename T>
Result<std::vector<T>> read_accessor(const GltfDocument& document, int accessor, int type) {
    const std::string place = fmt::format("accessors[{}]", accessor);
    const auto& accessors = document.model.accessors;
    if (accessor < 0 || accessor >= std::ssize(accessors)) return Error{document.name, place, "is missing"};
    Result<std::vector<T>> values =
        read_values<T>(document, accessors[static_cast<std::size_t>(accessor)], type);
    if (!values) return located(values.errors(), document.name, place);
    return values;
}

/// Which of a primitive's corners make its triangle number `i`.
std::array<std::size_t, 3> triangle_corners(int mode, std::size_t i) {
    if (mode == TINYGLTF_MODE_TRIANGLE_STRIP) return {i, i + 1 + i % 2, i + 2 - i % 2};
    if (mode == TINYGLTF_MODE_TRIANGLE_FAN) return {0, i + 1, i + 2};
    return {3 * i, 3 * i + 1, 3 * i + 2};
}

}  // namespace

std::vector<int> gltf_scene_roots(const tinygltf::Model& model) {
    if (!model.scenes.empty()) {
        return model.scenes[static_cast<std::size_t>(std::max(model.defaultScene, 0))].nodes;
    }
    std::vector<int> nodes(model.nodes.size());
    std::iota(nodes.begin(), nodes.end(), 0);
    for (const tinygltf::Node& node : model.nodes) {
        for (const int child : node.children) nodes[static_cast<std::size_t>(child)] = -1;
    }
    std::erase(nodes, -1);
    return nodes;
}

JointTransform gltf_node_parts(const tinygltf::Node& node) {
    const auto fill = [](const std::vector<double>& numbers, float* out) {
        for (const double number : numbers) *out++ = static_cast<float>(number);
    };
    JointTransform transform;
    fill(node.translation, transform.position.data());
    fill(node.rotation, transform.rotation.coeffs().data());
    fill(node.scale, transform.scale.data());
    transform.rotation = normalized(transform.rotation);
    return transform;
}

Affine gltf_node_matrix(const tinygltf::Node& node) {
    if (node.matrix.empty()) return Affine::of(gltf_node_parts(node));
    std::array<float, 16> numbers{};
    for (std::size_t i = 0; i < numbers.size(); ++i) numbers[i] = static_cast<float>(node.matrix[i]);
    return Affine::of(numbers);
}

bool moves_a_node(const tinygltf::AnimationChannel& channel) {
    const std::string& path = channel.target_path;
    return channel.target_node >= 0 && (path == "translation" || path == "rotation" || path == "scale");
}

std::size_t gltf_count(const GltfDocument& document, int accessor) {
    return document.model.accessors[static_cast<std::size_t>(accessor)].count;
}

bool has_triangles(const tinygltf::Primitive& primitive) {
    return primitive.mode >= TINYGLTF_MODE_TRIANGLES && primitive.attributes.contains("POSITION");
}

std::size_t gltf_corners(const GltfDocument& document, const tinygltf::Primitive& primitive) {
    const int accessor = primitive.indices < 0 ? primitive.attributes.at("POSITION") : primitive.indices;
    return gltf_count(document, accessor) * (primitive.mode == TINYGLTF_MODE_TRIANGLES ? 1 : 3);
}

Result<std::vector<float>> read_gltf_floats(const GltfDocument& document, int accessor, int type) {
    return read_accessor<float>(document, accessor, type);
}

Result<std::vector<std::uint32_t>> read_gltf_indices(const GltfDocument& document, int accessor) {
    return read_accessor<std::uint32_t>(document, accessor, TINYGLTF_TYPE_SCALAR);
}

Result<std::vector<std::array<std::uint32_t, 3>>> read_gltf_triangles(const GltfDocument& document,
                                                                      const tinygltf::Primitive& primitive) {
    const bool indexed = primitive.indices >= 0;
    const int positions = primitive.attributes.at("POSITION");
    const std::size_t vertices = gltf_count(document, positions);
    const auto error = [&](std::string cause) {
        return Error{document.name, fmt::format("accessors[{}]", indexed ? primitive.indices : positions),
                     std::move(cause)};
    };
    Result<std::vector<std::uint32_t>> corners =
        indexed ? read_gltf_indices(document, primitive.indices) : std::vector<std::uint32_t>(vertices);
    if (!corners) return corners.errors();
    if (!indexed) std::iota(corners->begin(), corners->end(), 0U);
    for (const std::uint32_t corner : *corners) {
        if (corner >= vertices)
            return error(fmt::format("index {} is beyond the {} vertices", corner, vertices));
    }
    const bool is_list = primitive.mode == TINYGLTF_MODE_TRIANGLES;
    if (is_list && corners->size() % 3 != 0) {
        return error(fmt::format("{} corners are not a whole number of triangles", corners->size()));
    }
    std::vector<std::array<std::uint32_t, 3>> triangles(
        is_list ? corners->size() / 3 : std::max<std::size_t>(corners->size(), 2) - 2);
    for (std::size_t i = 0; i < triangles.size(); ++i) {
        const auto [a, b, c] = triangle_corners(primitive.mode, i);
        triangles[i] = {(*corners)[a], (*corners)[b], (*corners)[c]};
    }
    return triangles;
}

}  // namespace lope
