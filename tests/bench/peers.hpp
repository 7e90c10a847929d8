#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

// Other libraries' controllers. No Eigen here: Jolt's file is built with AVX2, and must share no template.
namespace lope::bench {

using Triple = std::array<float, 3>;

/// What one character is told in one tick.
struct Order {
    Triple velocity{};
    float jump = 0;
    std::optional<Triple> teleport;
};

/// A still mesh, and characters that do not block each other.
struct PeerScene {
    struct Character {
        Triple position{};
        float radius = 0;
        float height = 0;
        float step_height = 0;
        float max_slope = 0;
        /// Each tick in which the order changes, and the new order.
        std::vector<std::pair<std::uint32_t, Order>> script;
    };

    float dt = 0;
    float gravity = 0;
    std::vector<Triple> vertices;
    std::vector<std::array<std::uint32_t, 3>> triangles;
    std::vector<Character> characters;
};

/// Walks through one character's script.
class ScriptReader {
public:
    explicit ScriptReader(const PeerScene::Character& character) : script_(&character.script) {}

    const Order& next() {
        ++tick_;
        order_ = {order_.velocity};
        while (index_ < script_->size() && (*script_)[index_].first <= tick_) {
            const Order& cue = (*script_)[index_++].second;
            order_ = {cue.velocity, std::max(cue.jump, order_.jump),
                      cue.teleport ? cue.teleport : order_.teleport};
        }
        return order_;
    }

private:
    const std::vector<std::pair<std::uint32_t, Order>>* script_;
    std::size_t index_ = 0;
    std::uint32_t tick_ = 0;
    Order order_;
};

/// Each returns a function that plays one tick of a scene, which must outlive it.
std::function<void()> play_on_jolt(const PeerScene& scene);
std::function<void()> play_on_bullet(const PeerScene& scene);

}  // namespace lope::bench
