#!/usr/bin/env bats

setup() {
  load ../support/sandbox
  load ../support/model
  make_sandbox
  make_memory
  use_fake_claude
  set_env CLAUDE_CODE_SESSION_ATTENDED=1
  clawlike config set classifier.waitSecs 120
  model_proposes "$(proposal 'Use pnpm, never npm.' 'use pnpm')"
}

teardown() {
  release_model
  close_sandbox
}

RULE='always use pnpm here'
pending() { grep -c ' | id: ' .clawlike/context/MEMORY.md || true; }

@test "a lesson that the model always proposes is raised once, and never after it is accepted" {
  assert_contains "$(turn "$RULE")" 'clawlike accept use-pnpm'
  assert_equal "$(turn "$RULE")" ''
  clawlike accept use-pnpm
  use_session second
  assert_equal "$(turn "$RULE")" ''
  assert_equal "$(model_calls) $(lesson_field status) $(pending)" '3 active 0'
}

@test "a rejected lesson is not raised again, in the same words or others, even without the cache" {
  turn "$RULE"
  clawlike reject use-pnpm
  settle
  rm -r "$HOME/.cache"
  model_proposes "$(proposal 'Use pnpm, never npm.' 'use pnpm')" "$(proposal 'Always use pnpm and not npm.' 'use pnpm')"
  use_session second
  assert_equal "$(turn "$RULE")" ''
  assert_contains "$(last_prompt)" $'# Rejected before\n- Use pnpm, never npm.'
  assert_equal "$(lesson_field status --all) $(pending)" 'rejected 0'
}

@test "a Stop raises one candidate, none while it continues a turn, and the next one a turn later" {
  model_proposes "$(proposal 'Use pnpm, never npm.' 'use pnpm')" "$(proposal 'Squash branches on merge.' 'squash branches')"
  assert_count "$(turn "$RULE, and squash branches" | delivered)" 'Lesson:' 1
  assert_equal "$(stop true) $(pending)" ' 1'
  assert_count "$(turn 'Go on' | delivered)" 'Lesson:' 1
  assert_equal "$(pending)" 2
}

@test "under -p nothing is printed or written to the tree, and a later session raises the candidate" {
  set_env CLAUDE_CODE_SESSION_ATTENDED=0
  assert_equal "$(turn "$RULE")" ''
  session_end
  settle
  assert_equal "$(git status --porcelain)" ''
  set_env CLAUDE_CODE_SESSION_ATTENDED=1
  use_session second
  assert_contains "$(turn 'Hello')" 'clawlike accept use-pnpm'
}

@test "a turn is continued with a block before version 2.1.163, and with additionalContext from it on" {
  for case in '2.1.162 helm decision,reason' '2.1.99 flyway decision,reason' '2.1.163 bazel hookSpecificOutput' '3.0.0 ruff hookSpecificOutput'; do
    read -r version tool fields <<<"$case"
    model_proposes "$(proposal "Run $tool." "always run $tool")"
    assert_equal "$(HOST_VERSION=$version turn "always run $tool" | json 'Object.keys(it).join()')" "$fields"
  done
}

@test "a pending line that is unsettled at the next Stop is committed, and a teammate can accept it" {
  turn "$RULE"
  assert_equal "$(git status --porcelain)" ' M .clawlike/context/MEMORY.md'
  stop true
  assert_equal "$(git status --porcelain)" ''
  git clone -q . ../teammate && cd ../teammate
  clawlike accept use-pnpm
  assert_equal "$(lesson_field scope) $(pending) $(git status --porcelain)" 'team 0 '
}

@test "a pending line that is merely missing decides nothing" {
  turn "$RULE"
  git checkout -q .clawlike
  assert_equal "$(turn 'Go on')" ''
  settle
  assert_equal "$(lesson_field status --all) $(git log -1 --format=%s)" 'candidate Add memory'
}

@test "an unsettled preference never reaches the branch" {
  model_proposes "$(proposal 'Answer in terse bullets.' 'terse bullets' USER.md preference)"
  assert_contains "$(turn 'I prefer terse bullets')" 'clawlike accept'
  stop true
  refute_contains "$(git log -p main)" terse
  assert_equal "$(lesson_field status) $(git status --porcelain)" 'candidate '
}

@test "by default Stop does not wait for a turn with no cue, and the next Stop raises its lesson" {
  hold_model
  assert_equal "$(turn 'why not use pnpm?')" ''
  release_model
  settle
  assert_equal "$(git status --porcelain)" ''
  assert_contains "$(turn 'Go on')" 'clawlike accept use-pnpm'
}

@test "with classifier.wait always, Stop waits for a turn with no cue" {
  clawlike config set classifier.wait always
  assert_contains "$(turn 'why not use pnpm?')" 'clawlike accept use-pnpm'
}

@test "with classifier.wait never, Stop does not wait for a plain rule" {
  clawlike config set classifier.wait never
  hold_model
  assert_equal "$(turn "$RULE")" ''
  release_model
  settle
  assert_equal "$(lesson_field status)" candidate
}

@test "Stop stops waiting at classifier.waitSecs, and the late answer is raised in the next turn" {
  clawlike config set classifier.waitSecs 1
  hold_model
  assert_equal "$(turn "$RULE")" ''
  release_model
  settle
  assert_contains "$(turn 'Go on')" 'clawlike accept use-pnpm'
}

@test "when the agent accepts a lesson, the user is told once, with the way to undo it" {
  turn "$RULE"
  isolated CLAUDECODE=1 "$PACKAGE/bin/clawlike" accept use-pnpm
  assert_contains "$(stop true | json it.systemMessage)" 'Learned: Use pnpm, never npm. Undo: clawlike forget use-pnpm'
  assert_equal "$(turn 'Go on')" ''
}
