# A module includes only modules on lower floors. Public headers and programs include only public headers.
cmake_minimum_required(VERSION 3.21)
include(${CMAKE_CURRENT_LIST_DIR}/rule.cmake)

set(floors
  "core"
  "input collision pose"
  "controller animation trajectory ragdoll"
  "motion matching kit"
  "character"
  "simulation"
  "io jolt bullet"
  "cli examples bench")
set(top 0)
foreach(floor IN LISTS floors)
  math(EXPR top "${top} + 1")
  separate_arguments(floor)
  foreach(module IN LISTS floor)
    set(floor_of_${module} ${top})
  endforeach()
endforeach()

function(module_of result path)
  string(REGEX REPLACE "^(include/lope|src|tests)/" "" path "${path}")
  string(REGEX MATCH "^[^/]+" module "${path}")
  set(${result} ${module} PARENT_SCOPE)
endfunction()

# The files of the libraries that a file includes, however it spells their paths.
function(includes_of result path)
  get_filename_component(folder "${path}" DIRECTORY)
  file(STRINGS "${ROOT}/${path}" lines REGEX "^[ \t]*#[ \t]*include[ \t]*[<\"]")
  set(found "")
  foreach(line IN LISTS lines)
    if(line MATCHES "[<\"]([^>\"]+)[>\"]")
      foreach(candidate IN ITEMS "${folder}/${CMAKE_MATCH_1}" "include/${CMAKE_MATCH_1}" "src/${CMAKE_MATCH_1}")
        cmake_path(NORMAL_PATH candidate)
        if(EXISTS "${ROOT}/${candidate}" AND NOT IS_DIRECTORY "${ROOT}/${candidate}")
          list(APPEND found "${candidate}")
          break()
        endif()
      endforeach()
    endif()
  endforeach()
  set(${result} ${found} PARENT_SCOPE)
endfunction()

find_sources(files include src examples tests/bench)
foreach(path IN LISTS files)
  module_of(module "${path}")
  set(floor "${floor_of_${module}}")
  if(NOT floor)
    fault("${path} is in a module that has no floor")
    continue()
  endif()
  includes_of(headers "${path}")
  # Only Lope's own sources take this branch of math.hpp.
  if(path STREQUAL "include/lope/core/math.hpp")
    list(REMOVE_ITEM headers "src/core/vector_math.hpp")
  endif()
  foreach(header IN LISTS headers)
    module_of(other "${header}")
    if(header MATCHES "^src/" AND (path MATCHES "^include/" OR (floor EQUAL top AND NOT other STREQUAL module)))
      fault("${path} includes ${header}, which is private")
    elseif(floor LESS top AND NOT other STREQUAL module AND NOT "${floor_of_${other}}" LESS floor)
      fault("${path} includes ${header}, which is not on a lower floor")
    endif()
  endforeach()
endforeach()
verdict("${files}")
