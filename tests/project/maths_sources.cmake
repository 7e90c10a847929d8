# The runtime and io use none of the inline maths whose bits differ between machines.
cmake_minimum_required(VERSION 3.21)
include(${CMAKE_CURRENT_LIST_DIR}/rule.cmake)

set(reductions "dot|norm|squaredNorm|stableNorm|lpNorm|normalized?|stableNormalized?|sum|prod|mean|trace")
set(built_on_them "slerp|angularDistance|setFromTwoVectors|unitOrthogonal|isApprox|eulerAngles")
set(banned
  "(\\.|->)(${reductions}|${built_on_them})[(<]"
  "AngleAxis|FromTwoVectors"
  # A product cannot be told from its spelling, so this looks for what could be multiplied.
  "Matrix[234X]+[fd]|Eigen::Matrix<|(Affine|Isometry|Projective)[23][fd]|toRotationMatrix|\\.transpose\\("
  "(Neg)?Mul(Add|Sub)|Approximate[A-Z]|SumOfLanes|ReduceSum|hwy/contrib/(math|dot)"
  "std::(fma|reduce|transform_reduce|lerp)\\(")

find_sources(files include src)
# The adapters work in their engine's maths, and the command only reports.
list(FILTER files EXCLUDE REGEX "^(include/lope|src)/(bullet|jolt|cli)/")
foreach(path IN LISTS files)
  file(READ "${ROOT}/${path}" code)
  string(REGEX REPLACE "//[^\n]*" "" code "${code}")
  foreach(pattern IN LISTS banned)
    if(code MATCHES "${pattern}")
      set(found "${CMAKE_MATCH_0}")
      string(FIND "${code}" "${found}" offset)
      string(SUBSTRING "${code}" 0 ${offset} before)
      string(REGEX REPLACE "[^\n]+" "" breaks "\n${before}")
      string(LENGTH "${breaks}" line)
      fault("${path}:${line}: ${found} gives other bits on other machines. Use <lope/core/math.hpp>")
    endif()
  endforeach()
endforeach()
verdict("${files}")
