#include "matching/index.hpp"

#include <algorithm>
#include <cmath>
namespace lope {
namespace {

constexpr std::size_t index_lanes = FrameIndex::lanes;
using AxisValues = std::array<float, FrameIndex::most_axes>;

/// Low enough that no rounding, as squares are added to it, can bring a sum above the frame's cost.
float safe_bias(float bias) {
    return bias - 1e-5F * std::abs(bias);
}

/// A frame, and where it is on the axis that its group is being split along.
struct IndexEntry {
    float along = 0;
    std::uint32_t frame = 0;

    bool operator<(const IndexEntry& other) const {
        return along != other.along ? along < other.along : frame < other.frame;
    }
};
using EntryGroup = std::span<IndexEntry>;

class IndexBuilder {
public:
    IndexBuilder(std::span<const MatchingFrame> frames, std::span<const float> values, std::size_t width)
        : frames_(frames), places_(frames.size()) {
        const std::size_t used = std::min(width, FrameIndex::most_axes);
        index_.axes = (used + FrameIndex::axis_step - 1) / FrameIndex::axis_step * FrameIndex::axis_step;
        const std::vector<double> axes = principal_axes(values, width);
        std::vector<AxisValues> columns(width);
        for (std::size_t value = 0; value < width; ++value) {
            for (std::size_t axis = 0; axis < used; ++axis)
                columns[value][axis] = static_cast<float>(0.998 * axes[axis * width + value]);
            for (std::size_t axis = 0; axis < FrameIndex::most_axes; axis += index_lanes) {
                std::copy_n(&columns[value][axis], index_lanes, index_.projection.emplace_back().lane);
            }
        }
        for (std::size_t frame = 0; frame < frames.size(); ++frame) {
            AxisValues place{};
            for (std::size_t value = 0; value < width; ++value) {
                for (std::size_t axis = 0; axis < place.size(); ++axis)
                    place[axis] += columns[value][axis] * values[frame * width + value];
            }
            places_[frame] = place;
        }
    }

    FrameIndex build() && {
        std::vector<IndexEntry> entries;
        for (std::uint32_t frame = 0; frame < frames_.size(); ++frame) {
            if (frames_[frame].remaining >= 0) entries.push_back({0, frame});
        }
        if (!entries.empty()) add_node(entries);
        return std::move(index_);
    }

private:
    /// The axis along which a sample of the group spreads most, and the mean along it.
    std::pair<std::size_t, float> widest_axis(EntryGroup group) const {
        const std::size_t stride = group.size() / 512 + 1;
        const AxisValues& first = places_[group[0].frame];
        AxisValues sums{};
        AxisValues spreads{};
        float count = 0;
        for (std::size_t i = 0; i < group.size(); i += stride) {
            count += 1;
            for (std::size_t axis = 0; axis < sums.size(); ++axis) {
                const float offset = places_[group[i].frame][axis] - first[axis];
                sums[axis] += offset;
                spreads[axis] += offset * offset;
            }
        }
        for (std::size_t axis = 0; axis < sums.size(); ++axis)
            spreads[axis] -= sums[axis] * sums[axis] / count;
        const auto widest = static_cast<std::size_t>(std::ranges::max_element(spreads) - spreads.begin());
        return {widest, first[widest] + sums[widest] / count};
    }

    /// Sorts a group into two parts, and gives the first's size. That fills whole leaves, and is even enough
    /// to keep the tree shallow.
    std::size_t divide(EntryGroup group) const {
        const auto [axis, middle] = widest_axis(group);
        std::size_t below = 0;
        for (IndexEntry& entry : group) {
            entry.along = places_[entry.frame][axis];
            below += entry.along < middle ? 1 : 0;
        }
        const std::size_t leaves = (group.size() + index_lanes - 1) / index_lanes;
        const std::size_t least = std::max<std::size_t>(leaves / 8, 1);
        const std::size_t size =
            std::clamp((below + index_lanes / 2) / index_lanes, least, leaves - least) * index_lanes;
        std::nth_element(group.begin(), group.begin() + static_cast<std::ptrdiff_t>(size), group.end());
        return size;
    }

