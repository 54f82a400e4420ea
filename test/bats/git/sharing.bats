#!/usr/bin/env bats

load ../../support/sandbox
load ../../support/git

setup() {
  make_sandbox
  make_memory
  add_remote
}

teardown() { close_clones; }

share() { clawlike config set share true >/dev/null; }

@test "nothing is pushed or fetched until a person opts in, whatever the repository's settings say" {
  echo '{"share":true}' >.clawlike/config.json
  settled_turn 'Look at the tides'
  run -2 clawlike sync --all
  assert_equal "$(remote_branches)" main
}

@test "sharing covers sessions from then on, and sync --all adds the older ones" {
  settled_turn 'Look at the tides'
  share
  settled_turn 'And at the moon'
  use_session later
  settled_turn 'And at the sun'
  assert_equal "$(all_objects -C "$REMOTE" | grep -a 'at the ')" 'And at the sun'
  clawlike sync --all
  assert_count "$(all_objects -C "$REMOTE")" 'at the ' 3
}

@test "what is said while sharing is off stays private when it is on again" {
  share
  settled_turn 'Look at the tides'
  clawlike config set share false
  settled_turn 'And at the moon'
  share
  settled_turn 'And at the sun'
  assert_equal "$(all_objects -C "$REMOTE" | grep -a 'at the ')" 'Look at the tides'
}

@test "the worker pushes one branch of this clone's own, and its commits ask CI to skip them" {
  share
  set_env CLAUDE_CODE_SESSION_ATTENDED=1
  turn 'Look at the tides'
  eventually grep -qs pushedAt .git/clawlike/share.json
  assert_equal "$(remote_git log --format=%s --branches='clawlike-sessions/dev-*')" "Save session $SESSION [skip ci]"
}

@test "a teammate's session reaches search and recap with its author, and teaches this clone nothing" {
  share
  turn 'Always deploy with helm.' 'The tides are charted.'
  session_end
  settle
  enter_clone Teammate
  share
  run -0 clawlike sync --all
  assert_contains "$output" 'Received 1 session'
  assert_equal "$(clawlike search tides --json | json 'it[0].author')" Dev
  use_session sams
  assert_contains "$(session_start | delivered)" 'with Dev (session 11111111)'
  assert_equal "$(lesson_field text)$(users_work)" ''
  assert_count "$(remote_branches)" teammate 0
}

@test "a partial clone gets its teammates' sessions with the fetch, not one by one afterwards" {
  share
  settled_turn 'Look at the tides'
  remote_git config uploadpack.allowFilter true
  enter_clone Teammate --filter=blob:none --single-branch
  share
  before_git for-each-ref <<<"mv '$REMOTE' '$REMOTE.offline'"
  settle
  assert_equal "$(found 'the tides')" 1
}

@test "a copy of a clone takes a branch of its own, and overwrites nothing" {
  share
  settled_turn 'Look at the tides'
  cp -R "$REPO" "$HOME/copy"
  use_session original && settled_turn 'And at the moon'
  cd "$HOME/copy"
  use_session copied && settled_turn 'And at the sun'
  assert_equal "$(found 'at the ')" 3
}
