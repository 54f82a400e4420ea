#!/usr/bin/env bats

setup() {
  load ../support/sandbox
  make_sandbox
  make_memory
}

teardown() { close_sandbox; }

# candidate ID TEXT [FIELD]
candidate() {
  mkdir -p .git/clawlike/lessons
  printf -- '---\nstatus: candidate\n%s\n---\n%s\n' "${3:-kind: rule}" "$2" >".git/clawlike/lessons/$1.md"
}

@test "remember commits a team lesson once, with who taught it" {
  run -0 clawlike remember Use pnpm, never npm --target agents --command 'npm install' --action deny --json
  assert_equal "$(json '[it.status, it.scope, it.target, it.commands, it.action].join()' <<<"$output")" 'active,team,AGENTS.md,npm install,deny'
  assert_contains "$(git log -1 --format='%an %B')" 'clawlike Learn: Use pnpm, never npm'
  assert_contains "$(git log -1 --format=%B)" 'Taught-by: Dev'
  clawlike remember 'Use pnpm, never npm'
  assert_equal "$(git rev-list --count HEAD) $(git status --porcelain)" '3 '
}

@test "a clone gets team lessons, every repository gets global ones, and personal ones stay" {
  clawlike remember 'Deploy with helm.' --target AGENTS.md
  clawlike remember 'Answer tersely.' --target USER.md --scope personal
  clawlike remember 'Sign off with initials.' --target USER.md --scope global
  assert_count "$(session_start | delivered | grep -E 'helm|tersely|initials')" '- ' 3
  assert_equal "$(lesson_field text --scope personal)" 'Answer tersely.'
  assert_equal "$(git log --all -p | grep -E 'tersely|initials')" ''
  git clone -q . ../clone && cd ../clone
  assert_equal "$(lesson_field scope)" $'global\nteam'
}

@test "accept gives a rule to the team and keeps a preference personal, unless told otherwise" {
  candidate helm 'Deploy with helm.'
  candidate terse 'Answer tersely.' 'kind: preference'
  candidate squash 'Squash branches.'
  assert_equal "$(clawlike accept helm --json | json it.scope)" team
  assert_equal "$(clawlike accept terse --json | json it.scope)" personal
  clawlike accept squ --scope global --text 'Squash branches on merge.'
  assert_contains "$(cat "$HOME/.config/clawlike-code/lessons/squash.md")" 'on merge.'
  assert_equal "$(ls .git/clawlike/lessons) $(git ls-files .clawlike/lessons)" 'terse.md .clawlike/lessons/helm.md'
}

@test "accept --inline commits a plain bullet, and leaves no lesson file" {
  candidate helm 'Deploy with helm.' 'target: TOOLS.md'
  clawlike accept helm --inline
  assert_equal "$(git show HEAD:.clawlike/context/TOOLS.md | tail -1)" '- Deploy with helm.'
  assert_equal "$(lesson_field id --all)$(git status --porcelain)" ''
}

@test "edit rewords, disables and moves a lesson, and settles a candidate" {
  candidate helm 'Deploy with helm.' 'target: TOOLS.md'
  clawlike edit helm --text 'Deploy with helm 3.'
  assert_contains "$(session_start)" '- Deploy with helm 3. (helm)'
  clawlike edit helm --status disabled
  refute_contains "$(session_start)" 'Deploy with helm'
  clawlike edit helm --status active --scope personal
  assert_equal "$(lesson_field scope) $(git ls-files .clawlike/lessons)$(git status --porcelain)" 'personal '
}

@test "edit with no flag opens the editor, and a failing editor changes nothing" {
  clawlike remember 'Deploy with helm.'
  set_env EDITOR=false
  run -1 clawlike edit deploy
  set_env 'EDITOR=sed -i.old s/helm/kustomize/'
  clawlike edit deploy
  assert_equal "$(lesson_field text)" 'Deploy with kustomize.'
}