    /// Up to sixteen parts. One that fits in a leaf, or in a node of leaves, is left whole.
    std::vector<EntryGroup> children_of(EntryGroup group) const {
        const std::size_t fits =
            group.size() > index_lanes * index_lanes ? index_lanes * index_lanes : index_lanes;
        std::vector<EntryGroup> parts{group};
        while (parts.size() < index_lanes) {
            EntryGroup& largest =
                *std::ranges::max_element(parts, {}, [](EntryGroup part) { return part.size(); });
            if (largest.size() <= fits) break;
            const EntryGroup rest = largest.subspan(divide(largest));
            largest = largest.first(largest.size() - rest.size());
            parts.push_back(rest);
        }
        return parts;
    }

    std::uint32_t add_leaf(EntryGroup group) {
        const std::size_t leaf = index_.frames.size();
        index_.frames.emplace_back();
        index_.points.resize(index_.points.size() + index_.point_rows());
        FrameIndex::Row* rows = &index_.points[leaf * index_.point_rows()];
        std::fill_n(rows[0].lane, index_lanes, -1.0F);
        for (std::size_t lane = 0; lane < group.size(); ++lane) {
            const std::uint32_t frame = group[lane].frame;
            index_.frames[leaf][lane] = frame;
            rows[0].lane[lane] = frames_[frame].remaining;
            rows[1].lane[lane] = safe_bias(frames_[frame].bias);
            for (std::size_t axis = 0; axis < index_.axes; ++axis)
                rows[2 + axis].lane[lane] = places_[frame][axis];
        }
        return static_cast<std::uint32_t>(leaf) | FrameIndex::leaf_bit;
    }

    void describe_child(std::size_t number, std::size_t lane, EntryGroup group) {
        FrameIndex::Node& node = index_.nodes[number];
        FrameIndex::Row* rows = &index_.boxes[number * index_.box_rows()];
        AxisValues low = places_[group[0].frame];
        AxisValues high = low;
        node.all_tags[lane] = ~0U;
        rows[1].lane[lane] = std::numeric_limits<float>::max();
        for (const IndexEntry& entry : group) {
            const MatchingFrame& frame = frames_[entry.frame];
            node.any_tags[lane] |= frame.tags;
            node.all_tags[lane] &= frame.tags;
            rows[0].lane[lane] = std::max(rows[0].lane[lane], frame.remaining);
            rows[1].lane[lane] = std::min(rows[1].lane[lane], safe_bias(frame.bias));
            for (std::size_t axis = 0; axis < low.size(); ++axis) {
                low[axis] = std::min(low[axis], places_[entry.frame][axis]);
                high[axis] = std::max(high[axis], places_[entry.frame][axis]);
            }
        }
        for (std::size_t axis = 0; axis < index_.axes; ++axis) {
            rows[2 + 2 * axis].lane[lane] = low[axis];
            rows[3 + 2 * axis].lane[lane] = high[axis];
        }
    }

    std::uint32_t add_node(EntryGroup group) {
        const std::size_t number = index_.nodes.size();
        index_.nodes.emplace_back();
        index_.boxes.resize(index_.boxes.size() + index_.box_rows());
        std::fill_n(index_.boxes[number * index_.box_rows()].lane, index_lanes, -1.0F);
        const std::vector<EntryGroup> parts = children_of(group);
        for (std::size_t lane = 0; lane < parts.size(); ++lane) {
            describe_child(number, lane, parts[lane]);
            const std::uint32_t child =
                parts[lane].size() <= index_lanes ? add_leaf(parts[lane]) : add_node(parts[lane]);
            index_.nodes[number].child[lane] = child;
        }
        return static_cast<std::uint32_t>(number);
    }

    std::span<const MatchingFrame> frames_;
    /// Each frame's values, along the axes.
    std::vector<AxisValues> places_;
    FrameIndex index_;
};

}  // namespace

FrameIndex make_frame_index(std::span<const MatchingFrame> frames, std::span<const float> values,
                            std::size_t width) {
    return IndexBuilder(frames, values, width).build();
}

}  // namespace lope
