#!/usr/bin/env bats

load ../support/sandbox
load ../support/git
load ../support/purge

setup() {
  make_sandbox
  make_memory
}

teardown() { close_sandbox; }

# What `git update-ref` has made by the time that it is killed.
# shellcheck disable=SC2016 # expanded where it runs
HALF_DONE='touch "$(git rev-parse --git-path HEAD.lock)"; echo "${*: -2:1}" >"$(git rev-parse --git-path "$(git symbolic-ref HEAD).lock")"'

@test "a git of clawlike's that is killed leaves no lock, and its commit is made again" {
  before_git update-ref <<<"$HALF_DONE; kill -9 \$\$"
  clawlike remember 'Deploy with helm.'
  assert_equal "$(git log -1 --format=%s)$(git_locks)$(users_work)" 'Learn: Deploy with helm.'
}

@test "sync clears the locks of a clawlike that was killed with its git, in any worktree" {
  git worktree add -q ../feature
  cd ../feature
  before_git update-ref <<<"$HALF_DONE; kill -9 \$PPID \$\$"
  run -137 clawlike remember 'Deploy with helm.'
  assert_count "$(git_locks)" .lock 3
  (cd "$REPO" && settle)
  assert_equal "$(git_locks)" ''
  settle
  assert_equal "$(git log -1 --format=%s)$(users_work)" 'Learn: Deploy with helm.'
}

@test "clearing up after a kill spares a lock that the user took since" {
  before_git update-ref <<<"kill -9 \$PPID \$\$"
  run -137 clawlike remember 'Deploy with helm.'
  git rev-parse HEAD^ >.git/refs/heads/main.lock
  touch -t 203701010000 .git/HEAD.lock
  settle
  assert_equal "$(git_locks | sort | xargs)" '.git/HEAD.lock .git/refs/heads/main.lock'
}

@test "a lesson is committed even if the git that looks for the user's edits is killed" {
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

@test "a purge that was killed is finished by running it again" {
  two_sessions
  before_git --indexed-objects <<<"kill -9 \$PPID \$\$"
  run -137 clawlike purge regretted --yes
  clawlike purge regretted --yes
  assert_purged
}
