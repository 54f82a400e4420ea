# shellcheck shell=bash
# Finds Node and the bundled programs. The caller sets $package and $cache_home. Sourced by the launcher and the hooks.

# Sets $node. A host started from a dock or an IDE does not have the PATH of a login shell.
find_node() {
  node=${CLAWLIKE_NODE:-}
  [ -x "$node" ] && return
  hash node 2>/dev/null && node=node && return
  find_other_node
}

is_new_enough() {
  [[ $("$1" --version 2>/dev/null) == v[2-9][0-9].* ]]
}

# Looks where version managers keep it. The later places come first.
find_other_node() {
  local home=${HOME:-} candidate
  node=''
  for candidate in \
    "${VOLTA_HOME:-$home/.volta}"/bin/node \
    {/opt/homebrew,/usr/local,/home/linuxbrew/.linuxbrew,"${HOMEBREW_PREFIX:-$home/.linuxbrew}"}/{,opt/node*/}bin/node \
    "${NVM_DIR:-$home/.nvm}"/versions/node/v[2-9][0-9].*/bin/node \
    {"${FNM_DIR:-$home/.fnm}","${XDG_DATA_HOME:-$home/.local/share}/fnm","$home/Library/Application Support/fnm"}/node-versions/v[2-9][0-9].*/installation/bin/node \
    {"$home/.asdf/installs/nodejs","${XDG_DATA_HOME:-$home/.local/share}/mise/installs/node"}/[2-9][0-9].*/bin/node; do
    [ -x "$candidate" ] && { [[ $candidate == */[v2-9][0-9]*.* ]] || is_new_enough "$candidate"; } && node=$candidate
  done
  [ -x "$node" ]
}

# Sets $dist, and bundles if it is missing. With "fresh", also if a source is newer, which costs a process to check.
find_dist() {
  local cached=${cache_home:?}/dist${package:?}
  for dist in "$package/dist" "$cached"; do
    is_built "$@" && return
  done
  dist=$package/dist
  [ -w "$package" ] && { [ ! -e "$dist" ] || [ -w "$dist" ]; } || dist=$cached
  bundle
}

is_built() {
  [ -f "$dist/stamp" ] || return
  [ "${1:-}" != fresh ] || [ ! -d "$package/lib" ] ||
    [ -z "$(find "$package/lib" "$package/package.json" -type f -newer "$dist/stamp")" ]
}

# Hooks start in parallel, so one builds and the others wait. Two builds at once are only wasteful, never harmful.
bundle() {
  local waited=0 status found=$node
  is_new_enough "$node" || find_other_node || node=$found
  mkdir -p "${dist%/*}" || return
  [ ! -t 2 ] || echo 'clawlike: building its programs, which takes a few seconds after an install or update.' >&2
  until mkdir "$dist.lock" 2>/dev/null || [ $((waited += 1)) -gt 100 ]; do
    sleep 0.1
    is_built fresh && return
  done
  # shellcheck disable=SC2016 # JavaScript, not shell
  is_built fresh || "$node" -e '
    const [root] = process.argv.slice(1);
    if (parseInt(process.versions.node) < 20) {
      console.error(`clawlike: Node 20 or later is needed, and this is ${process.version}. Set CLAWLIKE_NODE to a newer one.`);
      process.exit(1);
    }
    const load = require("module").createRequire(`${root}/package.json`);
    try {
      load.resolve("tsx/cjs");
    } catch {
      console.error(`clawlike: its dependencies are not installed. Run "npm ci" in ${root}`);
      process.exit(1);
    }
    process.env.TSX_DISABLE_CACHE = "1";
    process.chdir(root);
    load("tsx/cjs");
    load("./lib/bundle.ts");
  ' "$package" "$dist" >&2 </dev/null
  status=$?
  rmdir "$dist.lock" 2>/dev/null
  return $status
}
