# The public headers use no name that windows.h or Unreal defines as a macro, which a host may have included first.
cmake_minimum_required(VERSION 3.21)
include(${CMAKE_CURRENT_LIST_DIR}/rule.cmake)

set(calls "min|max|check|verify|ensure|TEXT")
set(words "near|far|small|interface|pascal|IN|OUT|OPTIONAL|ERROR|DELETE|PI")

find_sources(files include)
foreach(path IN LISTS files)
  file(READ "${ROOT}/${path}" code)
  string(REGEX REPLACE "//[^\n]*|\"[^\"\n]*\"" "" code "${code}")
  if(code MATCHES "[^A-Za-z0-9_](${calls}) *\\(")
    fault("${path}: ${CMAKE_MATCH_1}() may be a host's macro. Rename it, or put its name in brackets")
  endif()
  if(code MATCHES "[^A-Za-z0-9_](${words})[^A-Za-z0-9_]")
    fault("${path}: ${CMAKE_MATCH_1} may be a host's macro. Rename it")
  endif()
endforeach()
verdict("${files}")
