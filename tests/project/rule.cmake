# What the scripts share. Lists reach them with | between the items.

foreach(list IN ITEMS LIBRARIES INCLUDES OPTIONS MACROS)
  string(REPLACE "|" ";" ${list} "${${list}}")
endforeach()

function(fault text)
  message(NOTICE "${text}")
  set_property(GLOBAL APPEND PROPERTY faults fault)
endfunction()

# Ends a script. `seen` is what it looked at: a rule that saw nothing has proved nothing.
function(verdict seen)
  get_property(faults GLOBAL PROPERTY faults)
  list(LENGTH faults count)
  if(count GREATER 0)
    message(FATAL_ERROR "Faults found: ${count}")
  elseif(seen STREQUAL "")
    message(FATAL_ERROR "There was nothing to check")
  endif()
endfunction()

# The C++ files under some folders of ROOT, relative to it.
function(find_sources result)
  set(patterns "")
  foreach(folder IN LISTS ARGN)
    list(APPEND patterns "${ROOT}/${folder}/*.cpp" "${ROOT}/${folder}/*.hpp")
  endforeach()
  file(GLOB_RECURSE files RELATIVE "${ROOT}" ${patterns})
  set(${result} ${files} PARENT_SCOPE)
endfunction()

# nm's lines in its portable form: "name type ...".
function(read_symbols result)
  execute_process(COMMAND "${NM}" --portability ${ARGN} OUTPUT_VARIABLE text ERROR_QUIET COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCHALL "[^\n]+" lines "${text}")
  set(${result} "${lines}" PARENT_SCOPE)
endfunction()
