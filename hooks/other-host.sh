# shellcheck shell=bash
# Sourced by common.sh where the host may not be Claude Code. Sets $host and $event, or exits if there is nothing to serve.
#
# hosts/NAME.sh then sets $session_folder and $wiring (its committed hooks file, from the top of the worktree), and defines:
#   classify_tool NAME   sets $kind to shell, edit, read or other, and $tool to the name or names that lessons have for it
#   has_failed           false if the call that has just ended is known to have succeeded
# It sets $notes_failures if Node is to hear of every failure, and may define `tell` again.
# It may call `say_field` to give the other scripts a field of Claude Code's that its payload lacks.

# say_field NAME VALUE: payload_field finds the first of a name, and a JSON parser the last, so Node still sees the host's own.
say_field() {
  [[ $2 == *[\"\\[:cntrl:]]* ]] || payload="{\"$1\":\"$2\",${payload#*\{}"
}

# add_mcp_names NAME SIGN: for SERVER and TOOL joined by a sign that either may hold, adds each reading to $tool.
add_mcp_names() {
  local server='' rest=$1
  while [[ $rest == *"$2"* ]]; do
    server+=${server:+$2}${rest%%"$2"*} rest=${rest#*"$2"}
    tool+=" mcp__${server}__$rest"
  done
}

# The variables are inherited by any agent that another starts, so the payload decides.
recognise_host() {
  local head=${payload:0:4096}
  head=${head%%'"tool_input"'*}
  if [[ -n ${COPILOT_PROJECT_DIR:-} && $head == *'"timestamp":'* ]]; then
    host=copilot
  elif [[ -n ${CURSOR_VERSION:-} && $payload == *'"cursor_version":'* && $payload == *'"conversation_id":'* ]]; then
    host=cursor
  elif payload_field transcript_path && [[ ${value:-} == */rollout-*.jsonl ]]; then
    host=codex
  fi
}

# A host that has both its own wiring and Claude Code's is served by its own, unless that cannot find the command.
is_wired_too() {
  local text=''
  read_plain "${top:-${root:?}}/${wiring:?}"
  [[ $text == *"clawlike hook $host "* ]] && { command -v clawlike >/dev/null || [ -x "${config_home:?}/bin/clawlike" ]; }
}

may_be_guarded() {
  local kind='' tool='' head=${payload:0:4096}
  # A tool's own input may hold a "tool_name" too, so the name counts only when it comes before that input.
  payload_field tool_name && [[ ${head%%'"tool_name"'*} != *'"tool_input"'* ]] || return 0
  classify_tool "$value"
  is_concerned "$kind" "$tool"
}

# See lib/events/deferred-context.ts.
has_deferred() {
  payload_field session_id && [ -f "${cache:?}/deferred/$value" ]
}

serve_other_host() {
  local program=$event
  [[ $0 == */agent.sh ]] || ! is_wired_too || exit 0
  # shellcheck source=hooks/prefilter.sh
  . "${package:?}/hooks/prefilter.sh"
  # shellcheck disable=SC2034 # read by run.sh
  case $event in
    session-start) freshness=fresh ;;
    subagent-start | session-end) ;;
    prompt) program=user-prompt-submit ;;
    turn-end) program=stop ;;
    tool-use) may_be_guarded && program=pre-tool-use || exit 0 ;;
    tool-failure)
      program=post-tool-use-failure
      has_deferred || { { [ -n "${notes_failures:-}" ] || may_have errors; } && has_failed; } || exit 0
      ;;
    compaction)
      # The next call then goes to Node, which gives the envelope again.
      payload_field session_id && [[ $value != */* ]] && touch -c -t 200001010000 "${cache:?}/look-again/$value"
      exit 0
      ;;
    *) exit 0 ;;
  esac
  export CLAWLIKE_SESSION_FOLDER=${session_folder:-}
  run "$program" 1 "$host"
}

notes_failures=''
if [[ $0 == */agent.sh ]]; then
  host=${wired_host:-} event=${wired_event:-}
else
  recognise_host
  [ "$host" != claude ] || return 0
  # One hook carries the whole envelope.
  [ "${1:-1}" = 1 ] || exit 0
  event=${0##*/}
  case $event in
    user-prompt-submit.sh) event=prompt ;;
    post-tool-use-failure.sh) event='tool-failure' ;;
    stop.sh) event=turn-end ;;
    *) event=${event%.sh} ;;
  esac
fi
# A teammate's later release may have wired a host that this one lacks.
[[ $host != *[!a-z]* && -f $package/hooks/hosts/$host.sh ]] || exit 0
# shellcheck source=/dev/null
. "$package/hooks/hosts/$host.sh"
