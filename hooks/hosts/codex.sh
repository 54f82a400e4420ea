# shellcheck shell=bash disable=SC2034
# Codex's side of other-host.sh. lib/hosts/codex/tools.ts names tools in the same way.

# The payload's cwd is a command's own folder, while hooks run in the one where the session started.
session_folder=$PWD
wiring=.codex/hooks.json

classify_tool() {
  case $1 in
    Bash) kind=shell tool=Bash ;;
    apply_patch) kind=edit tool='Edit Write' ;;
    view_image) kind=read tool=Read ;;
    *spawn_agent) kind=other tool=Agent ;;
    *) kind=other tool=$1 ;;
  esac
}

# No event tells of a failure, and the payload has no exit code. By now the transcript has.
has_failed() {
  local call=${payload:?} pattern='"tool_use_id": *"([A-Za-z0-9_-]+)"[^}]*}[[:space:]]*$'
  payload_field tool_name && [ "${value:-}" = Bash ] || return 1
  [[ ${call:${#call} > 300 ? -300 : 0} =~ $pattern ]] && call=${BASH_REMATCH[1]} || return 0
  payload_field transcript_path && [ -f "$value" ] || return 0
  ! tail -c 2000000 "$value" | grep -F "\"id\":\"$call\"" | grep -q '"exit_code":0[,}]'
}
