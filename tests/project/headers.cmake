# Each public header compiles alone, without a warning, in a host that has no exceptions and no RTTI.
cmake_minimum_required(VERSION 3.21)
include(${CMAKE_CURRENT_LIST_DIR}/rule.cmake)

list(REMOVE_ITEM INCLUDES "${ROOT}/include")
list(TRANSFORM INCLUDES PREPEND "-isystem")
file(GLOB_RECURSE headers RELATIVE "${ROOT}/include" "${ROOT}/include/*.hpp")
foreach(adapter IN ITEMS bullet jolt)
  if(NOT lope_${adapter} IN_LIST LIBRARIES)
    list(FILTER headers EXCLUDE REGEX "^lope/${adapter}/")
  endif()
endforeach()

foreach(header IN LISTS headers)
  file(WRITE "${SCRATCH}/${header}.cpp" "#include <${header}>\n")
  # An object file, though unused, lets ccache remember the answer.
  execute_process(
    COMMAND ${LAUNCHER} "${COMPILER}" -std=c++20 -fno-exceptions -fno-rtti -Wall -Wextra -Wpedantic -Werror
      "-I${ROOT}/include" ${INCLUDES} -c "${header}.cpp" -o header.o
    WORKING_DIRECTORY "${SCRATCH}" RESULT_VARIABLE status ERROR_VARIABLE messages)
  if(NOT status EQUAL 0)
    fault("${header} does not compile alone:\n${messages}")
  endif()
endforeach()
verdict("${headers}")
