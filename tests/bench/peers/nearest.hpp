#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>

// The peers of the matching search. They are built for this very CPU, so they include nothing of Lope's.
namespace lope::bench {

inline constexpr std::size_t feature_count = 27;

/// The best so far. Peers get the same head start from the playing frame as Lope does.
struct Nearest {
    std::uint32_t frame = ~0U;
    /// What a frame must cost less than.
    float bar = 0;
    /// Asked only of a frame that would win.
    std::function<bool(std::uint32_t frame)> allows;
};

class NearestPeer {
public:
    virtual ~NearestPeer() = default;
    virtual void search(const float* query, Nearest& best) const = 0;
};

/// Costs every frame, in the widest vectors. Each sum is made in order, so it has the bits of a plain loop's.
std::unique_ptr<NearestPeer> make_brute_force(std::span<const float> values);
/// Null without nanoflann.
std::unique_ptr<NearestPeer> make_kd_tree(std::span<const float> values, std::size_t leaf_size);

}  // namespace lope::bench
