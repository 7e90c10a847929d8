#!/usr/bin/env bash
# The work of `./dev lint [folder...]`, once the sanitize preset is configured and CLANG_TIDY is set.
#
# clang-tidy spends most of its time in Eigen's headers, so it reads that preset's translation units, which
# hold a whole folder each, and skips any unit whose exact inputs it has passed before.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd -P)
# shellcheck source=.ci/setup.sh
source "$root/.ci/setup.sh"

build_folder=$root/build/sanitize
verdicts=$cache_folder/lint
# In its deep mode the analyser spends minutes a folder inside Eigen's expression templates.
analyser=(-Xclang -analyzer-config -Xclang mode=shallow)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# The files under the chosen folders that git tracks, or would.
chosen_files() {
    local file
    git -c core.quotePath=false ls-files --cached --others --exclude-standard -- "${folders[@]}" |
        while read -r file; do
            if [[ -f $file ]]; then echo "$file"; fi
        done
}

# The checkout's files that a unit is made of: those that a unity file joins, or else the unit itself.
sources_of() {
    if [[ $1 == "$build_folder"/* ]]; then
        sed -n 's/^#include "\(.*\)"$/\1/p' "$1"
    else
        echo "$1"
    fi | while read -r file; do echo "${file#"$root"/}"; done
}

# A hash of all that decides a unit's verdict, and of nothing that says where the checkout is.
fingerprint() {
    local unit=$1 command=$2 rule file inputs=()
    rule=$(cd "$build_folder" && eval "${command% -o *} -M -MT unit \"\$unit\"") || return
    rule=${rule#unit:}
    # Without -r, `read` undoes make's escapes.
    # shellcheck disable=SC2162
    read -a files <<<"$rule"
    for file in "${files[@]}"; do
        [[ $file == "$unit" && $unit == "$build_folder"/* ]] || inputs+=("${file#"$root"/}")
    done
    command=${command//\"/}
    { echo "$tool ${command//"$root"/} $3" && sha256sum -- "${inputs[@]}"; } | sha256sum | cut -d' ' -f1
}

tidy_unit() {
    local unit=$1 command=$2 name=$3 checks='' key output
    # The analyser spends minutes on the paths through Catch2's macros.
    if [[ $name == tests/* ]]; then checks='-clang-analyzer-*'; fi
    key=$(fingerprint "$unit" "$command" "$checks") || return
    if [[ ! -f $verdicts/$key ]]; then
        say "clang-tidy $name"
        if ! output=$("$CLANG_TIDY" --quiet -p "$build_folder" --config-file=.clang-tidy --checks="$checks" \
            --extra-arg=-Wno-unknown-warning-option --extra-arg=-Wno-c2y-extensions "${analyser[@]/#/--extra-arg=}" "$unit" 2>&1); then
            grep -v ' generated\.$' <<<"$output"
            return 1
        fi
        # A file that was saved meanwhile has not been checked.
        [[ $key == "$(fingerprint "$unit" "$command" "$checks")" ]] || return 0
    fi
    touch "$verdicts/$key"
}

tidy() {
    local unit command sources name running=0 most=$((job_count < 2 ? job_count : 2))
    tool=$({ "$CLANG_TIDY" --version | grep -i version && cat .clang-tidy .ci/lint.sh; } | sha256sum)
    mkdir -p "$verdicts"
    find "$verdicts" -type f -mtime +30 -delete
    cmake "-DBUILD=$build_folder" "-DOUTPUT=$scratch/units" -P .ci/units.cmake
    while IFS=$'\t' read -r -u 3 unit command; do
        sources=$(sources_of "$unit")
        echo "$sources" >>"$scratch/linted"
        grep -qxFf "$scratch/chosen" <<<"$sources" || continue
        name=${sources%%$'\n'*}
        if [[ $unit == "$build_folder"/* ]]; then name=${name%/*}; fi
        if ((++running > most)); then wait -n; fi
        { tidy_unit "$unit" "$command" "$name" || touch "$scratch/failed"; } &
    done 3<"$scratch/units"
    wait
}

# Whether a file is left out of the build for want of an optional package.
lacks_package() {
    local found
    case $1 in
    *jolt*) found='^Jolt_DIR:[A-Z]*=/' ;;
    *bullet*) found='^lope_bullet_package_FOUND:INTERNAL=1' ;;
    *tests/properties/*) found='^rapidcheck_DIR:[A-Z]*=/' ;;
    *gltf*) found='^TinyGLTF_DIR:[A-Z]*=/' ;;
    examples/sandbox/*) found='^lope_sandbox_packages_FOUND:INTERNAL=1' ;;
    */network/*) found='^lope_enet_package_FOUND:INTERNAL=1' ;;
    *) return 1 ;;
    esac
    ! grep -q "$found" "$build_folder/CMakeCache.txt"
}

check_all_linted() {
    local file
    while read -r file; do
        if [[ $file != *.cpp ]] || grep -qxF "$file" "$scratch/linted"; then continue; fi
        if lacks_package "$file"; then
            say "$file is not linted, for want of its package"
        else
            echo "$file: error: no target builds this file, so clang-tidy cannot check it"
            touch "$scratch/failed"
        fi
    done <"$scratch/chosen"
}

folders=()
for folder; do
    [[ -e $folder ]] || fail "$folder: no such folder"
    folders+=("$(realpath "$folder")")
done
cd "$root"
chosen_files >"$scratch/chosen"

mapfile -t cpp_files < <(grep -E '\.(cpp|hpp)$' "$scratch/chosen")
mapfile -t scripts < <(grep -E '\.sh$|^dev$|^\.ci/run$' "$scratch/chosen")
if ((${#scripts[@]} > 0)); then
    shellcheck --external-sources "${scripts[@]}" || touch "$scratch/failed"
fi
if ((${#cpp_files[@]} > 0)); then
    clang-format --dry-run --Werror "${cpp_files[@]}" || touch "$scratch/failed"
    tidy
    check_all_linted
fi

[[ ! -f $scratch/failed ]] || fail "lint found faults"
say "lint passed: ${#cpp_files[@]} C++ files and ${#scripts[@]} scripts"
