#!/usr/bin/env bash
# shellcheck source=hooks/common.sh
. "${0%/*}/common.sh"
# shellcheck source=hooks/late.sh
. "$package/hooks/late.sh"

# Whether Stop has nothing to wait for, raise or tell. lib/learning/cues.ts writes the note. In any doubt it has.
is_quiet() {
  local offset lines hints size typed
  find_session && note=$cache/glances/$session && [ -f "$note" ] || return
  { read -r offset _ && read -r lines && read -r hints && note_holds; } <"$note" || return
  payload_field transcript_path && [ -f "$value" ] && [[ $offset =~ ^[1-9][0-9]*$ ]] || return
  size=$(wc -c <"$value") && ((size > offset && size < offset + 4000000)) || return
  # This read succeeds only if it is cut short.
  IFS= read -r -d '' -n 8192 typed < <(tail -c "+$((offset + 1))" "$value" | LC_ALL=C grep -aE "$lines") && return 1
  shopt -s nocasematch
  [[ $typed =~ $hints ]]
  local found=$?
  shopt -u nocasematch
  [ -n "$typed" ] && [ $found -eq 1 ]
}

[ "${CLAUDE_CODE_SESSION_ATTENDED:-}" = 1 ] && is_quiet 2>/dev/null && claim_late_run && run_late stop
run stop
