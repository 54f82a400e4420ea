#!/usr/bin/env bats

load ../../support/sandbox
load ../../support/git

setup() { make_sandbox; }
teardown() { close_clones; }

waits_for_index() {
  make_memory --sessions "$1"
  touch .git/index.lock
  run -0 clawlike remember 'Deploy with helm.'
  assert_contains "$output" index.lock
  settled_turn 'Look at the tides'
  rm .git/index.lock
  settle
  assert_contains "$(git log --format=%s)" 'Learn: Deploy with helm.'
  assert_contains "$(in_git "$1")" 'the tides'
  assert_equal "$(users_work)" ''
}
in_both_modes "the user's index.lock is left alone, and the commit is made later" waits_for_index

@test "the user's lock on the branch is left alone, and so is their index" {
  make_memory
  touch .git/refs/heads/main.lock
  clawlike remember 'Deploy with helm.'
  settle
  assert_equal "$(git_locks)$(git diff --cached)" .git/refs/heads/main.lock
}

# What `git update-ref` has made by the time that it is killed.
# shellcheck disable=SC2016 # expanded where it runs
HALF_DONE='touch "$(git rev-parse --git-path HEAD.lock)"; echo "${*: -2:1}" >"$(git rev-parse --git-path "$(git symbolic-ref HEAD).lock")"'

@test "a git of clawlike's that is killed leaves no lock, and its commit is made again" {
  make_memory
  before_git update-ref <<<"$HALF_DONE; kill -9 \$\$"
  clawlike remember 'Deploy with helm.'
  assert_equal "$(git log -1 --format=%s)$(git_locks)$(users_work)" 'Learn: Deploy with helm.'
}

@test "sync clears the locks of a clawlike that was killed with its git, in any worktree" {
  make_memory
  git worktree add -q ../feature && cd ../feature
  before_git update-ref <<<"$HALF_DONE; kill -9 \$PPID \$\$"
  run -137 clawlike remember 'Deploy with helm.'
  assert_count "$(git_locks)" .lock 3
  (cd "$REPO" && settle)
  assert_equal "$(git_locks)" ''
  settle
  assert_equal "$(git log -1 --format=%s)$(users_work)" 'Learn: Deploy with helm.'
}

@test "clearing up after a kill spares a lock that the user took since" {
  make_memory
  before_git update-ref <<<"kill -9 \$PPID \$\$"
  run -137 clawlike remember 'Deploy with helm.'
  git rev-parse HEAD^ >.git/refs/heads/main.lock
  touch -t 203701010000 .git/HEAD.lock
  settle
  assert_equal "$(git_locks | sort | xargs)" '.git/HEAD.lock .git/refs/heads/main.lock'
}

@test "a lock that a killed git left on the side ref does not stop sessions" {
  make_memory
  mkdir -p .git/refs/clawlike && touch .git/refs/clawlike/sessions.lock
  settled_turn 'Look at the tides'
  assert_contains "$(committed_session)" 'the tides'
  assert_equal "$(git_locks)" ''
}

@test "sync saves a turn whose Stop was killed before it had queued anything" {
  make_memory
  settled_turn 'Look at the tides'
  user_says 'And at the moon'
  agent_says 'Done.'
  settle
  assert_count "$(committed_session)" 'at the ' 2
}

@test "a lesson is committed even if the git that looks for the user's edits is killed" {
  make_memory
  cat >"$SANDBOX/bin/git" <<SHIM
#!/bin/sh
case "\$*" in *status*) mkdir "$SANDBOX/killed" 2>/dev/null && kill -9 \$\$ ;; esac
exec $(command -v git) "\$@"
SHIM
  chmod +x "$SANDBOX/bin/git"
  clawlike remember 'Deploy with helm.'
  [ -d "$SANDBOX/killed" ]
  assert_equal "$(git log -1 --format=%s)" 'Learn: Deploy with helm.'
}
