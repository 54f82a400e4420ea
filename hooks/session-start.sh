#!/usr/bin/env bash
# Usage: session-start.sh SLOT
# shellcheck source=hooks/common.sh
. "${0%/*}/common.sh"
# shellcheck source=hooks/slots.sh
. "$package/hooks/slots.sh"

slot_has_work session "${1:-1}" || exit 0
print_cached_part session "${1:-1}" && exit 0
# Only a plugin's bin/ is put on the agent's PATH, so a vendored copy adds its own.
if [ "${1:-1}" = 1 ] && [ -n "${CLAUDE_ENV_FILE:-}" ] && [[ $package == */.claude/clawlike ]]; then
  # shellcheck disable=SC2016 # $PATH is for the shell that reads the file
  printf 'export PATH=%q:"$PATH"\n' "$package/bin" >>"$CLAUDE_ENV_FILE"
fi
# Once a session is often enough to notice that the package was updated.
# shellcheck disable=SC2034 # read by run.sh
freshness=fresh
check_lessons
run session-start "${1:-1}"
