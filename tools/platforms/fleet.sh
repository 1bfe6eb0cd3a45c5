# shellcheck shell=bash
# Pins 40 servers in the working folder. Then s7 drifts, and s23 no longer starts.
cat >server <<'END'
#!/bin/sh
[ -e "$1.broken" ] && exit 1
[ -e "$1.changed" ] && exec notes -changed
exec notes
END
chmod +x server
echo servers: >ssx.yaml
for name in s{1..40}; do
  echo "  $name: {command: [./server, $name]}" >>ssx.yaml
done
ssx keygen -o key >/dev/null 2>&1
cp key.pub trusted
ssx pin --yes --key key --trust trusted >pin.log 2>&1 || { cat pin.log; exit 1; }
touch s7.changed s23.broken

# expect WHAT WANTED GOT
expect() {
  [[ $3 == "$2" ]] || { echo "$1: wanted $2, and got $3"; exit 1; }
  echo "$1: $3"
}

# await COMMAND... tries for two minutes.
await() {
  for _ in {1..120}; do
    "$@" >/dev/null 2>&1 && return
    sleep 1
  done
  "$@"
}
