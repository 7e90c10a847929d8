# Small trees and a library that break each rule, beside code that looks alike and keeps it.

set(planted ${CMAKE_CURRENT_BINARY_DIR}/planted)

function(lope_plant path text)
  file(CONFIGURE OUTPUT ${planted}/${path} CONTENT "${text}\n" @ONLY)
endfunction()

lope_plant(include/lope/core/core.hpp "")
lope_plant(include/lope/input/input.hpp "#include <lope/core/core.hpp>\n#include \"core/private.hpp\"")
lope_plant(include/lope/simulation/simulation.hpp "")
lope_plant(src/core/private.hpp "")
lope_plant(src/pose/pose.cpp "#include \"core/private.hpp\"\n#include <lope/input/input.hpp>")
lope_plant(src/character/character.cpp "#include <lope/simulation/simulation.hpp>")
lope_plant(src/stray/stray.cpp "")
lope_plant(src/cli/main.cpp "#include <lope/input/input.hpp>\n#include \"core/private.hpp\"")
lope_plant(examples/demo/main.cpp "#include \"../../src/core/private.hpp\"")

lope_plant(src/core/maths.cpp [[
float a = length(normalized(v));  // Not v.dot(v).
float b = v.norm();
Quaternionf c(Eigen::AngleAxisf(1, v));
Eigen::Matrix3f d;
auto e = hn::MulAdd(x, y, z);]])

foreach(folder IN ITEMS include/lope/core src/core tests/core include/lope/input src/input tests/pose)
  lope_plant(mirror/${folder}/file.hpp "")
endforeach()

lope_plant(headers/include/lope/core/fine.hpp "#include <cstddef>\nstd::size_t count();")
lope_plant(headers/include/lope/core/incomplete.hpp "std::size_t count();")
lope_plant(headers/include/lope/core/throws.hpp "inline void refuse() { throw 1; }")

lope_plant(types/include/frame.hpp "namespace lope {\nstruct Frame {};\n}  // namespace lope")
lope_plant(types/src/twin.hpp "namespace lope {\nclass Frame final : Base {};\n}  // namespace lope")
lope_plant(types/src/fine.cpp [[
namespace lope {
struct Frame;
namespace {
struct Frame {};
}  // namespace
namespace jolt {
struct Frame {};
}  // namespace jolt
}  // namespace lope]])

lope_plant(macros/include/fine.hpp [[
float max = (std::max)(farthest, soft_max(1));  // Not max(near, far).
const char* help = "How far it goes";]])
lope_plant(macros/include/limits.hpp "float far = std::numeric_limits<float>::max();")

lope_plant(library.cpp [[
#include <math.h>
namespace Eigen {
template <typename T> T twice(T value) { return value + value; }
template float twice(float);
}
float wave(float time) { return sinf(fmodf(time, 7)); }]])
add_library(lope_planted STATIC ${planted}/library.cpp)
set_target_properties(lope_planted PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
target_compile_options(lope_planted INTERFACE -fno-rtti)
target_compile_definitions(lope_planted INTERFACE EIGEN_DONT_VECTORIZE)
