#!/usr/bin/env bats

setup() {
  load ../support/sandbox
  make_sandbox
  make_memory
}

teardown() { close_sandbox; }

@test "status shows the files, contracts, tokens, candidates, activity, budget and git state" {
  settled_turn 'we use pnpm here, never npm'
  run -0 clawlike status
  for part in 'Hard rules and procedures' 'tokens of 30000' '0 active, 1 candidate' 'We use pnpm here, never npm.' \
    'by built-in extraction' '0 of 200 calls' 'on main; 1 session on refs/clawlike/sessions'; do
    assert_contains "$output" "$part"
  done
  assert_equal "$(clawlike status --json | json '[it.files.length, it.sessions, it.errors.length, it.warnings.length].join()')" 6,1,0,0
}

@test "status names a file with no contract, a lesson with no home, and an envelope that has grown large" {
  echo '- Stray.' >.clawlike/context/notes.md
  mkdir -p .clawlike/lessons && printf -- '---\ntarget: gone.md\n---\nDeploy with helm.\n' >.clawlike/lessons/helm.md
  seq -f '- Rule number %g of very many.' 400 >>.clawlike/context/AGENTS.md
  run -0 clawlike status
  assert_contains "$output" 'notes.md is not loaded: it has no contract'
  assert_contains "$output" 'helm targets gone.md'
  assert_contains "$output" 'The envelope is over'
}
