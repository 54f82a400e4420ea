#!/usr/bin/env bash
# shellcheck source=hooks/common.sh
. "${0%/*}/common.sh"
# shellcheck source=hooks/late.sh
. "$package/hooks/late.sh"

# With nobody at the keyboard, the machine may be gone once the host has exited.
[ "${CLAUDE_CODE_SESSION_ATTENDED:-}" = 1 ] && claim_late_run && run_late session-end
run session-end
