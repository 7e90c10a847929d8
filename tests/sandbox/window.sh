#!/usr/bin/env bash
# window.sh PROGRAM ASSETS: drives the sandbox's real window with real keys and a real mouse, under xvfb-run.
# It waits for what the log says, never for a time, so a slow machine only makes it slower.
set -euo pipefail

program=$1
folder=$(mktemp -d)
sandbox=
trap '[[ -z $sandbox ]] || kill "$sandbox" 2>/dev/null || true; rm -rf "$folder"' EXIT
cp "$2"/sandbox*.json "$folder"
cd "$folder"

fail() {
    cat log
    echo "window.sh: $*"
    exit 1
}

# Waits until a command succeeds.
await() {
    local try
    for ((try = 0; try < 1200; ++try)); do
        if "$@"; then return; fi
        kill -0 "$sandbox" 2>/dev/null || fail "the sandbox ended while waiting for: $*"
        sleep 0.1
    done
    fail "gave up waiting for: $*"
}

# Whether a line after the last that was expected matches. That one is then in `line`.
seen=0
logged() {
    local found
    found=$(awk -v from="$seen" -v pattern="$1" 'NR > from && $0 ~ pattern { print NR, $0; exit }' log)
    [[ -n $found ]] || return 1
    read -r seen line <<<"$found"
}
expect() { await logged "$1"; }

# holds CONDITION: in awk, of the x, y, z and yaw of the last line that was expected.
holds() {
    awk "{ x = \$4; y = \$6; z = \$8; yaw = \$10 + 0; exit !($1) }" <<<"$line" || fail "'$1' does not hold in: $line"
}

has_replay() { compgen -G '*.replay' >/dev/null; }

# SDL connects to D-Bus for a real window, and D-Bus keeps a buffer to the end.
echo 'leak:libdbus-1' >leaks
export LSAN_OPTIONS=suppressions=$folder/leaks:print_suppressions=0

: >log
env -u WAYLAND_DISPLAY SDL_VIDEODRIVER=x11 "$program" --log --character ./sandbox.json --station turntable >log 2>&1 &
sandbox=$!
expect 'Grounded/Move idle'
window=$(xdotool search --sync --name 'Lope sandbox')
# With no graphics card, a small window keeps the frames coming.
xdotool windowsize "$window" 800 500 windowfocus --sync "$window"

xdotool key space
expect 'Airborne/Jump'
expect 'Grounded/Move idle'
read -r _ _ _ x _ _ _ z _ yaw _ <<<"${line/:/}"

xdotool keydown s
expect 'Grounded/Move walk'
xdotool keydown Shift_L
expect 'Grounded/Move run'
xdotool keyup Shift_L keyup s
expect 'Grounded/Move idle'
holds "(x - $x) * sin($yaw * 0.01745) + (z - $z) * cos($yaw * 0.01745) < -0.2"

# A click on the scene takes the mouse. Only then does its right button aim.
aims() { xdotool mousedown 3 sleep 0.5 mouseup 3 && logged 'Grounded/Aim'; }
xdotool mousemove --window "$window" 430 250 mousedown 1 sleep 1 mouseup 1
await aims
xdotool mousemove_relative 100 0 sleep 0.2 mousemove_relative 100 0 sleep 1 key z
expect 'first person'
holds "($yaw - yaw + 720) % 360 > 5 && ($yaw - yaw + 720) % 360 < 90"
xdotool key z key Escape

xdotool key p
expect 'paused 0 from'
xdotool key comma key comma key comma
expect 'paused 3 from'
xdotool key period
expect 'paused 2 from'
xdotool key F9
await has_replay
"$program" --replay ./*.replay | grep 'ticks match' || fail "the replay does not play back"
xdotool key p

# A broken file leaves the old graph running, and a mended one is applied.
mv sandbox.graph.json good.json
echo '{"version": 1,' >sandbox.graph.json
expect 'refused: .*sandbox.graph.json'
xdotool key space
expect 'Airborne/Jump.*refused'
sed 's/Jump"/Leap"/' good.json >sandbox.graph.json
expect 'Grounded/Move idle, at Turntable$'
xdotool key space
expect 'Airborne/Leap'

xdotool key 1
expect ': shooter '
xdotool key bracketright
expect 'at [^T]'

xdotool key ctrl+q
wait "$sandbox" || fail "it ended with status $?"
cat log
