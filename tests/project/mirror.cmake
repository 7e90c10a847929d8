# include/lope, src and tests have a folder for each module.
cmake_minimum_required(VERSION 3.21)
include(${CMAKE_CURRENT_LIST_DIR}/rule.cmake)

set(trees include/lope src tests)
set(modules "")
foreach(tree IN LISTS trees)
  file(GLOB_RECURSE files RELATIVE "${ROOT}/${tree}" "${ROOT}/${tree}/*")
  list(FILTER files INCLUDE REGEX "/")
  list(TRANSFORM files REPLACE "/.*" "")
  set(in_${tree} ${files})
  list(APPEND modules ${files})
endforeach()
list(REMOVE_DUPLICATES modules)
list(SORT modules)

# Programs, and tests of the whole, are not modules.
file(GLOB examples RELATIVE "${ROOT}/examples" "${ROOT}/examples/*")
list(REMOVE_ITEM modules cli examples ${examples} bench docs formats fuzz gauntlet host package physics project
  properties samples support threads)

foreach(module IN LISTS modules)
  foreach(tree IN LISTS trees)
    if(NOT module IN_LIST in_${tree})
      fault("${tree}/${module} is missing")
    endif()
  endforeach()
endforeach()
verdict("${modules}")
