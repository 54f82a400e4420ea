# shellcheck shell=bash
# For bats, after sandbox.bash: a scripted `claude` and a clock that tests can move.

use_fake_claude() {
  MODEL=$SANDBOX/model
  mkdir "$MODEL"
  : >"$MODEL/calls"
  ln -s "$PACKAGE/test/support/fake-claude.sh" "$SANDBOX/bin/claude"
  ENVIRONMENT+=("FAKE_MODEL=$MODEL" CLAWLIKE_PROVIDER=claude CLAWLIKE_COOLDOWN_SECS=0)
  model_answers classifier '{"lessons":[]}'
  model_summarises 'A summary by the model.'
}

# model_prints PURPOSE OUTPUT
model_prints() { printf '%s\n' "$2" >"$MODEL/$1.answer"; }
model_answers() { model_prints "$1" "{\"type\":\"result\",\"is_error\":false,\"structured_output\":$2}"; }
model_summarises() { model_answers summary "{\"summary\":$(json_string "$1")}"; }

# model_proposes [PROPOSAL...]
model_proposes() {
  local IFS=,
  model_answers classifier "{\"lessons\":[$*]}"
}

# proposal TEXT QUOTE [TARGET [KIND]]
proposal() {
  printf '{"text":%s,"quote":%s,"target":%s,"kind":"%s","reason":"stated as a rule"}' \
    "$(json_string "$1")" "$(json_string "$2")" "$(json_string "${3:-AGENTS.md}")" "${4:-rule}"
}

# Standard input is shell code that each call runs before it answers.
model_first_runs() { cat >"$MODEL/before"; }

# The model answers only after release_model, or in the end anyway, so that a failing test does not hang.
hold_model() {
  model_first_runs <<'SCRIPT'
mkdir "$FAKE_MODEL/busy" || touch "$FAKE_MODEL/overlapped"
until [ -e "$FAKE_MODEL/released" ] || [ $SECONDS -gt 90 ]; do sleep 0.1; done
rmdir "$FAKE_MODEL/busy"
SCRIPT
}

release_model() { touch "$MODEL/released"; }

# model_calls [PURPOSE]
model_calls() { grep -c "${1:-.}" "$MODEL/calls" || true; }

# last_prompt [PURPOSE]
last_prompt() { cat "$MODEL/${1:-classifier}.prompt"; }

# Starts at noon, so that no test sees the day change by chance.
use_fake_clock() {
  CLOCK=$((43200 - $(date +%s) % 86400))
  ENVIRONMENT+=("NODE_OPTIONS=--require $(json_string "$PACKAGE/test/support/fake-clock.cjs")")
  let_pass 0
}

# let_pass SECONDS
let_pass() {
  CLOCK=$((CLOCK + $1))
  ENVIRONMENT+=("FAKE_CLOCK_SECS=$CLOCK")
}
