#pragma once

#include <lope/pose/clip.hpp>

#include "mannequin/body.hpp"

#include <functional>
#include <initializer_list>
#include <string>
#include <vector>

// A motion as postures, and how it becomes a clip.
namespace lope::examples {

struct Take {
    std::string name;
    float duration = 0;  ///< In seconds.
    bool loop = false;
    /// Evenly spaced, from the start to the end.
    std::vector<Posture> postures;
    float speed = 0;
    /// Those of the feet are added from the postures.
    ClipTracks tracks;
    /// It is laid over other motions, so it says nothing of the feet.
    bool overlay = false;
};

/// `count` intervals of a motion, which is given a fraction from 0 to 1.
Take record_once(std::string name, float duration, std::size_t count,
                 const std::function<Posture(float)>& motion);
Take record_loop(std::string name, float duration, std::size_t count,
                 const std::function<Posture(float)>& motion);

/// It gains contact curves, and for each footfall an event and, in a loop, a marker.
Clip make_clip(const Take& take, const Skeleton& skeleton);

/// From 0 to 1, starting and ending at rest.
float ease(float t);
/// A smooth curve through the keys, which never overshoots them, and is level at its ends and outside them.
float through(float time, std::initializer_list<CurveKey> keys);
float through(float time, const std::vector<CurveKey>& keys);

struct PathKey {
    float time = 0;
    Vector3f value = Vector3f::Zero();
};

/// The same, for each coordinate.
Vector3f along(float time, std::initializer_list<PathKey> keys);

}  // namespace lope::examples
