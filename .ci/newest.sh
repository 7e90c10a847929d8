#!/usr/bin/env bash
# The work of `./dev newest [ctest options]`: the libraries, the command and their tests, on conda-forge's packages.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd -P)
# shellcheck source=.ci/setup.sh
source "$root/.ci/setup.sh"

prefix=$cache_folder/newest
packages=(eigen fmt nlohmann_json libhwy 'catch2>=3')

have micromamba || fail "this needs micromamba on the PATH"
need_packages "${build_packages[@]}" "${judge_packages[@]}" "${reader_test_packages[@]}"
need_jolt

if [[ -d $prefix/conda-meta ]]; then
    micromamba update --quiet -y -p "$prefix" -c conda-forge --all >&2
else
    micromamba create --quiet -y -p "$prefix" -c conda-forge "${packages[@]}" >&2
fi
for package in "${packages[@]%>*}"; do
    say "$(basename "$prefix/conda-meta/$package"-[0-9]*.json | cut -d- -f1,2)"
done

# Those packages need conda's own C++ run time, which is newer than Debian's.
configure newest "-DCMAKE_PREFIX_PATH=$prefix" "-DCMAKE_EXE_LINKER_FLAGS=-L$prefix/lib -Wl,-rpath,$prefix/lib"
for package in Eigen3 fmt nlohmann_json hwy Catch2; do
    grep -qF "${package}_DIR:PATH=$prefix/" "$root/build/newest/CMakeCache.txt" ||
        fail "CMake did not take $package from $prefix"
done
# One run names every file that a new package has broken.
keep_going=(-k)
if [[ -f $root/build/newest/build.ninja ]]; then keep_going+=(0); fi
cmake --build "$root/build/newest" --parallel "$job_count" -- "${keep_going[@]}" >&2

if [[ -n ${LOPE_DATA_DIR:-} && $LOPE_DATA_DIR != /* ]]; then
    export LOPE_DATA_DIR=$PWD/$LOPE_DATA_DIR
fi
cd "$root"
exec ctest --preset newest --parallel "$job_count" "$@"
