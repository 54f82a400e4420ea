#!/usr/bin/env bash
# Usage: subagent-start.sh SLOT
# shellcheck source=hooks/common.sh
. "${0%/*}/common.sh"
# shellcheck source=hooks/slots.sh
. "$package/hooks/slots.sh"

[ "${1:-1}" = 1 ] || later_slot subagent "$1" subagent-start
run subagent-start 1
