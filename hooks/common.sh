# shellcheck shell=bash
# Sourced by every hook. Exits unless this session has a memory, and otherwise sets $payload, $root, $store and $cache.

case ${CLAWLIKE_DISABLE:-} in 1 | true) exit 0 ;; esac

package=${0%/*}
[[ $package == /* ]] || package=$PWD/$package
package=${package%/*}
unset CDPATH

# `read` costs a system call for each byte and `cat` a process, so `cat` gets only what is left of a long payload.
read_payload() {
  local LC_ALL=C
  payload=''
  if IFS= read -r -d '' -n 2048 payload; then payload+=$(cat); fi
}

# Sets $value to a string field near the start of the payload, if it has no escapes.
payload_field() {
  local LC_ALL=C pattern="\"$1\": *\"([^\"\\\\]*)\""
  value=''
  [[ ${payload:0:4096} =~ $pattern ]] && value=${BASH_REMATCH[1]}
}

# Hands the payload to a bundled program. Whatever happens, the session goes on.
run() {
  local program=$1
  shift
  if ! find_node; then
    tell_once 'clawlike: Node.js 20 or later was not found, so memory is off. Install it, or set CLAWLIKE_NODE to its path.'
  elif ! find_dist "${freshness:-}"; then
    tell_once 'clawlike: its programs could not be built, so memory is off. Run clawlike status to see why.'
  else
    # With extra certificates Node takes 80 ms longer to start, and no hook opens a connection.
    export CLAWLIKE_PACKAGE=$package CLAWLIKE_HELD_CA_CERTS=${NODE_EXTRA_CA_CERTS:-}
    unset NODE_EXTRA_CA_CERTS
    printf %s "$payload" | "$node" "$dist/$program.cjs" "$@"
  fi
  exit 0
}

tell_once() {
  payload_field session_id
  local mark=$cache/told/${value//[^A-Za-z0-9-]/_}.session
  mkdir -p "$cache/told" 2>/dev/null && mkdir "$mark" 2>/dev/null && printf '{"systemMessage":"%s"}\n' "$1"
}

# Where a repository brings its own copy of these hooks, the installed ones stand back.
vendored=${CLAUDE_PROJECT_DIR:-$PWD}/.claude/clawlike
if [ -f "$vendored/hooks/common.sh" ] && [ ! "$vendored" -ef "$package" ] && [ -f "${vendored%/*}/settings.json" ]; then
  IFS= read -r -d '' wiring <"${vendored%/*}/settings.json"
  [[ $wiring == *.claude/clawlike/hooks/* ]] && exit 0
fi

read_payload
[[ $payload == *'"session_id"'* ]] || exit 0
payload_field cwd
[[ $value == /* ]] || value=$PWD

# shellcheck source=hooks/project.sh
. "$package/hooks/project.sh"
find_project "$value" || exit 0
[ -e "$store/off" ] && exit 0

# shellcheck source=hooks/runtime.sh
. "$package/hooks/runtime.sh"
cache=$cache_home/projects$root/@
case ${XDG_CONFIG_HOME:-} in
  /*) config_home=$XDG_CONFIG_HOME/clawlike-code ;;
  *) config_home=${HOME:-}/.config/clawlike-code ;;
esac
# shellcheck disable=SC2034 # read by the hooks that source this file
lesson_folders=("$store/lessons" "$store/carried" "$root/.clawlike/lessons" "$config_home/lessons")
