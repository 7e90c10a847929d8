#!/usr/bin/env bash
# The work of `./dev fuzz [--seconds N] [target...]`: gives each reader to libFuzzer, under ASan and UBSan.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd -P)
# shellcheck source=.ci/setup.sh
source "$root/.ci/setup.sh"

folder=build/fuzz
fuzzer=$folder/bin/lope-fuzz
# The checks of the `sanitize` preset. Those left out fall on every temporary of an Eigen expression.
flags=(
    -O1 -gline-tables-only -D_GLIBCXX_ASSERTIONS "-fsanitize=fuzzer-no-link,address,undefined"
    "-fno-sanitize=vptr,function,null,alignment,object-size,pointer-overflow"
    -fno-sanitize-address-use-after-scope -fno-sanitize-recover=all
)
# No input is over 64 KiB, so one that takes this much time or memory has had a claim believed.
limits=(-max_len=65536 -timeout=20 -malloc_limit_mb=256 -rss_limit_mb=2048)

# fuzz TARGET: fails if it finds anything. What it learns stays in its corpus for the next run.
fuzz() {
    local target=$1 log=$folder/logs/$1.log found=$folder/found/$1 corpus=$folder/corpus/$1 more=()
    mkdir -p "$folder/logs" "$found" "$corpus"
    $fuzzer "--target=$target" "--seeds=$corpus" || fail "$target could not make its seeds"
    if [[ -d tests/fuzz/findings/$target ]]; then more+=("tests/fuzz/findings/$target"); fi
    if [[ -f tests/fuzz/targets/$target.dict ]]; then more+=("-dict=tests/fuzz/targets/$target.dict"); fi
    if UBSAN_OPTIONS=print_stacktrace=1 $fuzzer "--target=$target" "${limits[@]}" "-max_total_time=$seconds" \
        "-artifact_prefix=$found/" "$corpus" "${more[@]}" >"$log" 2>&1; then
        printf '%-16s nothing found: %s\n' "$target" "$(sed -n 's/^Done //p' "$log")"
        return
    fi
    local input
    input=$(sed -n 's/.*Test unit written to //p' "$log")
    printf '%-16s FOUND %s\n' "$target" "$input"
    grep -m 1 -A 8 -E 'ERROR|runtime error|Assertion' "$log" | cut -c 1-200 || true
    echo "The whole report is in $log. To see it again: $fuzzer --target=$target $input"
    echo "Once it is mended, keep the input in tests/fuzz/findings/$target."
    return 1
}

seconds=300
if [[ ${1:-} == --seconds ]]; then
    [[ ${2:-} =~ ^[1-9][0-9]*$ ]] || fail "--seconds takes a number above zero"
    seconds=$2
    shift 2
fi

cd "$root"
need_packages "${build_packages[@]}" clang libclang-rt-14-dev llvm-14
cmake -S tests/fuzz/libfuzzer -B $folder -G Ninja -DCMAKE_BUILD_TYPE=None -DCMAKE_CXX_COMPILER=clang++ \
    "-DCMAKE_CXX_FLAGS=${flags[*]}" -DCMAKE_CXX_COMPILER_LAUNCHER=ccache >/dev/null
cmake --build $folder --parallel "$job_count" --target lope-fuzz >&2

mapfile -t all_targets < <($fuzzer --list)
(($# > 0)) || set -- "${all_targets[@]}"
for name; do
    [[ " ${all_targets[*]} " == *" $name "* ]] || fail "'$name' is not a target. They are: ${all_targets[*]}"
done
failures=0
for name; do fuzz "$name" || failures=$((failures + 1)); done
((failures == 0)) || fail "$failures of $# targets found a fault"
