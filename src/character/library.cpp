#include <lope/character/library.hpp>
#include <lope/matching/source.hpp>
#include <lope/motion/graph.hpp>

#include <cassert>

namespace lope {

Registry character_library() {
    Registry registry = motion_library();
    [[maybe_unused]] const Status added = registry.add(motion_source_type<MotionMatching>);
    assert(added);
    return registry;
}

}  // namespace lope
