#!/usr/bin/env bash
# Usage: tool-use.sh [1 checked]    "checked" if pre-tool-use.sh has found that a guard may match.
# shellcheck source=hooks/common.sh
. "${0%/*}/common.sh"

if [ "${2:-}" != checked ]; then
  # shellcheck source=hooks/prefilter.sh
  . "$package/hooks/prefilter.sh"
  # shellcheck disable=SC2119 # Claude Code's tools need no naming
  is_concerned || exit 0
fi
run pre-tool-use
