#!/usr/bin/env bats

setup() {
  load ../support/sandbox
  load ../support/model
  make_sandbox
  use_fake_claude
}

teardown() { close_sandbox; }

@test "init scaffolds six files, installs the plugin for this repository and commits nothing" {
  run -0 clawlike init
  assert_contains "$output" refs/clawlike/sessions
  assert_equal "$(cd .clawlike/context && echo *)" 'AGENTS.md IDENTITY.md MEMORY.md SOUL.md TOOLS.md USER.md'
  assert_contains "$(cat "$MODEL/plugin")" "plugin marketplace add $PACKAGE --scope local
plugin install clawlike-code@clawlike-code --scope local
plugin enable clawlike-code@clawlike-code --scope local"
  assert_equal "$(git log --all --format=%s)" Start
}

@test "a second init, from a subfolder too, adds what is missing and overwrites nothing" {
  clawlike init --sessions off
  echo '- Mine.' >>.clawlike/context/AGENTS.md
  before=$(snapshot .clawlike)
  rm .clawlike/context/SOUL.md
  mkdir src
  assert_equal "$(cd src && clawlike init --json | json 'it.created.join()')" SOUL.md
  assert_equal "$(snapshot .clawlike)" "$before"
  assert_equal "$(clawlike config get git.sessions)" off
}

@test "init --dry-run and wrong usage write nothing" {
  before=$(snapshot)
  assert_equal "$(clawlike init --dry-run --sessions off --json | json it.created.length)" 6
  run -2 clawlike init --sessions sometimes
  assert_equal "$(snapshot)" "$before"
  [ ! -e "$MODEL/plugin" ]
}

@test "when the plugin cannot be installed, init fails with the commands to run" {
  echo 'Blocked by policy' >"$MODEL/plugin-error"
  run -1 clawlike init
  assert_contains "$output" 'Blocked by policy'
  assert_contains "$output" 'claude plugin enable clawlike-code@clawlike-code --scope local'
}

@test "with no claude on PATH, init succeeds with the commands to run" {
  rm "$SANDBOX/bin/claude"
  if isolated sh -c 'command -v claude'; then skip 'claude is installed for the whole system'; fi
  run -0 clawlike init
  assert_contains "$output" 'claude plugin marketplace add'
}

@test "init does not write through a symlinked .clawlike" {
  mkdir "$SANDBOX/outside"
  ln -s "$SANDBOX/outside" .clawlike
  run -1 clawlike init
  assert_equal "$(ls -A "$SANDBOX/outside")" ''
}

@test "outside git, a memory is kept as files" {
  rm -rf .git
  clawlike init
  clawlike remember 'Deploy with helm.' --target AGENTS.md
  settled_turn 'Hello'
  assert_contains "$(session_file)" Hello
  assert_contains "$(session_start)" 'Deploy with helm.'
}

@test "an existing .clawlike works as it is, with its tracked sessions and older pending entries" {
  run_resident commands hooks
  mkdir -p .clawlike/{context,sessions}
  printf '## User — 2025-03-01T10:00:00Z\nWhy did the gondola build fail?\n' >.clawlike/sessions/old.md
  cat >.clawlike/context/MEMORY.md <<'MEMORY'
---
contract: Incidents.
---
- The cache lies.

## Pending Lessons

### 2025-03-01 — Deploy with helm.
- **Target file:** `.clawlike/context/TOOLS.md`
- **Reason:** said twice
- **Source session:** old
- **Proposal ID:** p-1

### 2025-03-02T09:00:00Z — Squash branches on merge.
- **Target file:** AGENTS.md
- **Proposal ID:** p-2
MEMORY
  git add -A
  git commit -qm 'An older memory'
  clawlike init
  git diff --exit-code
  git add -A
  git commit -qm 'The other starter files'
  assert_contains "$(session_start | delivered)" 'Unconfirmed: Deploy with helm. (p-1)'
  assert_contains "$(clawlike search gondola)" old

  use_session old
  settled_turn 'Resumed'
  session_end
  settle
  assert_contains "$(committed_session)" Resumed
  clawlike accept p-1
  clawlike reject p-2
  assert_equal "$(lesson_field target)" TOOLS.md
  assert_equal "$(cat .clawlike/context/MEMORY.md)" $'---\ncontract: Incidents.\n---\n- The cache lies.\n\n## Pending Lessons'
  git diff --exit-code HEAD~3 -- .clawlike/sessions/old.md
  assert_equal "$(git status --porcelain)" ''
}
