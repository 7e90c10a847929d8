#!/usr/bin/env bash
# The shared libraries export all that the public headers declare, and no more. Clang reads the headers.
# shellcheck source=tests/package/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"
export LC_ALL=C

if ! command -v clang++ >/dev/null; then
    echo "Skipped: no clang++"
    exit 77
fi

# Demangled, since a constructor or a destructor has several symbols.
declared() { sed -n "s/^$1 //p" declared.txt | c++filt | sort -u; }
tables() { declared "$1_table" | sed -E 's/^/vtable for /; s/::[^:(]*(\[abi:cxx11\])?\(.*//'; }

# faults TREE LIBRARY...: all.cpp includes the public headers of TREE.
faults() {
    local tree=$1
    shift
    clang++ -std=c++20 -fsyntax-only "-I$tree/include" "${eigen[@]/#/-isystem}" -Xclang -ast-dump=json \
        -Xclang -ast-dump-filter=lope all.cpp | awk -f "$here/declared.awk" >declared.txt
    nm -D --defined-only --format=just-symbols "$@" | c++filt | sort -u >exported.txt
    { comm -23 <(declared needs) <(declared body) && tables needs; } | sort -u >needed.txt
    { declared may && tables may; } | sort -u - needed.txt >allowed.txt
    [[ -s needed.txt ]] || fail "the headers declare nothing"

    # The few that one library lends to another, by name.
    cat "$tree"/src/*/*.hpp | tr '\n' ' ' | grep -oE 'LOPE_INTERNAL [^;(]*\(' | grep -oE '\w+\($' |
        sed -E 's/(.*)\(/::\1(\\[abi:cxx11\\])?\\(/' >internal.txt
    comm -23 needed.txt exported.txt | sed 's/^/Not exported: /'
    comm -13 allowed.txt exported.txt | { grep -vEf internal.txt || true; } | sed 's/^/Not in the API: /'
}

IFS='|' read -r -a eigen <<<"$EIGEN_FOLDERS"

# shellcheck source=tests/package/planted.sh
source "$here/planted.sh"
faults planted planted/library.so | diff planted/faults.txt - || fail "those are not the planted faults"

(cd "$ROOT/include" && find lope -name '*.hpp') | while read -r header; do
    folder=$(cut -d/ -f2 <<<"$header")
    if [[ $folder != jolt && $folder != bullet || $COMPONENTS == *$folder* ]]; then echo "#include <$header>"; fi
done >all.cpp
faults "$ROOT" "$LIBRARIES"/liblope*.so >faults.txt
refused grep . faults.txt || fail "the exports are not the API"
echo "$(wc -l <exported.txt) symbols are exported, and the headers declare $(wc -l <needed.txt)"
