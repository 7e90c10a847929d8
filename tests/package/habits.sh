#!/usr/bin/env bash
# A generator of several configurations, paths with spaces, and a parent whose settings Lope must not take as they are.
# shellcheck source=tests/package/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

if ! command -v ninja >/dev/null; then
    echo "Skipped: no ninja"
    exit 77
fi
GENERATOR="Ninja Multi-Config"

# Its files are linked one by one, since a link to the checkout would lead back to this folder.
lope="$PWD/third party, à part"
rm -rf "$lope" "the engine" alone
mkdir "$lope"
ln -s "$ROOT"/{CMakeLists.txt,cmake,include,src} "$lope"

configure "$here/habits" "the engine" "-DROOT=$lope"
ninja -C "the engine" -f build-Release.ninja -t commands lope >commands.txt
compile=$(grep -E -- ' -c .*/core/state[.]cpp' commands.txt) || fail "the release runtime is a unity build"
[[ $compile == *-DENGINE_HIGHWAY* ]] || fail "Lope did not take the engine's Highway"
[[ $compile != *-Wall* ]] || fail "Lope added warnings, which the engine takes for errors"
if [[ $compile == *-fno-fat-lto-objects* ]]; then
    [[ $compile == *-flto*-fno-lto* ]] || fail "GCC would optimise the runtime at link time"
fi
grep -qF -- "-Xlinker \"--version-script=$lope/cmake/exports.map\"" commands.txt || fail "the linker is not told what to export"

grep -qF '#include "core/hash.hpp"' "$ROOT/src/core/state.cpp" || fail "compile a file that includes the engine's header"
ninja -C "the engine" -f build-Debug.ninja lope/src/CMakeFiles/lope.dir/Debug/core/state.cpp.o

# Programs land in bin/<configuration>, and look for their assets from there.
configure "$ROOT" alone -DLOPE_BUILD_TESTS=OFF
mkdir -p alone/bin/Debug
[[ -f alone/bin/Debug/../share/lope/assets/dog.json ]] || fail "the programs would not find their assets"
