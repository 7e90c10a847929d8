# shellcheck shell=bash disable=SC2034
# Packages, configuring and building, for ./dev. Whoever sources this sets `root` to the checkout.
: "${root:?}"

build_packages=(
    ninja-build ccache pkg-config
    libeigen3-dev libfmt-dev nlohmann-json3-dev libhwy-dev libtinygltf-dev libbullet-dev
    libcli11-dev libsdl2-dev libimgui-dev libstb-dev libenet-dev libnanoflann-dev catch2 librapidcheck-dev
)
# OpenGL in a window and off screen. Mesa's own drivers draw where there is no graphics card.
drawing_packages=(libgl1 libegl1 libglx-mesa0 libegl-mesa0 libgl1-mesa-dri fonts-dejavu-core)
window_test_packages=(xvfb xauth xdotool)
judge_packages=(python3)
# Clang lists what the headers declare.
package_test_packages=(clang)
# Graphviz reads our drawings, and the readers are tried in a locale with a decimal comma.
reader_test_packages=(graphviz locales)
lint_packages=(clang-format shellcheck)

cache_folder=${XDG_CACHE_HOME:-${HOME:-/tmp}/.cache}/lope
jolt_version=5.5
jolt_prefix=$cache_folder/jolt
jolt_config=$jolt_prefix/lib/cmake/Jolt
tidy_version=22.1
tidy_prefix=$cache_folder/clang-tidy-$tidy_version

# With paths relative to the checkout, a clone in another folder finds this one's objects.
export CCACHE_BASEDIR=$root CCACHE_NOHASHDIR=1

say() { echo "dev: $*" >&2; }
fail() {
    say "$@"
    exit 1
}
have() { command -v "$1" >/dev/null; }

job_count=${LOPE_JOBS:-$(getconf _NPROCESSORS_ONLN)}
[[ $job_count =~ ^[1-9][0-9]*$ ]] || fail "LOPE_JOBS is '$job_count', not a number above zero"

need_packages() {
    if ! have dpkg-query || ! have apt-get; then
        say "this is not Debian, so nothing is installed. You need your system's equivalents of: $*"
        return
    fi
    local package missing=() as_root=()
    for package; do
        if [[ $(dpkg-query --show --showformat ' ${db:Status-Status} ' "$package" 2>/dev/null) != *" installed "* ]]; then
            missing+=("$package")
        fi
    done
    ((${#missing[@]} > 0)) || return 0

    say "installing the missing Debian packages: ${missing[*]}"
    if (($(id -u) != 0)); then
        have sudo || fail "there is no sudo here. As root, run: apt-get update && apt-get install ${missing[*]}"
        as_root=(sudo)
    fi
    # One broken source fails the update, though the others may hold all that we need.
    "${as_root[@]}" apt-get update -qq >&2 || say "apt-get update failed; trying the lists that it has"
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -qq --yes --no-install-recommends "${missing[@]}" >&2 ||
        fail "could not install: ${missing[*]}"
}

# Debian has no Jolt.
need_jolt() {
    [[ ! -d $jolt_config ]] || return 0
    if ! have micromamba; then
        say "micromamba is not on the PATH, so this builds without Jolt"
        return
    fi
    say "installing Jolt $jolt_version from conda-forge in $jolt_prefix"
    micromamba create --quiet -y -p "$jolt_prefix" -c conda-forge "jolt-physics=$jolt_version" >&2 ||
        say "that failed, so this builds without Jolt"
}

# The rules are written for this version, which skips system headers and so takes a third of the time of Debian's.
need_tidy() {
    if [[ ! -x $tidy_prefix/bin/clang-tidy ]] && have micromamba; then
        say "installing clang-tidy $tidy_version from conda-forge in $tidy_prefix"
        micromamba create --quiet -y -p "$tidy_prefix" -c conda-forge \
            "clang-tools=$tidy_version" "clang-${tidy_version%.*}" >&2 || say "that failed"
    fi
    if [[ -x $tidy_prefix/bin/clang-tidy ]]; then
        export CLANG_TIDY=$tidy_prefix/bin/clang-tidy
    else
        say "using the system's clang-tidy, which may differ from version $tidy_version in what it finds"
        need_packages clang-tidy
        export CLANG_TIDY=clang-tidy
    fi
}

# configure PRESET [CMAKE_OPTION...]
configure() {
    local preset=$1 options=("${@:2}")
    local cache=$root/build/$preset/CMakeCache.txt
    # Plain CMake on a machine with no make leaves a cache that can never build.
    if grep -qs '^CMAKE_MAKE_PROGRAM:.*-NOTFOUND$' "$cache"; then rm "$cache"; fi
    # A folder that is already configured keeps its generator.
    if [[ ! -f $cache ]] && have ninja; then options+=(-G Ninja); fi
    if have ccache; then options+=(-DCMAKE_CXX_COMPILER_LAUNCHER=ccache); fi
    # Not CMAKE_PREFIX_PATH, which would offer conda's C++ runtime to every other search.
    if [[ -d $jolt_config ]]; then options+=("-DJolt_DIR=$jolt_config"); fi
    (cd "$root" && cmake --preset "$preset" --no-warn-unused-cli "${options[@]}") |
        sed -n 's/^-- Lope: /dev: /p' >&2
}

# build PRESET [TARGET...]. Standard output is left to the program that runs next.
build() {
    local preset=$1
    shift
    cmake --build "$root/build/$preset" --parallel "$job_count" ${1:+--target} "$@" >&2
}
