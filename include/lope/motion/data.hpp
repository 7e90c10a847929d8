#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

/// Motion data is the numbers in which characters that share a graph differ. Nothing sets it at run time,
/// except override sets.
namespace lope {

/// An entry of motion data. Angles, and only angles, have names that end in "_degrees", and are in degrees.
struct MotionValue {
    std::string name{};
    float value = 0;
};

/// Named changes to motion data, such as "wounded", that game code adds to a character and removes. The sets
/// that a character has apply in the order they were added, each setting, then multiplying, then adding. The
/// result is then held to the range of the settings that use the entry.
struct OverrideSet {
    std::string name{};
    std::vector<MotionValue> set{};
    std::vector<MotionValue> multiply{};
    std::vector<MotionValue> add{};
};

struct MotionDataTable;

/// One kind of character's values and override sets, from `MotionGraph::make_data`. It is constant, and
/// copies share it. An empty one stands for the graph's own.
class MotionData {
private:
    friend class MotionGraph;
    friend struct MotionDefinition;

    std::shared_ptr<const MotionDataTable> table_;
};

}  // namespace lope
