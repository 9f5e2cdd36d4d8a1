#!/usr/bin/env bash
# A migration with the installed `workbench`: `journey.sh INSTALLATION`. prove.sh runs it on the air-gapped system.
set -euo pipefail
own=$1/_internal/workbench
cd "$(mktemp -d "$HOME/a journey.XXXX")"
cp -r --no-preserve=mode "$own"/resources/examples/{word_counts,parcel_post} .

# expect STATUS TEXT COMMAND...
expect() {
  local status=0 said
  said=$("${@:3}" 2>&1) || status=$?
  [[ $status =~ ^($1)$ && $said == *"$2"* ]] || { echo "FAILED with status $status: ${*:3}"$'\n'"$said"; exit 1; }
  echo "ok: ${*:3} -> $(tail -n 1 <<<"$said" | cut -c 1-100)"
}
milliseconds() { echo $((($(date +%s%N) - started) / 1000000)); }

started=$(date +%s%N)
expect 0 version workbench --version
echo "   the command starts in $(milliseconds) ms"
expect 0 "with pytest" workbench doctor
expect 0 "" "$own/runtimes/python/bin/python3" -c 'import bz2, ctypes, decimal, lzma, sqlite3, ssl, uuid, zlib; print("modules load")'

cd word_counts
expect 0 "same:" workbench translate words.py -o rules.mjs --tests test_words.py
model=$(find "$own/models" -name '*.gguf' | head -n 1)
printf 'def double(x):\n    """\n    >>> double(2)\n    4\n    """\n    return x * 2\n' >double.py
expect '0|1' "Wrote double.mjs" workbench translate double.py -o double.mjs --engine model --model "$(basename "$model" .gguf)"
sed 's/return longest/return longset/' words.py >slip.py
expect 1 "longest" workbench typos slip.py

cd ../parcel_post
expect 0 "" workbench init
expect 1 "4 findings" workbench pinpoint
expect 0 "same:" workbench repair --apply
expect 0 "same:" workbench export -o ../package
(cd ../package && expect 0 "# fail 0" "$own/runtimes/node/bin/node" --test --test-reporter=tap)

Xvfb :9 -screen 0 1280x720x24 -nolisten tcp 2>/dev/null &
server=$!
trap 'kill $server' EXIT
export DISPLAY=:9
until xdotool getmouselocation &>/dev/null; do sleep 0.2; done
checks() { workbench history | grep -c check:; }
before=$(checks)
started=$(date +%s%N)
workbench gui . &
app=$!
window=$(timeout 60 xdotool search --sync --onlyvisible --name parcel_post | head -n 1)
echo "   the window shows the project in $(milliseconds) ms"
xdotool windowfocus --sync "$window" key F5
for _ in $(seq 60); do (($(checks) > before)) && break || sleep 1; done
(($(checks) > before))
xdotool key ctrl+q
wait $app
echo "ok: the window opened, checked on F5 and closed"
