#!/usr/bin/env bash
# add_subdirectory, with shared libraries: the game, the golden hashes, and then find_package on what that installs.
# shellcheck source=tests/package/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

targets=lope
for component in $COMPONENTS; do targets+=" lope_$component"; done
configure "$here/subdirectory" parent "-DTARGETS=${targets/lope_jolt/lope_jolt lope_jolt_api}" "-DHOST_FILES=$HOST_FILES"
play parent "$COMPONENTS"
expect_only_libraries parent
for target in $targets; do
    says "SONAME lib$target.so.${VERSION%.*} " objdump -p "parent/libraries/lib$target.so" >/dev/null
done

parent/host --assets "$ROOT/examples/assets" | grep -v '^own ' | diff "$ROOT/tests/host/golden.txt" - ||
    fail "the shared libraries give other hashes"

install_and_move parent moved
mapfile -t hidden < <(without fmt nlohmann_json hwy TinyGLTF)
configure "$here/installed" game "-DCMAKE_PREFIX_PATH=$PWD/moved" "-DREQUEST=0.1 COMPONENTS $COMPONENTS" "${hidden[@]}"
play game "$COMPONENTS"
