#!/usr/bin/env bash
# shellcheck source=hooks/common.sh
. "${0%/*}/common.sh"
# shellcheck source=hooks/prefilter.sh
. "$package/hooks/prefilter.sh"

# A tool's own input may hold a "tool_name" too, so the name counts only when it comes before that input.
if payload_field tool_name && [[ ${payload:0:4096} != *'"tool_input"'*'"tool_name"'* ]]; then
  list=other
  [ "$value" = Bash ] && list=bash
  may_match "$list" "$value" || may_weaken "$list" "$value" || refresh_is_due || exit 0
fi
run pre-tool-use
