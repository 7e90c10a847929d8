#!/usr/bin/env bash
# The work of `./dev cross [build...]`: plays tests/host on each build, and holds it to the golden hashes.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd -P)
# shellcheck source=.ci/setup.sh
source "$root/.ci/setup.sh"

all_builds=(release gcc-O0 gcc-O2 clang no-highway arm64 windows)
differences=0

# check NAME COMMAND...: the command is a host, lacking only its assets.
check() {
    local name=$1 output
    shift
    if output=$("$@" --assets examples/assets | tr -d '\r' | grep -v '^own ') &&
        diff tests/host/golden.txt - <<<"$output" >"$scratch/difference"; then
        printf '%-32s same\n' "$name"
    else
        printf '%-32s DIFFERS\n' "$name"
        cat "$scratch/difference"
        differences=$((differences + 1))
    fi
    : >"$scratch/difference"
}

# build_host BUILD FLAGS [CMAKE_OPTION...]
build_host() {
    local folder=build/cross/$1 flags=$2
    shift 2
    cmake -S tests/host/cross -B "$folder" -G Ninja -DCMAKE_BUILD_TYPE=None "-DCMAKE_CXX_FLAGS=$flags" \
        -DCMAKE_CXX_COMPILER_LAUNCHER=ccache "$@" >/dev/null
    cmake --build "$folder" --parallel "$job_count" >&2
}

check_release() {
    local host=build/release/bin/lope-host target
    configure release
    build release lope-host-plain
    check "release" $host-plain
    check "release, 4 threads" $host-plain --threads 4
    for target in $($host-plain --targets); do check "release, $target" $host-plain --target "$target"; done
    $host-plain --can-run-fast || fail "the fast-math host needs x86-64 with AVX2 and FMA"
    build release lope-host-fast
    check "fast-math host" $host-fast
}

check_build() {
    local host=build/cross/$1/bin/lope-host runner=()
    case $1 in
    gcc-O0) build_host "$1" -O0 -DCMAKE_CXX_COMPILER=g++ ;;
    gcc-O2) build_host "$1" -O2 -DCMAKE_CXX_COMPILER=g++ ;;
    no-highway) build_host "$1" -O2 -DCMAKE_DISABLE_FIND_PACKAGE_hwy=ON ;;
    clang)
        need_packages clang
        build_host "$1" -O2 -DCMAKE_CXX_COMPILER=clang++
        ;;
    arm64)
        need_packages g++-aarch64-linux-gnu qemu-user
        build_host "$1" -O2 -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=aarch64 \
            -DCMAKE_CXX_COMPILER=aarch64-linux-gnu-g++
        runner=(qemu-aarch64)
        ;;
    windows)
        need_packages g++-mingw-w64-x86-64-posix wine wine64
        # With only its headers, Highway takes the instruction set that these flags give.
        build_host "$1" "-O2 -msse4.2 -mpclmul -maes -Wa,-mbig-obj" -DCMAKE_SYSTEM_NAME=Windows \
            -DCMAKE_CXX_COMPILER=x86_64-w64-mingw32-g++-posix
        runner=(env "WINEPREFIX=$root/build/cross/wine" WINEDEBUG=-all "WINEDLLOVERRIDES=mscoree,mshtml=" wine)
        host+=.exe
        ;;
    esac
    check "$1" "${runner[@]}" "$host" --threads 2
}

(($# > 0)) || set -- "${all_builds[@]}"
for name; do
    [[ " ${all_builds[*]} " == *" $name "* ]] || fail "'$name' is not a build. They are: ${all_builds[*]}"
done
cd "$root"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
need_packages "${build_packages[@]}"
for name; do
    if [[ $name == release ]]; then check_release; else check_build "$name"; fi
done
((differences == 0)) || fail "$differences runs differ from tests/host/golden.txt"
