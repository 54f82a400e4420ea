# shellcheck shell=bash
# Sourced by every hook. Exits unless this is a session of Claude Code's with a memory, and otherwise sets $payload, $root, $store and $cache.

package=${0%/*}
[[ $package == /* ]] || package=$PWD/$package
package=${package%/*}
unset CDPATH meanwhile
# Text is handled as bytes, which is several times faster.
LC_ALL=C

# Before bash 5, `read` costs a system call for each byte. `cat` costs a process, so it gets only what is left of a long payload.
read_payload() {
  local size=(-n 2048)
  [ "${BASH_VERSINFO[0]}" -lt 5 ] || size=(-N 32768)
  payload=''
  if IFS= read -r -d '' "${size[@]}" payload; then payload+=$(cat); fi
}

# Sets $value to a string field near the start of the payload, if it has no escapes.
payload_field() {
  local pattern="\"$1\": *\"([^\"\\\\]*)\""
  value=''
  [[ ${payload:0:4096} =~ $pattern ]] && value=${BASH_REMATCH[1]}
}

# Sets $text to the start of a file that the repository may have brought, unless it or its folder is a symlink.
read_plain() {
  text=''
  [[ -f $1 && ! -L $1 && ! -L ${1%/*} ]] || return
  IFS= read -r -d '' -n 262144 text <"$1"
  return 0
}

# Shows the user a line that is fit for JSON. A host with another way defines this again.
tell() {
  printf '{"systemMessage":"%s"}\n' "$1"
}

# Where a repository brings its own copy of these hooks, the installed ones stand back.
vendored=${CLAUDE_PROJECT_DIR:-$PWD}/.claude/clawlike
if [ -f "$vendored/hooks/common.sh" ] && [[ $0 != */agent.sh ]] && [ ! "$vendored" -ef "$package" ] && read_plain "${vendored%/*}/settings.json"; then
  [[ $text == *.claude/clawlike/hooks/* ]] && exit 0
fi

read_payload
host=claude session_folder=${CLAUDE_PROJECT_DIR:-}
# Other hosts come through agent.sh, or run Claude Code's hooks with payloads of their own.
# shellcheck source=hooks/other-host.sh
[[ $0 != */agent.sh && -z ${COPILOT_PROJECT_DIR:-}${PLUGIN_ROOT:-}${CURSOR_VERSION:-} ]] || . "$package/hooks/other-host.sh"
[[ $payload == *'"session_id"'* ]] || exit 0
payload_field cwd
[[ $value == /* ]] || value=$PWD

# shellcheck source=hooks/project.sh
. "$package/hooks/project.sh"
find_project "$value" || exit 0
# shellcheck source=hooks/off.sh
case ${CLAWLIKE_DISABLE:-} in '' | 0 | [Ff][Aa][Ll][Ss][Ee] | [Nn][Oo] | [Oo][Ff][Ff]) ;; *) . "$package/hooks/off.sh" ;; esac
# shellcheck source=hooks/off-notice.sh
[ -e "$store/off" ] && . "$package/hooks/off-notice.sh"

# shellcheck source=hooks/homes.sh
. "$package/hooks/homes.sh"
# shellcheck disable=SC2034 # read by the scripts that follow
cache=$cache_home/projects$root/@

run() {
  # shellcheck source=hooks/run.sh
  . "$package/hooks/run.sh"
  start "$@"
}

[ "$host" = claude ] || serve_other_host
