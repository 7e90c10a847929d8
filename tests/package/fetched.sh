#!/usr/bin/env bash
# FetchContent from a git URL. The repository is made of the files as they are, which need not be committed.
# shellcheck source=tests/package/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

# A hook or a rebase that runs the tests sets variables which would turn git to the checkout's own repository.
# shellcheck disable=SC2046
unset $(git rev-parse --local-env-vars)
export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1
rm -rf repository parent prefix
mkdir repository
cp -R "$ROOT"/{CMakeLists.txt,LICENSE,README.md,cmake,docs,examples,include,src,tests} repository
git -C repository init --quiet --initial-branch main
git -C repository add --all
git -C repository -c user.name=test -c user.email=test@example.invalid commit --quiet --message Lope

says 'no Highway.*no tinygltf.*no Jolt.*no Bullet' configure "$here/fetched" parent "-DREPOSITORY=file://$PWD/repository"
play parent io
expect_only_libraries parent
[[ -f parent/libraries/liblope.a && -f parent/libraries/liblope_io.a ]] || fail "the libraries are not where the parent puts its own"
refused grep -E ' [TDBR] _ZN?K?4lope' <(nm -D --defined-only parent/libgame.so) || fail "the game exports those of Lope's"

"$CMAKE" --install parent --prefix "$PWD/prefix"
[[ ! -e prefix ]] || fail "Lope installed itself unasked"
