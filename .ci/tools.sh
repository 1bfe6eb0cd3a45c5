# shellcheck shell=bash
# The start of .ci/run and .ci/slow. It installs what both need on Debian, and builds $scratch/ssx.
set -euo pipefail
export CI=true
# That is how a release is built. With one setting for every step, each package is compiled once.
export CGO_ENABLED=0
tools=${XDG_CACHE_HOME:-$HOME/.cache}/ssx-ci
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

step() { printf '\n== %s (at %d s)\n' "$*" "$SECONDS"; }

# provide PROGRAM VERSION GO-PACKAGE [source] puts a tool on the PATH, from conda-forge or else from source.
provide() {
  local prefix=$tools/$1-$2
  if [[ ! -x $prefix/bin/$1 && -z ${4:-} ]] && command -v micromamba >/dev/null; then
    micromamba create -qy -p "$prefix" -c conda-forge "$1=$2"
  elif [[ ! -x $prefix/bin/$1 ]]; then
    GOBIN=$prefix/bin go install "$3@v$2"
  fi
  ln -sf "$prefix/bin/$1" "$scratch/$1"
}
export PATH=$scratch:$PATH

step install and build
go build -o "$scratch/ssx" . &
build=$!
missing=()
command -v chromium >/dev/null || missing+=(chromium)
command -v ssh-agent >/dev/null || missing+=(openssh-client)
command -v gcc >/dev/null || missing+=(gcc)
command -v groff >/dev/null || missing+=(groff-base)
command -v ip >/dev/null || missing+=(iproute2)
command -v shellcheck >/dev/null || missing+=(shellcheck)
command -v systemd-analyze >/dev/null || missing+=(systemd)
if ((${#missing[@]})); then
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "${missing[@]}" >/dev/null
fi
wait "$build"
