# shellcheck shell=bash disable=SC2034
# Cursor's side of other-host.sh. lib/hosts/cursor/tools.ts names tools in the same way.

session_folder=${CURSOR_PROJECT_DIR:-$PWD}
wiring=.cursor/hooks.json
# Its transcripts have no results. See lib/hosts/cursor/notes.ts.
notes_failures=1

# The id may stand behind a long input. Saying it also drops a byte order mark.
conversation='"conversation_id": *"([^"\\]+)"'
[[ ${payload:?} =~ $conversation ]] || exit 0
say_field session_id "${BASH_REMATCH[1]}"
payload_field cwd
[[ ${value:-} == /* ]] || say_field cwd "$session_folder"

classify_tool() {
  kind=other tool=$1
  case $1 in
    Shell) kind=shell tool=Bash ;;
    Write | StrReplace | Delete | ApplyPatch) kind=edit tool='Edit Write' ;;
    Read | Grep | Glob) kind='read' ;;
    Task) tool=Agent ;;
  esac
}

# A command's result is JSON in a string.
has_failed() {
  local code='\\"exitCode\\": *-?[1-9]'
  [[ $payload == *'"error_message":'* || $payload =~ $code ]]
}

# It shows no notices, and an answer that it does not expect may block a call.
tell() { :; }
