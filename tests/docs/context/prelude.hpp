#pragma once

// What every fragment may use, besides Lope's public headers.

#include <algorithm>
#include <cstdio>
#include <cstring>

#ifdef LOPE_HAS_JOLT
// clang-format off
#include <Jolt/Jolt.h>
// clang-format on
#include <Jolt/Core/JobSystem.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/PhysicsSystem.h>
#endif
