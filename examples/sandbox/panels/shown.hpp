#pragma once

#include <cstdint>

namespace lope::sandbox {

/// The large views. One is open at a time, to the right of the character.
enum class LiveView : std::uint8_t { none, graph, animation, matching, tuning, plots };

/// What is drawn. The panels and the keys both change it.
struct Shown {
    /// Off hides every panel but the help and the errors.
    bool panels = true;
    bool help = true;
    LiveView view = LiveView::none;
    /// The share of the window's width by which a live view covers more on the right than is covered on the
    /// left. The panels set it, so that the camera can keep the character in the middle of the rest.
    float covered = 0;

    /// A posed picture has none to show.
    bool frame_rate = true;

    bool first_person = false;
    /// The ragdoll's pose, or else the animated one.
    bool physical = true;
    bool figure = true;
    /// Frames a second, or 0 for no cap.
    int frame_cap = 0;

    // Overlays.
    bool trajectory = true;
    bool capsule = false;
    bool contacts = false;
    bool skeleton = false;
    bool ik = false;
    bool drives = false;
    /// Where the server has the player. It shows only with latency.
    bool ghost = true;
};

}  // namespace lope::sandbox
