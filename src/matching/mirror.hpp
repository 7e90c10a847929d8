#pragma once

#include "matching/body.hpp"

namespace lope {

/// Reflects clips of one skeleton in the plane x = 0.
class Mirror {
public:
    explicit Mirror(const MatchingBody& body);

    /// Also swaps "left" and "right" in the names of its events, markers and curves.
    RawClip reflect(const RawClip& clip) const;

private:
    const MatchingBody& body_;
    /// For each joint, what takes its own axes to the reflection of its twin's.
    std::vector<Quaternionf> fixes_;
};

/// With the sides swapped wherever they are whole words, as in "turn_left", "LeftStep" and "foot_l".
std::string mirrored_name(std::string_view name);

}  // namespace lope
