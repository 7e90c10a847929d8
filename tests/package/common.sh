# shellcheck shell=bash
# What the scripts share. CMakeLists.txt sets the variables in capitals.
set -euo pipefail

here=$ROOT/tests/package
mkdir -p "$SCRATCH"
cd "$SCRATCH"

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

# says PATTERN COMMAND...: it succeeds, and prints that. CMake wraps its messages, so all white space is one space.
says() {
    local pattern=$1 output
    shift
    output=$("$@" 2>&1) || fail "$*:"$'\n'"$output"
    echo "$output"
    [[ $(tr -s ' \n' ' ' <<<"$output") =~ $pattern ]] || fail "$* did not say: $pattern"
}

refused() { ! "$@"; }

# configure SOURCE BUILD [OPTION...]: from an empty cache. Unity at -O0 is the quickest build there is.
configure() {
    local source=$1 folder=$2
    shift 2
    rm -f "$folder/CMakeCache.txt"
    "$CMAKE" -S "$source" -B "$folder" -G "$GENERATOR" --no-warn-unused-cli "-DCMAKE_CXX_COMPILER=$COMPILER" \
        "-DCMAKE_CXX_COMPILER_LAUNCHER=$LAUNCHER" -DCMAKE_BUILD_TYPE=None "-DCMAKE_CXX_FLAGS=-O0 -DNDEBUG" \
        -DCMAKE_UNITY_BUILD=ON ${JOLT_DIR:+"-DJolt_DIR=$JOLT_DIR"} "$@"
}

# The options that hide some packages.
without() { printf -- '-DCMAKE_DISABLE_FIND_PACKAGE_%s=ON\n' "$@"; }

# play BUILD COMPONENTS: builds the game, which must play on each engine among them, and have none of Lope's flags.
play() {
    local engines='Played on Lope'
    if [[ $2 == *jolt* ]]; then engines+='.*Played on Jolt'; fi
    if [[ $2 == *bullet* ]]; then engines+='.*Played on Bullet'; fi
    "$CMAKE" --build "$1" --parallel 1
    says "$engines \$" "$1/launcher" "$here/game/hero.json"

    local flags
    flags=$(grep '"command".*game[.]cpp' "$1/compile_commands.json" | grep -oE ' -[DWfm][^ ]*') || fail "no game in $1"
    refused grep -vE '^ -(DNDEBUG|DLOPE_HAS_.*|Dgame_EXPORTS|fPIC|fno-exceptions|fno-rtti)$' <<<"$flags" ||
        fail "the game inherits those flags"
}

# install_and_move BUILD PREFIX
install_and_move() {
    rm -rf first "$2"
    "$CMAKE" --install "$1" --prefix "$PWD/first" >/dev/null
    mv first "$2"
    refused grep -rIlF -e "$ROOT/" -e "$BUILD" -e "${JOLT_DIR:-$ROOT/}" "$2" || fail "those files name this machine's folders"
    refused grep -rE '[";]/[a-z]' "$2" --include '*.cmake' --exclude lope-config-version.cmake ||
        fail "the package holds those absolute paths"
}

# A parent's build folder has nothing of Lope's own tests, tarball or programs.
expect_only_libraries() {
    refused grep . <(find "$1" -name CTestTestfile.cmake -o -name 'CPack*.cmake' -o -name bin -o -name share) ||
        fail "Lope made those in its parent's build"
}
