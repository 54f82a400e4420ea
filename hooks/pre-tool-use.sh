#!/usr/bin/env bash
# shellcheck source=hooks/common.sh
. "${0%/*}/common.sh"
# shellcheck source=hooks/prefilter.sh
. "$package/hooks/prefilter.sh"

# A tool's own input may hold a "tool_name" too, so the name counts only when it comes before that input.
if payload_field tool_name && [[ ${payload:0:4096} != *'"tool_input"'*'"tool_name"'* ]]; then
  case $value in
    Bash | Monitor | PowerShell) kind=shell ;;
    Edit | Write | MultiEdit | NotebookEdit) kind=edit ;;
    *) kind=other ;;
  esac
  may_concern "$kind" "$value" || exit 0
fi
run pre-tool-use
