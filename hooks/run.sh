# shellcheck shell=bash
# Starts a hook's program. Sourced only once it is known that Node is needed.

# shellcheck source=hooks/runtime.sh
. "${package:?}/hooks/runtime.sh"

OUTDATED=75

# start PROGRAM [ARGUMENT]: hands the payload to a bundled program. Whatever happens, the session goes on.
start() {
  if ! find_node; then
    tell_once 'clawlike: Node.js 20 or later was not found, so memory is off. Install it, or set CLAWLIKE_NODE to its path.'
  elif ! find_dist "${freshness:-}"; then
    tell_once 'clawlike: its programs could not be built, so memory is off. Run clawlike status to see why.'
  elif ! run_program "$@" && ! is_new_enough "$node"; then
    # Asking every Node for its version would cost a process, so an old one is noticed only when it fails.
    if find_other_node; then run_program "$@"; else tell_once 'clawlike: Node.js is older than 20, so memory is off. Update it, or set CLAWLIKE_NODE.'; fi
  fi
  exit 0
}

run_program() {
  export CLAWLIKE_PACKAGE=$package
  # With extra certificates Node takes 80 ms longer to start, and only the worker opens connections.
  local hook=("$node" "$dist/$1.cjs" "${@:2}") codes
  case $1 in
    stop | session-start | session-end | user-prompt-submit | permission-request)
      { give_payload 4>&- | NODE_EXTRA_CA_CERTS='' "${hook[@]}" 3>&1 >&4 4>&- | start_worker >/dev/null 2>&1 4>&-; } 4>&1
      codes=("${PIPESTATUS[@]}")
      [ "${codes[0]}" != "$OUTDATED" ] || { meanwhile='' freshness=fresh && start "$@"; }
      return "${codes[1]}"
      ;;
    *) printf %s "${payload:-}" | NODE_EXTRA_CA_CERTS='' "${hook[@]}" ;;
  esac
}

# A hook that sets $meanwhile has the bundles checked, and that function run, while Node starts and not before.
give_payload() {
  if [ -n "${meanwhile:-}" ]; then
    # A program that gets no payload does nothing.
    is_built fresh || exit "$OUTDATED"
    "$meanwhile"
  fi
  printf %s "${payload:-}"
}

# When the program asks for it, starts the worker on the rest of the pipe, in a process group that outlives the hook's.
start_worker() {
  # The program names the real Node: the one on PATH may be a shim that works only inside the project.
  IFS= read -r node || return 0
  cd / || return
  set -m
  "$node" "$dist/worker.cjs" <&0 &
}

tell_once() {
  local value
  payload_field session_id
  local mark=${cache:?}/told/${value//[^A-Za-z0-9-]/_}.session
  mkdir -p "$cache/told" 2>/dev/null && mkdir "$mark" 2>/dev/null && tell "$1"
}
