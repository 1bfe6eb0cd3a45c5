# shellcheck shell=bash
# For the scripts that need Node.js 22. It sets tools to the folder in which they keep what they install.
tools=${XDG_CACHE_HOME:-$HOME/.cache}/ssx-ci
if ! node -e 'process.exit(parseInt(process.versions.node) >= 22 ? 0 : 1)' 2>/dev/null; then
  [[ -x $tools/nodejs-22/bin/node ]] || micromamba create -qy -p "$tools/nodejs-22" -c conda-forge nodejs=22
  export PATH=$tools/nodejs-22/bin:$PATH
fi
