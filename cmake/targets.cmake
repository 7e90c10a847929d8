# How Lope's own targets are built. Every flag here is private: none reaches a host.

# Where the programs look for their assets.
set(lope_assets_from_programs ../share/lope/assets)

function(lope_configure target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF UNITY_BUILD_MODE GROUP)
  get_target_property(kind ${target} TYPE)
  # A DLL goes where the parent project puts its programs.
  if(PROJECT_IS_TOP_LEVEL OR kind STREQUAL "EXECUTABLE")
    set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  endif()
  # A parent chooses its own warnings. Ours would fall on the headers of the packages that it builds, too.
  set(warnings "")
  if(PROJECT_IS_TOP_LEVEL AND MSVC)
    set(warnings /W4)
  elseif(PROJECT_IS_TOP_LEVEL)
    set(warnings -Wall -Wextra -Wpedantic -Wshadow)
  endif()
  # The same bits everywhere: no fused multiply-add, whatever flags a parent project has set.
  if(MSVC)
    target_compile_options(${target} PRIVATE ${warnings} /fp:precise /utf-8 /bigobj
      $<IF:$<CXX_COMPILER_ID:Clang>,/clang:-ffp-contract=off,/Zc:preprocessor>)
    target_compile_definitions(${target} PRIVATE NOMINMAX _CRT_SECURE_NO_WARNINGS)
  else()
    target_compile_options(${target} PRIVATE
      -fno-fast-math -ffp-contract=off -fno-math-errno ${warnings} -Wno-missing-field-initializers)
  endif()
  if(LOPE_WARNINGS_AS_ERRORS AND PROJECT_IS_TOP_LEVEL)
    target_compile_options(${target} PRIVATE $<IF:$<BOOL:${MSVC}>,/WX,-Werror>)
  endif()
endfunction()

# For a program whose own code takes far longer to optimise than to run. Debug builds are left alone.
function(lope_optimise_less target level)
  if(NOT MSVC)
    target_compile_options(${target} PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O${level}>)
  endif()
endfunction()

# Adds every source file under the given folders, so that a new file needs no line here.
function(lope_add_folders target)
  foreach(folder IN LISTS ARGN)
    get_filename_component(folder ${folder} ABSOLUTE)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
    target_sources(${target} PRIVATE ${sources})
    # Clang's analyser follows included source files only from a file with this word in its name.
    get_filename_component(name ${folder} NAME)
    set_source_files_properties(${sources} PROPERTIES UNITY_GROUP UnifiedSource_${name})
    # Highway includes a kernel file again for each instruction set.
    list(FILTER sources INCLUDE REGEX "_kernels\\.cpp$")
    set_source_files_properties(${sources} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  endforeach()
endfunction()

function(lope_configure_shared target)
  # The API lasts from one minor version to the next, but the layout of its structs may not.
  set_target_properties(${target} PROPERTIES
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
  if(WIN32 OR CYGWIN OR APPLE)
    return()
  endif()
  set(exports ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/exports.map)
  set_target_properties(${target} PROPERTIES LINK_DEPENDS ${exports})
  # As one option, since CMake drops a second -Xlinker. LINKER: would split the path at a comma.
  target_link_options(${target} PRIVATE "SHELL:-Xlinker \"--version-script=${exports}\"")
  # An exported function may still be inlined into its neighbours, as in a static build.
  target_compile_options(${target} PRIVATE -fno-semantic-interposition)
endfunction()

# lope_add_library(<target> <alias> <folder>...): a library that a game links.
function(lope_add_library target alias)
  add_library(${target})
  add_library(lope::${alias} ALIAS ${target})
  lope_configure(${target})
  lope_add_folders(${target} ${ARGN})
  # Ahead of a parent's folders, which may well hold a "core/hash.hpp" of their own.
  target_include_directories(${target} BEFORE PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_include_directories(${target} BEFORE PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  target_compile_definitions(${target} PRIVATE LOPE_INLINE_MATH)
  # CMake defines this symbol only for a shared library. <lope/core/api.hpp> reads it.
  string(TOUPPER LOPE_EXPORT_${alias} exporting)
  set_target_properties(${target} PROPERTIES
    DEFINE_SYMBOL ${exporting}
    CXX_VISIBILITY_PRESET hidden
    VISIBILITY_INLINES_HIDDEN ON
    POSITION_INDEPENDENT_CODE ON)
  target_link_libraries(${target} PRIVATE fmt::fmt)
  if(MSVC)
    # /EH stays the parent's: Microsoft's standard library is not supported without exceptions.
    target_compile_options(${target} PRIVATE /GR-)
  else()
    target_compile_options(${target} PRIVATE -fno-exceptions -fno-rtti)
  endif()
  if(BUILD_SHARED_LIBS)
    lope_configure_shared(${target})
  endif()
endfunction()

# lope_add_program(<target> <folder>...)
function(lope_add_program target)
  add_executable(${target})
  lope_configure(${target})
  lope_add_folders(${target} ${ARGN})
endfunction()
