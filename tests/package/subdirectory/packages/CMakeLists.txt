# Jolt as its own build gives it: a target with no namespace.
find_package(Jolt REQUIRED)
add_stand_in(Jolt Jolt::Jolt)
get_target_property(configurations Jolt::Jolt IMPORTED_CONFIGURATIONS)
if(configurations STREQUAL DISTRIBUTION)
  target_compile_definitions(Jolt INTERFACE NDEBUG)
endif()
