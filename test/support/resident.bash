# shellcheck shell=bash
# For bats, through sandbox.bash: the product in the runner's process, where it costs no start of Node.
# It still gets the sandbox's folder and environment, and real git. Under bats alone, everything goes through the scripts.

# run_resident commands [hooks]: from here on these are calls, one at a time, and a hook waits for its worker.
# A run with TEST_TOOLS is there to try the scripts, and keeps to them.
run_resident() { [ -n "${TEST_TOOLS:-}" ] || RESIDENT=${TEST_RESIDENT:+$*}; }

# From here on they are bin/clawlike and the commands of hooks.json. For what bash does, and for races and kills.
run_scripts() { RESIDENT=''; }

is_resident() { [[ ${RESIDENT:-} == *$1* ]]; }

# ask_runner SERVICE ARGUMENT...: acts as a program with that output and status. test/runner/bats.cjs answers.
ask_runner() {
  local code out err
  printf '%s\0' $# "$@" >&7
  { IFS= read -r -d '' code && IFS= read -r -d '' out && IFS= read -r -d '' err; } <&7 || return 125
  printf %s "$out"
  printf %s "$err" >&2
  return "$code"
}

# evaluate CODE: prints the value of JavaScript that has standard input as `input`.
evaluate() {
  if [ -n "${TEST_RESIDENT:-}" ]; then
    # Once the input has ended, whatever wrote it has had its own answer from the runner.
    ask_runner evaluate "$1" "$(cat)"
  else
    node -p "const input = require('fs').readFileSync(0, 'utf8'); $1"
  fi
}
