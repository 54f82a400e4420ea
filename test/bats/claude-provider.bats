#!/usr/bin/env bats

setup() {
  load ../support/sandbox
  load ../support/model
  make_sandbox
  make_memory
  use_fake_claude
}

teardown() {
  release_model
  close_sandbox
}

has_ended() { [[ $(ps -o stat= -p "$1") != *[RSD]* ]]; }

hang_and_fork() {
  model_first_runs <<'SCRIPT'
trap '' TERM
sleep 120 &
echo "$$ $! $PPID" >"$FAKE_MODEL/pids"
wait
SCRIPT
}

@test "claude is run without tools or hooks, and without the session's variables" {
  set_env CLAUDECODE=1 CLAUDE_CODE_SESSION_ID=outer "CLAUDE_SESSION_INGRESS_TOKEN_FILE=$SANDBOX/absent"
  settled_turn 'Hello'
  assert_contains "$(cat "$MODEL/arguments")" $'--safe-mode\n--model\nhaiku'
  assert_contains "$(cat "$MODEL/arguments")" $'--tools\n\n'
  refute_contains "$(cat "$MODEL/arguments")" Hello
  assert_equal "$(grep -E '^(CLAUDECODE|CLAUDE_(CODE_SESSION|SESSION|PROJECT|PLUGIN))' "$MODEL/environment")" ''
  refute_contains "$(grep ^PWD= "$MODEL/environment")" "$REPO"
}

@test "twenty Stops make one call at a time, and every turn is saved meanwhile" {
  set_env CLAUDE_CODE_SESSION_ATTENDED=1 CLAWLIKE_TIMEOUT_SECS=600
  hold_model
  for name in aa bb cc dd; do
    (use_session $name && for n in {1..5}; do turn "Question $n of $name"; done) &
    stops+=($!)
  done
  wait "${stops[@]}"
  for name in aa bb cc dd; do eventually grep -qs "Question 5 of $name" ".clawlike/sessions/$name.md"; done
  eventually test -s "$MODEL/calls"
  assert_equal "$(model_calls)" 1
  release_model
  settle
  [ ! -e "$MODEL/overlapped" ]
  assert_equal "$(grep '^Question' "$MODEL/prompts" | sort -u | grep -c .)" 20
}

@test "a claude that hangs is ended at the deadline, with the child that it forked" {
  set_env CLAWLIKE_TIMEOUT_SECS=2
  hang_and_fork
  settled_turn 'Hello'
  read -r claude child _ <"$MODEL/pids"
  eventually has_ended "$claude"
  eventually has_ended "$child"
  assert_contains "$(clawlike status)" 'claude did not answer within 2 s'
}

@test "the deadline holds if the worker is killed, and sync then finishes its job" {
  set_env CLAWLIKE_TIMEOUT_SECS=2
  hang_and_fork
  turn 'Hello'
  eventually test -s "$MODEL/pids"
  read -r claude child worker <"$MODEL/pids"
  kill -9 "$worker"
  eventually has_ended "$claude"
  eventually has_ended "$child"
  rm "$MODEL/before"
  assert_contains "$(clawlike status)" '1 job waiting'
  assert_equal "$(clawlike sync --json | json it.jobs) $(model_calls)" '1 2'
}

@test "a claude that runs this plugin's hooks again makes one call and no second session" {
  (use_session nested && user_says 'The prompt of the classifier' && payload Stop >"$MODEL/payload")
  model_first_runs <<SCRIPT
[ -e "$MODEL/nested" ] || CLAUDE_PROJECT_DIR="$REPO" bash "$PACKAGE/hooks/stop.sh" <"$MODEL/payload" >"$MODEL/nested"
SCRIPT
  settled_turn 'Hello'
  [ -e "$MODEL/nested" ]
  assert_equal "$(model_calls) $(ls .clawlike/sessions)" "1 $SESSION.md"
}

# fails_with OUTPUT REASON
fails_with() {
  model_prints classifier "$1"
  model_prints summary "$1"
  settled_turn 'Hello' 'Hi.'
  session_end
  settle
  assert_equal "$(model_calls)" 1
  assert_contains "$(clawlike status | grep 'backing off')" "$2"
  assert_contains "$(session_file)" 'Asked: "Hello"'
  refute_contains "$(everything_stored)" xylophone
}

api_error() { printf '{"subtype":"success","is_error":true,"api_error_status":%s,"result":"xylophone"}' "$1"; }

@test "a usage-limit notice is not stored, and pauses calls" {
  fails_with '{"is_error":false,"result":"You have hit your limit, xylophone. It resets at 3pm"}' 'usage limit'
}

@test "prose is not stored, and pauses calls" { fails_with '{"is_error":false,"result":"Sure, xylophone!"}' prose; }
@test "broken JSON is not stored, and pauses calls" { fails_with '{"structured_output":{"summary":"xylophone' 'broken JSON'; }
@test "a 401 is not stored, and pauses calls" { fails_with "$(api_error 401)" 'refused (401)'; }
@test "a 429 is not stored, and pauses calls" { fails_with "$(api_error 429)" 'limit was reached (429)'; }
@test "a 529 is not stored, and pauses calls" { fails_with "$(api_error 529)" 'overloaded (529)'; }

@test "a missing login is not stored, and pauses calls" {
  fails_with '{"is_error":true,"result":"Not logged in, xylophone. Please run /login"}' 'not logged in'
}

@test "built-in extraction stands in during a pause, and the model then gets the turns that it missed" {
  use_fake_clock
  model_prints classifier "$(api_error 529)"
  settled_turn 'Hello'
  model_proposes
  assert_contains "$(turn 'we use pnpm here, never npm')" 'clawlike accept'
  let_pass 61
  settled_turn 'Again'
  assert_equal "$(model_calls)" 2
  assert_contains "$(last_prompt)" $'new="true">\nHello'
  refute_contains "$(clawlike status)" 'backing off'
}
