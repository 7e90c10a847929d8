#pragma once

#include <cstddef>
#include <functional>
#include <string>

// Sound files of any size, for the readers' tests, fuzz targets and benchmark.
namespace lope::samples {

/// The items of a JSON array or object, with commas between: what `item` gives for each index.
std::string each_of(std::size_t count, const std::function<std::string(std::size_t)>& item);
/// The same, with the index for each "#" in `item`.
std::string numbered(std::size_t count, const std::string& item);

/// A biped that walks along +Z at 1 m/s, at 30 frames a second and 30 frames a cycle. It has the usual names
/// for its legs, and `tail` more joints in a chain.
std::string walk_bvh(std::size_t frames, std::size_t tail = 0);

/// Rolling ground of `side` by `side` square faces of 1 m, about the origin.
std::string ground_obj(std::size_t side);
/// One level face with 4 corners for each tooth, and an area of 3 m² for each.
std::string comb_obj(std::size_t teeth);

struct Gltf {
    std::string json;  ///< Its buffer is "figure.bin".
    std::string buffer;

    std::string glb() const;
};

struct FigureSize {
    std::size_t joints = 3;
    std::size_t quads = 2;
    std::size_t clips = 1;
    std::size_t keys = 3;  ///< At 30 a second.
    /// Further nodes that repeat the mesh, with no skin.
    std::size_t props = 1;
};

/// An upright chain of joints, 1.8 m tall, with a skinned and textured strip. Each clip turns every joint,
/// and moves the first along a spline.
Gltf figure_gltf(const FigureSize& size = {});

}  // namespace lope::samples
