#!/usr/bin/env bats

load ../support/sandbox
load ../support/git

setup() {
  make_sandbox
  run_resident commands
  make_memory --share
  add_remote
}

teardown() {
  [ -z "${SERVER:-}" ] || kill "$SERVER"
  close_sandbox
}

# serve JAVASCRIPT: origin becomes a loopback server, which runs that on each `response`.
serve() {
  node -e "const server = require('http').createServer((_, response) => { $1 })
    .listen(0, '127.0.0.1', () => console.log(server.address().port))" >"$SANDBOX/port" 3>&- &
  SERVER=$!
  eventually test -s "$SANDBOX/port"
  git remote set-url origin "http://127.0.0.1:$(cat "$SANDBOX/port")/app.git"
}

trouble() { clawlike status --json | json 'it.sharing.trouble.join()'; }
is_backing_off() { [[ $(trouble) == *'backing off'* ]]; }
has_no_jobs() { [ -z "$(ls .git/clawlike/jobs)" ]; }
has_committed() { [[ $(committed_session) == *"$1"* ]]; }

@test "an offline remote shows in status, and gets the sessions when it is back" {
  expect_error '^sharing: .* does not appear to be a git repository'
  mv "$REMOTE" "$REMOTE.offline"
  turn 'Look at the tides'
  run -1 clawlike sync
  assert_contains "$(clawlike status)" 'push failed'
  mv "$REMOTE.offline" "$REMOTE"
  settle
  assert_contains "$(all_objects -C "$REMOTE")" 'the tides'
  assert_equal "$(trouble)" ''
}

@test "a remote that never answers holds up no turn" {
  clawlike config set git.timeoutSecs 600
  serve "require('fs').writeFileSync('$SANDBOX/asked', '')"
  set_env CLAUDE_CODE_SESSION_ATTENDED=1
  turn 'Look at the tides'
  eventually test -e "$SANDBOX/asked"
  turn 'And at the moon'
  eventually has_committed 'the moon'
  # The teardown stops the server under the push that is still waiting.
  expect_error '^sharing: .* unable to access'
}

@test "a remote that never answers is given up at the deadline" {
  expect_error '^sharing: .* did not answer within 1 s'
  clawlike config set git.timeoutSecs 1
  serve ''
  run -1 clawlike sync
  assert_contains "$output" 'origin did not answer within 1 s'
}

@test "a remote that wants a password gets no prompt, and the reason is shown" {
  expect_error '^sharing: .* wants a password or key'
  serve "response.writeHead(401, {'WWW-Authenticate': 'Basic'}).end()"
  printf '#!/bin/sh\ntouch "%s/prompted"\n' "$SANDBOX" >"$SANDBOX/askpass"
  chmod +x "$SANDBOX/askpass"
  git config core.askPass "$SANDBOX/askpass"
  set_env "GIT_ASKPASS=$SANDBOX/askpass" "SSH_ASKPASS=$SANDBOX/askpass"
  turn 'Look at the tides'
  run -1 clawlike sync
  assert_contains "$output" 'origin wants a password or key'
  [ ! -e "$SANDBOX/prompted" ]
}

@test "a remote that accepts only the working branch is reported once and not asked again" {
  expect_error '^sharing: push failed: .* only main may be pushed'
  remote_accepts_only main
  told=$(turn 'Look at the tides')
  eventually is_backing_off
  for subject in moon sun stars; do told+=$'\n'$(turn "And at the $subject"); done
  eventually has_no_jobs
  assert_count "$told" 'Sessions are not being shared' 1
  assert_count "$(cat "$SANDBOX/refused")" clawlike-sessions 1
  assert_contains "$(trouble)" 'only main may be pushed'
  assert_count "$(committed_session)" 'at the ' 4
}
