#!/usr/bin/env bash
# Usage: subagent-start.sh SLOT
# shellcheck source=hooks/common.sh
. "${0%/*}/common.sh"
# shellcheck source=hooks/slots.sh
. "$package/hooks/slots.sh"

slot_has_work subagent "${1:-1}" || exit 0
read_cached_part subagent "${1:-1}" && printf '%s\n' "$output" && exit 0

run subagent-start "${1:-1}"
