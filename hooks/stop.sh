#!/usr/bin/env bash
# shellcheck source=hooks/common.sh
. "${0%/*}/common.sh"
# shellcheck source=hooks/late.sh
. "$package/hooks/late.sh"

# Whether Stop has nothing to wait for, raise or tell. In any doubt it has. lib/learning/quiet.ts writes the note.
# Sets $size to the transcript's length, which will have grown by the time of a late run.
is_quiet() {
  local offset=0 lines cues typed found
  note=$cache/quiet
  { read -r lines && read -r cues && note_holds; } <"$note" && find_session || return
  [ ! -f "$cache/glances/$session" ] || read -r offset _ <"$cache/glances/$session"
  payload_field transcript_path && [ -f "$value" ] && [[ $offset =~ ^(0|[1-9][0-9]*)$ ]] || return
  size=$(wc -c <"$value") && ((size > offset && size < offset + 4000000)) || return
  # This read succeeds only if it is cut short.
  IFS= read -r -d '' -n 8192 typed < <(tail -c "+$((offset + 1))" "$value" | LC_ALL=C grep -aE "$lines") && return 1
  shopt -s nocasematch
  [[ $typed =~ $cues ]]
  found=$?
  shopt -u nocasematch
  [ -n "$typed" ] && [ $found -eq 1 ]
}

[ "${CLAUDE_CODE_SESSION_ATTENDED:-}" = 1 ] && is_quiet 2>/dev/null && claim_late_run && run_late stop "$((size))"
run stop