@test "forget removes a lesson and keeps it from being proposed, and accept takes it back" {
  clawlike remember 'We use pnpm here, never npm.' --target AGENTS.md
  assert_contains "$(clawlike forget we-use)" 'Undo: clawlike accept'
  assert_equal "$(git ls-files .clawlike/lessons)$(turn 'we use pnpm here, never npm')" ''
  assert_equal "$(lesson_field status --all)" rejected
  clawlike accept we-use
  assert_equal "$(lesson_field scope) $(git status --porcelain)" 'team '
}

@test "--dry-run changes no lesson and no commit" {
  candidate helm 'Deploy with helm.'
  clawlike remember 'Squash branches.'
  before=$(snapshot "$REPO")
  for command in 'remember Pin charts' 'accept helm' 'accept helm --inline' 'reject helm' 'edit squash Rebase' 'forget squash'; do
    # shellcheck disable=SC2086 # a command and its arguments
    assert_contains "$(clawlike $command --dry-run)" 'Would '
  done
  assert_equal "$(snapshot "$REPO")" "$before"
}

@test "wrong usage exits 2 and a failure exits 1, with nothing on standard output and nothing changed" {
  candidate helm-one 'Deploy with helm.'
  candidate helm-two 'Pin helm charts.'
  before=$(snapshot "$REPO")
  for case in '2 teach' '2 remember' '2 remember X --scope world' '2 remember X --action deny' '2 edit helm-one' \
    '1 accept nothing' '1 reject helm' '1 forget ../../config' '1 remember X --target ../x.md' '1 remember X --target none.md'; do
    # shellcheck disable=SC2086 # a command and its arguments
    run "-${case%% *}" --separate-stderr clawlike ${case#* } --json
    assert_equal "$output" ''
  done
  run -2 clawlike remember ' '
  assert_equal "$(snapshot "$REPO")" "$before"
}

@test "a lesson that replaces an always-loaded guard is always loaded, and says that the guard is gone" {
  clawlike remember 'Use Jest for tests.' --target TOOLS.md --command mocha --action deny
  run -0 clawlike remember 'We moved to Vitest.'
  assert_contains "$output" 'loaded with TOOLS.md in every session'
  assert_contains "$output" 'and its guard: deny'
}

@test "remember offers the guard that a ban calls for, and keeps a preference personal" {
  assert_contains "$(clawlike remember 'Use pnpm, never npm.')" '--command npm --action deny'
  refute_contains "$(clawlike remember 'Deploy on Tuesdays.')" 'To guard it'
  assert_equal "$(clawlike remember 'I like terse output' --kind preference --json | json it.scope)" personal
  run -1 clawlike remember 'No git' --command git --action deny
}

@test "when the agent has saved a ban without its guard, the user is told how to add it" {
  isolated CLAUDECODE=1 "$PACKAGE/bin/clawlike" remember 'Use pnpm, never npm.' --target AGENTS.md
  set_env CLAUDE_CODE_SESSION_ATTENDED=1
  assert_contains "$(turn 'we use pnpm here, never npm' | json it.systemMessage)" '--command npm --action deny'
}

@test "accepting a lesson whose cited file is gone says that it is still stale" {
  echo fill >fill.sh && git add fill.sh && git commit -qm Add
  clawlike remember 'Fill the cache with the script.' --cite fill.sh
  git mv fill.sh f2.sh && git commit -qm Move
  assert_contains "$(clawlike accept fill-the)" 'fill.sh was renamed to f2.sh. To cite another file'
}

@test "the markers of a merge conflict in a lesson or a context file are named" {
  mkdir -p .clawlike/lessons
  printf '%s HEAD\nUse port 3000.\n=======\nUse port 4000.\n%s other\n' '<<<<<<<' '>>>>>>>' | tee -a .clawlike/context/TOOLS.md >.clawlike/lessons/port.md
  run -1 clawlike doctor --no-hook
  assert_contains "$output" 'port.md: it holds the markers of a merge conflict'
  assert_contains "$output" 'TOOLS.md: it holds the markers of a merge conflict'
}
