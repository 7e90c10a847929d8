#!/usr/bin/env bash
# What `cpack` makes of this build, unpacked elsewhere and run from a third folder.
# shellcheck source=tests/package/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

home="$PWD/mes jeux/côté"
rm -rf packed "mes jeux" links elsewhere
mkdir -p "$home" links elsewhere
"$CPACK" --config "$BUILD/CPackConfig.cmake" -B "$PWD/packed"
tar -xzf packed/lope-"$VERSION"-*.tar.gz -C "$home" --strip-components 1
rm -rf packed

for file in LICENSE README.md docs/linking.md; do
    cmp "$ROOT/$file" "$home/share/doc/lope/$file"
done
refused grep . <(find "$home" -type l \( -lname '/*' -o -xtype l \)) || fail "those links lead out of the tarball"

for program in "$home"/bin/*; do
    ln -s "$program" links
    refused grep -E 'R(UN)?PATH +(.*:)?/' <(objdump -p "$program") || fail "$program searches a folder of this machine"
    loaded=$(ldd "$program" | grep -vF "=> $home/")
    refused grep -E 'not found|lib(lope|fmt|hwy|tinygltf|stb|Jolt|Bullet|LinearMath)' <<<"$loaded" ||
        fail "$program loads those from outside the tarball"
done

cd elsewhere
unset DISPLAY WAYLAND_DISPLAY SDL_VIDEODRIVER
assets=$home/share/lope/assets
says "^lope $VERSION \$" ../links/lope --version
says 'with no faults' ../links/lope check "$assets/dog.json"
for engine in builtin ${COMPONENTS#io}; do
    "$home/bin/lope" run "$assets/steps.scenario.json" --backend "$engine" --trace "$engine.jsonl"
    [[ -s $engine.jsonl ]] || fail "lope wrote no trace on $engine"
done

[[ -n $SANDBOX ]] || exit 0
says 'ok ladder.*The tour passed' env "PATH=../links:$PATH" lope-sandbox --character parkour --station Ladder
# It was reading the tarball's assets, and no others.
rm "$assets/parkour.json"
says 'côté/share/lope/assets/parkour.json: cannot' refused "$home/bin/lope-sandbox" --character parkour
