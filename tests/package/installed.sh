#!/usr/bin/env bash
# find_package, on this build's own installation once it has moved.
# shellcheck source=tests/package/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

prefix="$PWD/moved à côté"
install_and_move "$BUILD" "$prefix"

# request ARGUMENTS [PACKAGE...]: configures the game on a machine without those packages.
request() {
    local hidden
    mapfile -t hidden < <(without nlohmann_json CLI11 Catch2 "${@:2}")
    configure "$here/installed" game "-DCMAKE_PREFIX_PATH=$prefix" "-DREQUEST=$1" "${hidden[@]}"
}

says "Found: lope ${COMPONENTS}[.]" request "0.1 COMPONENTS $COMPONENTS"
play game "$COMPONENTS"

says "Found: lope ${COMPONENTS}[.]" request 0.1
says 'Found: lope[.]' request "0.1 COMPONENTS lope" TinyGLTF Jolt PkgConfig
says 'Found: lope io[.]' request 0.1 Jolt PkgConfig
says 'Found: lope io[.]' request "0.1 COMPONENTS io OPTIONAL_COMPONENTS havok jolt" Jolt
says 'lope::havok is not in this installation, which has: lope, io' refused request "0.1 COMPONENTS io havok"
says 'lope::lope needs Eigen3 [0-9]+, which was not found' refused request 0.1 Eigen3
says 'compatible with requested version "1.0"' refused request 1.0
if [[ $COMPONENTS == *jolt* ]]; then
    says 'lope::jolt needs Jolt, which was not found' refused request "0.1 COMPONENTS jolt" Jolt
fi
if [[ -x $prefix/bin/lope ]]; then says "^lope $VERSION \$" "$prefix/bin/lope" --version; fi
