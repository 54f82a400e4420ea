#!/usr/bin/env bash
# Usage: session-start.sh SLOT
# shellcheck source=hooks/common.sh
. "${0%/*}/common.sh"
# shellcheck source=hooks/slots.sh
. "$package/hooks/slots.sh"

slot=${1:-1}
# Once a session is often enough to notice that the package was updated.
# shellcheck disable=SC2034 # read by run.sh
freshness=fresh

[ "$slot" = 1 ] || later_slot session "$slot" session-start
if [ -n "${CLAUDE_ENV_FILE:-}" ] && [[ $package == */.claude/clawlike ]]; then
  # Only a plugin's bin/ is put on the agent's PATH, so a vendored copy adds its own.
  # shellcheck disable=SC2016 # $PATH is for the shell that reads the file
  printf 'export PATH=%q:"$PATH"\n' "$package/bin" >>"$CLAUDE_ENV_FILE"
fi
run session-start 1
