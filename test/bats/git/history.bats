#!/usr/bin/env bats

load ../../support/sandbox
load ../../support/git

setup() {
  make_sandbox
  GIT_AUTHOR_DATE=2020-01-01T00:00:00Z make_memory
}

teardown() { close_clones; }

# events [FLAG...]: oldest first, without the starter files.
events() {
  clawlike log --json "$@" | json "it.filter(({at}) => at > '2020-02').reverse().map((e) => [e.event, e.teacher, e.text].join(' | ')).join('\n')"
}

# edit_by_hand PERSON FILE LINE
edit_by_hand() {
  echo "$3" >>".clawlike/context/$2" && git commit -q -a -m 'Edit by hand' --author "$1 <$1@example.com>" "${@:4}"
}

@test "log tells what became of each lesson, and who decided it" {
  turn 'Always test with jest.'
  settled_turn 'Look at the tides'
  clawlike accept always-test
  git config user.name Teammate
  clawlike edit always-test --text 'Test with jest only.'
  clawlike remember 'Run vitest.' --supersedes "$(lesson_field id)"
  clawlike forget run-vitest
  assert_equal "$(events | sort)" "$(
    sort <<'LOG'
proposed | Dev | Always test with jest.
accepted | Dev | Always test with jest.
edited | Teammate | Test with jest only.
superseded | Teammate | Test with jest only.
accepted | Teammate | Run vitest.
forgotten | Teammate | Run vitest.
LOG
  )"
}

@test "log has hand edits of context files, and filters by date, author and file" {
  edit_by_hand Teammate TOOLS.md '- The staging host is ship.' --date 2021-06-01T12:00:00Z
  clawlike remember 'Deploy with helm.' --target AGENTS.md
  hand='edited | Teammate | The staging host is ship.'
  lesson='accepted | Dev | Deploy with helm.'
  assert_equal "$(events --until 2021-06-02)" "$hand"
  assert_equal "$(events --since 7d)" "$lesson"
  assert_equal "$(events --author teammate)" "$hand"
  assert_equal "$(events --file .clawlike/context/TOOLS.md)" "$hand"
  assert_equal "$(events --file AGENTS.md)" "$lesson"
  run -2 clawlike log --since whenever
}

@test "why leads from a lesson to its commit, the person's words and the turns around them" {
  turn 'How do I ship this?' 'With kubectl apply.'
  turn 'No. Always deploy with helm.' 'Helm it is.'
  clawlike accept always-deploy
  for subject in "$(lesson_field id)" 'deploy with HELM'; do
    run -0 clawlike why "$subject"
    for part in "$(git rev-parse --short=7 HEAD)" 'Dev said: "' 'With kubectl apply.' 'Helm it is.'; do assert_contains "$output" "$part"; done
  done
  add_remote
  enter_clone Teammate
  run -0 clawlike why always-deploy
  assert_contains "$output" 'Dev said: "'
  assert_contains "$output" 'is not in this clone'
}

@test "why leads from a line of a context file to its commit, even if a branch has that name" {
  edit_by_hand Teammate TOOLS.md '- The staging host is ship.'
  git branch staging
  assert_equal "$(clawlike why staging --json | json "it[0].teacher + ' ' + it[0].commit")" "Teammate $(git rev-parse HEAD)"
  run -1 clawlike why 'nothing of the kind'
}

@test "why leads from a path, or a commit even after an amend, to the session" {
  settled_turn 'Look at the tides'
  use_session billing
  commit_file billing.ts
  user_says 'Fix the rounding'
  agent_calls Edit "{\"file_path\":\"$PWD/billing.ts\"}"
  agent_calls Bash '{"command":"git commit -m \"Change billing.ts\""}' "[main $(git rev-parse --short HEAD)] Change billing.ts"
  agent_says 'Done.'
  stop && settle
  sessions() { clawlike why "$1" --json | json "it.map(({session, how}) => session + ' ' + how).join()"; }
  assert_equal "$(sessions billing.ts)" 'billing edited billing.ts'
  assert_equal "$(sessions HEAD)" 'billing made this commit'
  GIT_COMMITTER_NAME=Teammate git commit -q --amend --no-edit
  assert_equal "$(sessions HEAD)" 'billing made a commit with this subject'
  run -1 clawlike why HEAD~2
}

@test "why leads from a commit made outside any session to its lesson" {
  clawlike remember 'Deploy with helm.'
  assert_equal "$(clawlike why HEAD --json | json 'it[0].text')" 'Deploy with helm.'
}

@test "lessons that arrive by pull are announced in one line, once, and one's own are not" {
  add_remote
  enter_clone Teammate
  clawlike remember 'Deploy with helm.' --command kubectl --action deny
  clawlike remember 'Format with biome.'
  git push -q
  cd "$REPO"
  clawlike remember 'Migrate with flyway.'
  git pull -q --rebase
  assert_contains "$(session_start)" '2 new lessons arrived from Teammate (1 guard): \"Format with biome.\" and more.'
  refute_contains "$(session_start)" arrived
}
