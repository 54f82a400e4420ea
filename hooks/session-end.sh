#!/usr/bin/env bash
# shellcheck source=hooks/common.sh
. "${0%/*}/common.sh"
# shellcheck source=hooks/late.sh
. "$package/hooks/late.sh"

# Once the host has exited, a worktree may be removed, and with nobody at the keyboard the whole machine.
[ "${CLAUDE_CODE_SESSION_ATTENDED:-}" = 1 ] && [ ! -f "$top/.git" ] && claim_late_run && run_late session-end
run session-end
