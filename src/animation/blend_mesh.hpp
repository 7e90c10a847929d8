#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace lope {

struct BlendPosition {
    double x = 0;
    double y = 0;
};

struct BlendShare {
    std::uint8_t point;
    float weight;
};

/// The points that have weight. Their weights sum to 1, unless there are none.
struct BlendMix {
    std::array<BlendShare, 3> shares;
    std::uint8_t count;

    const BlendShare* begin() const { return shares.data(); }
    const BlendShare* end() const { return shares.data() + count; }
};

/// The points of a blend space, joined into triangles. Within those the weights are linear, so clips that are
/// placed at their velocities blend to the velocity asked for. Points on one line are joined by edges alone.
class BlendMesh {
public:
    BlendMesh() = default;
    /// There is at least one point, and no two are the same.
    explicit BlendMesh(std::vector<BlendPosition> points);

    void mix(double x, double y, BlendMix& out) const;

private:
    using Edge = std::array<std::uint8_t, 2>;

    /// Anticlockwise.
    struct Triangle {
        std::array<BlendPosition, 3> corners;
        std::array<std::uint8_t, 3> points;
    };

    /// An edge that is not between two triangles.
    struct RimEdge {
        BlendPosition start;
        BlendPosition way;
        double squared_length;
        Edge points;
    };

    std::vector<Edge> join_edges() const;
    void find_triangles(std::span<const Edge> edges);
    void find_rim(std::span<const Edge> edges);
    void index_triangles();
    static std::size_t strip_of(double from_corner);
    void mix_on_rim(double x, double y, BlendMix& out) const;

    /// Scaled so that both axes span 1, since their units may differ.
    std::vector<BlendPosition> points_;
    BlendPosition scale_;
    std::vector<Triangle> triangles_;
    std::vector<RimEdge> rim_;

    /// A bit for each triangle. The most points, 64, make fewer than 128.
    using TriangleSet = std::array<std::uint64_t, 2>;
    /// Each axis is cut into strips from `corner_` on, which list the triangles that reach into them.
    static constexpr std::size_t strips = 16;
    BlendPosition corner_;
    std::array<TriangleSet, strips> columns_{};
    std::array<TriangleSet, strips> rows_{};
};

}  // namespace lope
