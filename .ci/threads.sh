#!/usr/bin/env bash
# Runs a crowd on four threads under ThreadSanitizer, and checks that a planted race is reported.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd -P)
# shellcheck source=.ci/setup.sh
source "$root/.ci/setup.sh"

need_packages "${build_packages[@]}"
folder=$root/build/threads
options=()
if [[ ! -f $folder/CMakeCache.txt ]] && have ninja; then options+=(-G Ninja); fi
if have ccache; then options+=(-DCMAKE_CXX_COMPILER_LAUNCHER=ccache); fi
cmake -S "$root/tests/threads/tsan" -B "$folder" "${options[@]}" >/dev/null
build threads

crowd=("$folder/bin/lope-threads")
# ThreadSanitizer cannot start where addresses are very random. Some containers refuse to turn that off.
if setarch "$(uname -m)" -R true 2>/dev/null; then crowd=(setarch "$(uname -m)" -R "${crowd[@]}"); fi
export TSAN_OPTIONS="halt_on_error=1 ${TSAN_OPTIONS:-}"

"${crowd[@]}"

if report=$("${crowd[@]}" --plant-race 2>&1); then fail "a planted race was not reported"; fi
# The race must be seen in the library's own code, or that was built without the sanitizer.
summary=$(grep "^SUMMARY: ThreadSanitizer: data race" <<<"$report") || fail "the planted race gave: $report"
grep -qE "^ +#0 .*(/src/|include/lope/|Eigen/)" <<<"$report" || fail "the planted race was not in the library: $report"
say "no race, and the planted one was found: ${summary##* in }"
