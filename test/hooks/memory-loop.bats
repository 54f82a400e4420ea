#!/usr/bin/env bats

setup() {
  load ../support/sandbox
  make_sandbox
  make_memory
}

teardown() { close_sandbox; }

@test "a stated rule is raised, accepted, committed and known in the next session" {
  ENVIRONMENT+=(CLAUDE_CODE_SESSION_ATTENDED=1)
  raised=$(turn 'we use pnpm here, never npm' 'Understood.')
  id=$(clawlike lessons --json | json 'it[0].id')
  assert_contains "$raised" "clawlike accept $id"
  assert_contains "$(cat .clawlike/context/MEMORY.md)" "id: $id"

  clawlike accept "$id"
  assert_equal "$(git status --porcelain)" ''
  assert_equal "$(git show --name-only --format=%s)" "Learn: We use pnpm here, never npm."$'\n\n'".clawlike/lessons/$id.md"

  session_end
  clawlike sync
  assert_contains "$(git show "refs/clawlike/sessions:sessions/11/$SESSION.md")" 'we use pnpm here, never npm'
  use_session second
  assert_contains "$(session_start)" '- We use pnpm here, never npm.'
}
