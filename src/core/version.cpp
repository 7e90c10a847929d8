#include <lope/core/version.hpp>

namespace lope {

int library_version() {
    return LOPE_VERSION;
}

}  // namespace lope
