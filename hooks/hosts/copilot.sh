# shellcheck shell=bash disable=SC2034
# Copilot CLI's side of other-host.sh. lib/hosts/copilot/tools.ts names tools in the same way.

# A `cd` does not last there, so the payload's cwd is always the session's.
session_folder=''
wiring=.github/hooks/clawlike.json

# A subagent has an id of its own, and most events name no transcript.
payload_field parent_agent_id || payload_field session_id || payload_field sessionId || exit 0
say_field session_id "${value:=}"
say_field transcript_path "${COPILOT_HOME:-${HOME:-}/.copilot}/session-state/$value/events.jsonl"

classify_tool() {
  kind=other tool=$1
  case $1 in
    Bash) kind=shell ;;
    Edit | Write) kind=edit tool='Edit Write' ;;
    Read | Grep | Glob) kind='read' ;;
    skill) tool=Skill ;;
    web_fetch) tool=WebFetch ;;
    web_search) tool=WebSearch ;;
  esac
  add_mcp_names "$1" -
}

# A command that fails is reported as a success, with its exit code at the end of the text.
has_failed() {
  local ending=${payload:?}
  [[ ${ending:0:4096} == *'"PostToolUseFailure"'* || ${ending:${#ending} > 200 ? -200 : 0} == *' exit code '[1-9]*'>"'* ]]
}

tell() {
  printf '{"type":"progress","message":"%s"}\n' "$1"
}
