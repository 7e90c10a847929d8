#!/usr/bin/env bash
# Builds that are only configured.
# shellcheck source=tests/package/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

mapfile -t hidden < <(without hwy TinyGLTF Jolt PkgConfig CLI11 Catch2 rapidcheck benchmark nanoflann)
says 'no Highway.*no tinygltf.*no Jolt.*no Bullet.*no lope command.*no sandbox.*no benchmarks.*no tests of the modules' \
    configure "$ROOT" bare -DCMAKE_BUILD_TYPE= "${hidden[@]}"
grep -qx CMAKE_BUILD_TYPE:STRING=Release bare/CMakeCache.txt || fail "a plain build is not optimised"

says 'no Highway.*no tinygltf.*no Jolt.*no Bullet.*shared libraries hide' \
    configure "$ROOT" shared -DBUILD_SHARED_LIBS=ON -DLOPE_WITH_{HIGHWAY,GLTF,JOLT,BULLET}=OFF

says 'The runtime is a SHARED_LIBRARY, and the adapter a STATIC_LIBRARY' configure "$here/static_engine" static_engine
