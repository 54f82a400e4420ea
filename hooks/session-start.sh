#!/usr/bin/env bash
# Usage: session-start.sh SLOT
# shellcheck source=hooks/common.sh
. "${0%/*}/common.sh"
# shellcheck source=hooks/slots.sh
. "$package/hooks/slots.sh"

# Once a session is often enough to notice that the package was updated.
# shellcheck disable=SC2034 # read by run.sh
[ "${1:-1}" = 1 ] || { freshness=fresh && later_slot session "$1" session-start; }
if [ -n "${CLAUDE_ENV_FILE:-}" ] && [[ $package == */.claude/clawlike ]]; then
  # Only a plugin's bin/ is put on the agent's PATH, so a vendored copy adds its own.
  # shellcheck disable=SC2016 # $PATH is for the shell that reads the file
  printf 'export PATH=%q:"$PATH"\n' "$package/bin" >>"$CLAUDE_ENV_FILE"
fi
first_slot
