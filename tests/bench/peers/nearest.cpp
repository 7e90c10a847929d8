#include "nearest.hpp"

#if __has_include(<nanoflann.hpp>)
#include <nanoflann.hpp>
#endif

#include <algorithm>
#include <array>
#include <vector>

namespace lope::bench {
namespace {

class BruteForce final : public NearestPeer {
public:
    explicit BruteForce(std::span<const float> values)
        : frames_(values.size() / feature_count), blocks_((frames_ + block_size - 1) / block_size) {
        for (std::size_t i = 0; i < blocks_.size() * block_size; ++i) {
            for (std::size_t value = 0; value < feature_count; ++value) {
                blocks_[i / block_size].rows[value][i % block_size / lanes][i % lanes] =
                    i < frames_ ? values[i * feature_count + value] : 1e15F;
            }
        }
    }

    void search(const float* query, Nearest& best) const override {
        for (std::size_t block = 0; block < blocks_.size(); ++block) {
            Vector sums[chains] = {};
            for (std::size_t value = 0; value < feature_count; ++value) {
                for (std::size_t chain = 0; chain < chains; ++chain) {
                    const Vector gap = query[value] - blocks_[block].rows[value][chain];
                    sums[chain] += gap * gap;
                }
            }
            auto wins = sums[0] < best.bar;
            for (std::size_t chain = 1; chain < chains; ++chain) wins |= sums[chain] < best.bar;
            int any = 0;
            for (std::size_t lane = 0; lane < lanes; ++lane) any |= wins[lane];
            if (any == 0) continue;
            for (std::size_t chain = 0; chain < chains; ++chain)
                take(sums[chain], block * block_size + chain * lanes, best);
        }
    }

private:
    // The CPU's own width: compilers compare wider vectors a lane at a time.
#ifdef __AVX512F__
    static constexpr std::size_t lanes = 16;
#elif defined(__AVX__)
    static constexpr std::size_t lanes = 8;
#else
    static constexpr std::size_t lanes = 4;
#endif
    /// Sums that are independent, to hide the latency of adding.
    static constexpr std::size_t chains = 4;
    static constexpr std::size_t block_size = lanes * chains;
    using Vector = float __attribute__((vector_size(lanes * sizeof(float))));

    struct alignas(64) Block {
        Vector rows[feature_count][chains];
    };

    void take(const Vector costs, std::size_t first, Nearest& best) const {
        for (std::size_t lane = 0; lane < lanes && first + lane < frames_; ++lane) {
            const auto frame = static_cast<std::uint32_t>(first + lane);
            if (costs[lane] >= best.bar || !best.allows(frame)) continue;
            best.frame = frame;
            best.bar = costs[lane];
        }
    }

    std::size_t frames_;
    std::vector<Block> blocks_;
};

#ifdef NANOFLANN_VERSION
// NOLINTBEGIN(readability-identifier-naming, readability-convert-member-functions-to-static): nanoflann's
// names.
class KdTree final : public NearestPeer {
public:
    KdTree(std::span<const float> values, std::size_t leaf_size)
        : cloud_{{values.begin(), values.end()}},
          tree_(feature_count, cloud_, {leaf_size}),
          frames_(tree_.vAcc) {
        // It reaches points through a list. With each leaf's together in memory, it is faster than as it
        // comes.
        for (std::uint32_t i = 0; i < frames_.size(); ++i) {
            std::copy_n(&values[frames_[i] * feature_count], feature_count,
                        &cloud_.values[i * feature_count]);
            tree_.vAcc[i] = i;
        }
    }

    void search(const float* query, Nearest& best) const override {
        Results results{frames_, best};
        tree_.findNeighbors(results, query, {});
    }

private:
    struct Cloud {
        std::vector<float> values;

        std::size_t kdtree_get_point_count() const { return values.size() / feature_count; }
        float kdtree_get_pt(std::size_t point, std::size_t value) const {
            return values[point * feature_count + value];
        }
        template <typename Box>
        bool kdtree_get_bbox(Box& /*box*/) const {
            return false;
        }
    };

    struct Results {
        const std::vector<std::uint32_t>& frames;
        Nearest& best;

        bool full() const { return true; }
        float worstDist() const { return best.bar; }
        bool addPoint(float cost, std::uint32_t point) const {
            if (cost < best.bar && best.allows(frames[point])) {
                best.frame = frames[point];
                best.bar = cost;
            }
            return true;
        }
    };

    Cloud cloud_;
    nanoflann::KDTreeSingleIndexAdaptor<nanoflann::L2_Adaptor<float, Cloud>, Cloud, feature_count> tree_;
    std::vector<std::uint32_t> frames_;
};
// NOLINTEND(readability-identifier-naming, readability-convert-member-functions-to-static)
#endif

}  // namespace

std::unique_ptr<NearestPeer> make_brute_force(std::span<const float> values) {
    return std::make_unique<BruteForce>(values);
}

std::unique_ptr<NearestPeer> make_kd_tree([[maybe_unused]] std::span<const float> values,
                                          [[maybe_unused]] std::size_t leaf_size) {
#ifdef NANOFLANN_VERSION
    return std::make_unique<KdTree>(values, leaf_size);
#else
    return nullptr;
#endif
}

}  // namespace lope::bench
