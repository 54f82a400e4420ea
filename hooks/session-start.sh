#!/usr/bin/env bash
# Usage: session-start.sh SLOT
# shellcheck source=hooks/common.sh
. "${0%/*}/common.sh"
# shellcheck source=hooks/slots.sh
. "$package/hooks/slots.sh"

slot_has_work session "${1:-1}" || exit 0
# Once a session is often enough to notice that the package was updated.
freshness=fresh
run session-start "${1:-1}"
