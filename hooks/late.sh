# shellcheck shell=bash
# Lets a hook answer from a note, and leave its program to run after it has returned. lib/base/late.ts is the other side.

note=''

# Reads the rest of $note, which says what it rests on. Each line is a mark and a path; see writeNote.
note_holds() {
  local line present=() changed
  while IFS= read -r line; do
    case $line in
      +*) [ -e "${line#+}" ] && present+=("${line#+}") ;;
      -*) [ ! -e "${line#-}" ] ;;
      '>'*) [ -e "${line#>}" ] && [ ! "${note:?}" -nt "${line#>}" ] ;;
      =*) [ "${package:?}" -ef "${line#=}" ] ;;
      end)
        # `mv` and `cp -p` keep a file's own time, so its change time is checked.
        changed=$(exec find -L "${present[@]}" -prune -cnewer "$note" 2>/dev/null) && [ -z "$changed" ]
        return
        ;;
      *) false ;;
    esac || return 1
  done
  return 1
}

# Sets $session, if the payload's is fit to name a file.
find_session() {
  payload_field session_id && session=${value:-} && [[ $session =~ ^[A-Za-z0-9][A-Za-z0-9_-]{0,99}$ ]]
}

# Leaves the mark that the session's next hook and `sync` wait for. A session has one at a time.
claim_late_run() {
  [ "${CLAUDE_CODE_REMOTE:-}" != true ] && find_session || return
  mark=${cache:?}/late/$session
  [ ! -e "$mark" ] && { true >"$mark"; } 2>/dev/null || return
  # A note from the future means that the clock was set back, and then later changes look older than it.
  [ ! "$note" -nt "$mark" ] || { rm -f "$mark" && false; }
}

# run_late PROGRAM [ARGUMENT]: in a process group that outlives the hook's.
run_late() {
  set -m
  {
    export CLAWLIKE_LATE=1
    (run "$@")
    rm -f "$mark"
  } </dev/null >/dev/null 2>&1 &
  exit 0
}
