# The manual is tested: its C++ is compiled, its programs run, its JSON loads and its links resolve. Each check also
# runs on planted faults.

include(extract.cmake)
include(planted.cmake)

function(lope_add_docs_test name)
  add_test(NAME docs-${name} COMMAND ${ARGN} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(docs-${name} PROPERTIES LABELS docs)
endfunction()

# It passes only if its output matches each of the regular expressions in turn.
function(lope_expect_output name)
  list(JOIN ARGN ".*" expected)
  set_tests_properties(docs-${name} PROPERTIES PASS_REGULAR_EXPRESSION "${expected}")
endfunction()

# Builds code from the pages as a host with no exceptions and no RTTI would. It is not the linter's business.
function(lope_configure_docs target)
  lope_configure(${target})
  lope_optimise_less(${target} 0)
  set_target_properties(${target} PROPERTIES UNITY_BUILD OFF EXPORT_COMPILE_COMMANDS OFF)
  target_compile_options(${target} PRIVATE "$<$<NOT:$<BOOL:${MSVC}>>:-fno-exceptions;-fno-rtti>")
endfunction()

function(lope_add_docs_program name source)
  add_executable(lope-docs-${name} ${source})
  lope_configure_docs(lope-docs-${name})
  target_link_libraries(lope-docs-${name} PRIVATE ${ARGN})
  lope_add_docs_test(${name} lope-docs-${name})
endfunction()

set(blocks ${CMAKE_CURRENT_BINARY_DIR}/blocks)
file(GLOB_RECURSE headers RELATIVE ${PROJECT_SOURCE_DIR}/include CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/*.hpp)
list(TRANSFORM headers REPLACE ".+" "#include <\\0>\n")
string(JOIN "" prelude ${headers} "#include \"prelude.hpp\"\n")
extract_blocks(programs ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR}/context ${blocks} "${prelude}")

foreach(program IN LISTS programs)
  lope_add_docs_program(${program} ${blocks}/${program}.cpp lope::io lope_mannequin)
endforeach()

# Fragments are compiled, and never linked.
add_library(lope-docs-fragments OBJECT ${blocks}/fragments.cpp)
lope_configure_docs(lope-docs-fragments)
target_include_directories(lope-docs-fragments PRIVATE context)
target_link_libraries(lope-docs-fragments PRIVATE lope::io lope_mannequin $<TARGET_NAME_IF_EXISTS:lope_jolt_api>)
lope_link_adapters(lope-docs-fragments)
if(NOT MSVC)
  # A fragment may leave what it makes unused, and return from some paths only.
  target_compile_options(lope-docs-fragments PRIVATE -Wno-shadow -Wno-return-type -Wno-unused-variable
    -Wno-unused-but-set-variable -Wno-unused-parameter -Wno-unused-local-typedefs)
endif()

extract_blocks(programs ${planted} ${planted}/context ${planted}/blocks "")
lope_add_docs_program(program-planted ${planted}/blocks/${programs}.cpp)
set_tests_properties(docs-program-planted PROPERTIES WILL_FAIL ON)
if(CMAKE_CXX_COMPILER_FRONTEND_VARIANT STREQUAL GNU OR CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  set(compile ${CMAKE_CXX_COMPILER} -std=c++20 ${planted}/blocks/fragments.cpp)
  lope_add_docs_test(code-planted ${compile} -fsyntax-only)
  lope_expect_output(code-planted "code.md:12:[^\n]*misspelt_in_placed" "code.md:16:[^\n]*misspelt_in_unplaced")
  lope_add_docs_test(blocks-planted ${compile} -E -o ${planted}/blocks/fragments.ii)
  lope_expect_output(blocks-planted "code.md:2:[^\n]*belongs in a cpp block" "code.md:4:[^\n]*not c\\+\\+"
    "code.in:7:[^\n]*no fragment renamed" "gone.in:1:[^\n]*no page")
endif()

set(links -P ${CMAKE_CURRENT_SOURCE_DIR}/links.cmake)
lope_add_docs_test(links ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} ${links})
lope_add_docs_test(links-planted ${CMAKE_COMMAND} -DROOT=${planted} ${links})
lope_expect_output(links-planted "README.md:3: there is no docs/lost.md" "README.md:4: docs/code.md has no heading #renamed"
  "no link to docs/unlisted.md" "core.hpp: there is no docs/gone.md" "Faults found: 4\n")

set(events -P ${CMAKE_CURRENT_SOURCE_DIR}/events.cmake)
lope_add_docs_test(events ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} ${events})
lope_add_docs_test(events-planted ${CMAKE_COMMAND} -DROOT=${planted}-events ${events})
lope_expect_output(events-planted "list moved under a/b.hpp" "list unlisted under a/b.hpp" "Faults found: 2\n")

if(TARGET lope-cli)
  set(reference ${CMAKE_COMMAND} -DLOPE=$<TARGET_FILE:lope-cli>)
  set(script -P ${CMAKE_CURRENT_SOURCE_DIR}/reference.cmake)
  lope_add_docs_test(reference ${reference} -DPAGE=${PROJECT_SOURCE_DIR}/docs/reference.md ${script})
  lope_add_docs_test(reference-planted ${reference} -DPAGE=${planted}/stale.txt ${script})
  lope_expect_output(reference-planted "stale.txt is stale. Renew it" "Faults found: 1\n")
endif()

lope_add_program(lope-test-docs .)
lope_optimise_less(lope-test-docs 0)
target_link_libraries(lope-test-docs PRIVATE lope_test_support lope_mannequin)
add_test(NAME docs-json COMMAND lope-test-docs WORKING_DIRECTORY ${blocks})
set_tests_properties(docs-json PROPERTIES LABELS docs)
