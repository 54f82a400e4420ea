#!/usr/bin/env bats

load ../support/sandbox
load ../support/git

setup() {
  make_sandbox
  run_resident commands hooks
}

teardown() { close_sandbox; }

@test "a commit that the user makes while a lesson's is being prepared survives with it" {
  make_memory
  before_git fast-import <<<'echo work >notes; git add notes; GIT_AUTHOR_NAME=Dev git commit -q -m "Meanwhile"'
  clawlike remember 'Deploy with helm.'
  assert_equal "$(git log -2 --format=%s)" $'Learn: Deploy with helm.\nMeanwhile'
  assert_equal "$(git show HEAD:notes)$(users_work)" work
}

@test "what the user stages while a lesson's commit is being prepared stays staged" {
  make_memory
  before_git fast-import <<<'echo work >notes; git add notes'
  clawlike remember 'Deploy with helm.'
  assert_equal "$(git log -1 --format=%s) $(git status --porcelain)" 'Learn: Deploy with helm. A  notes'
}

@test "a commit that the user makes during a sandbox's push is kept, and is not pushed" {
  make_memory
  add_remote
  set_env CLAUDE_CODE_REMOTE=true CLAWLIKE_SHARE=1
  before_git push <<<'echo work >notes; git add notes; git commit -q -m "Meanwhile"'
  turn 'Look at the tides'
  assert_equal "$(git log -1 --format=%s) $(remote_git rev-parse main)" "Meanwhile $(git rev-parse HEAD^)"
}

@test "the branch does not move under a commit whose message the user is still typing" {
  make_memory
  echo work >notes
  git add notes
  editor="touch '$SANDBOX/editing'; until [ -e '$SANDBOX/typed' ]; do sleep 0.1; done; echo Typed >"
  GIT_EDITOR=$editor git commit -q 3>&- &
  eventually test -e "$SANDBOX/editing"
  # The status is checked once the editor has been let go, or a failure would leave it waiting.
  run clawlike remember 'Deploy with helm.'
  touch "$SANDBOX/typed"
  wait $!
  assert_equal "$status" 0
  settle
  assert_equal "$(git log -2 --format=%s)" $'Learn: Deploy with helm.\nTyped'
}
