#pragma once

#include "matching/data.hpp"

namespace lope {

/// One search: what it allows, and the best so far. The index offers it the frames that it cannot rule out.
class FrameSearch {
public:
    /// The frames near `winner`, if there is one, are left out. The query is sane.
    FrameSearch(const MatchingData& data, const MatchingQuery& query, const MatchingFilter& filter,
                std::uint32_t winner);

    const MatchingQuery& query() const { return query_; }
    float least_remaining() const { return least_remaining_; }
    /// A frame that the index costs above this cannot win.
    float limit() const { return bar_ + slack_; }
    /// Whether a frame may pass, of some that have `any` tags between them and `all` in common.
    bool allows_tags(std::uint32_t any, std::uint32_t all) const {
        return (filter_.required_tags & ~any) == 0 && (filter_.forbidden_tags & all) == 0;
    }

    /// The frame has enough time remaining.
    void offer(std::uint32_t frame);
    const Match& best() const { return best_; }

private:
    /// The frames of one clip that are near one of them.
    struct Neighbours {
        std::uint32_t first = 0;
        std::uint32_t count = 0;
        std::uint32_t centre = 0;
        std::uint32_t reach = 0;
        bool loop = false;

        bool contains(std::uint32_t frame) const;
    };

    Neighbours neighbours_of(std::uint32_t frame) const;

    const MatchingData& data_;
    const MatchingQuery& query_;
    const MatchingFilter& filter_;
    float least_remaining_;
    Neighbours near_playing_;
    Neighbours near_winner_;
    Match best_;
    /// What a frame must cost less than. It wins a tie if it is before `tie_`.
    float bar_ = std::numeric_limits<float>::max();
    std::uint32_t tie_ = 0;
    float slack_ = 0;
};

/// Offers the search every frame that may beat its best, the likeliest first.
void walk_index(const FrameIndex& index, FrameSearch& search);

}  // namespace lope
