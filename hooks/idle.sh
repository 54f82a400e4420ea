# shellcheck shell=sh disable=SC3013,SC2094 # every sh in use has -nt and -ef, and -nt writes nothing
# Sourced by the host's own shell, with $slot set, before a later SessionStart slot starts bash. Most slots have no part
# to give, and starting bash for each of them would double the time that a session takes to start. In any doubt it goes on.

stay_idle() {
  # A host that writes to a closed pipe sees an error.
  read -r _
  exit 0
}

if cd -P . 2>/dev/null && [ "${CLAUDE_PROJECT_DIR:-}" -ef . ]; then
  folder=$PWD
  # A file named .git marks a worktree, which may use the main checkout's memory. An old branch may use another's.
  while [ -n "$folder" ] && [ ! -e "$folder/.clawlike" ] && [ ! -f "$folder/.git" ] && [ ! -e "$folder/.git/clawlike" ]; do
    folder=${folder%/*}
  done
  [ -n "$folder" ] || stay_idle

  # The number of parts, and then what it rests on (see lib/envelope/cached-parts.ts). The slot after the last part is left to slots.sh.
  count=${XDG_CACHE_HOME:-${HOME:-}/.cache}/clawlike-code/projects$PWD/@/envelope-session.slots
  if [ -f "$count" ] && {
    read -r used _ && [ "${slot:-0}" -gt "$used" ] && [ "$slot" -gt $((used + 1)) ] &&
      read -r _ && IFS= read -r path && [ ! "$count" -nt "${path#?}" ] &&
      while IFS= read -r path && [ "$path" != end ] && { [ ! -e "${path#?}" ] || [ "$count" -nt "${path#?}" ]; }; do :; done &&
      [ "$path" = end ]
  } <"$count" 2>/dev/null; then
    # Those times may have been a newer file's.
    read -r again _ <"$count" && [ "$again" = "$used" ] && stay_idle
  fi
fi
