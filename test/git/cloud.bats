#!/usr/bin/env bats

load ../support/sandbox
load ../support/git
load ../support/model

vendor_past_gitignore() {
  echo -e 'dist/\nbin/' >.gitignore
  init_memory --vendor
}

setup() {
  make_sandbox
  # The runtime is megabytes, which git would compress anew for each push and clone.
  git config --global core.compression 0
  from_template vendor_past_gitignore
  add_remote
  remote_git config core.compression 0
  remote_accepts_only claude/task
  use_fake_claude
  set_env CLAUDE_CODE_REMOTE=true
}

teardown() { close_sandbox; }

# new_sandbox NAME [CLONE_FLAG...]: a home of its own, and a clone in which only the vendored runtime runs.
new_sandbox() {
  export HOME=$SANDBOX/$1
  # A vendored runtime keeps its compiled code in the home, and would compile it anew in each.
  mkdir -p "$HOME/.cache/clawlike-code" "$BATS_FILE_TMPDIR/code"
  ln -s "$BATS_FILE_TMPDIR/code" "$HOME/.cache/clawlike-code"
  set_env "HOME=$HOME"
  enter_clone Dev -c core.compression=0 "${@:2}"
  export PACKAGE=$PWD/.claude/clawlike
}

@test "the transcript, its summary and the lesson outlive the sandbox and its home" {
  set_env CLAWLIKE_SHARE=1
  model_proposes "$(proposal 'Deploy with helm.' 'always deploy with helm')"
  model_summarises 'Settled how to deploy.'
  new_sandbox first
  git switch -q -c claude/task
  session_start
  run -0 turn 'We always deploy with helm.' 'Understood.'
  assert_contains "$output" 'clawlike accept deploy-with-helm'
  assert_equal "$(git status --porcelain)" ''
  clawlike accept deploy-with-helm
  agent_says 'I have saved that.'
  stop true
  pushed=$(remote_git rev-parse claude/task)
  assert_equal "$(git rev-parse HEAD origin/claude/task | uniq)$(git status --porcelain)" "$pushed"
  # A worker must not be writing while its folder is deleted. It is cut off first, so only what Stop pushed counts.
  git remote remove origin
  wait_for_workers
  keep_errors
  cd "$SANDBOX"
  rm -rf first

  new_sandbox second --branch claude/task
  assert_equal "$(found 'I have saved that.')" 1
  use_session next
  run -0 session_start
  assert_contains "$(delivered <<<"$output")" 'Settled how to deploy.'
  assert_contains "$(delivered <<<"$output")" '- Deploy with helm.'
  assert_contains "$(clawlike why deploy-with-helm)" 'We always deploy with helm.'
  [ ! -e "$SANDBOX/refused" ]
}

@test "the tree is clean while a Stop waits for the model and for the remote" {
  set_env CLAWLIKE_SHARE=1
  new_sandbox first
  git switch -q -c claude/task
  turn 'Look at the tides'
  model_proposes "$(proposal 'Deploy with helm.' 'always deploy with helm')"
  poll="echo \"polled \$(env -i git --no-optional-locks -C '$PWD' status --porcelain)\" >>'$SANDBOX/polls'"
  model_first_runs <<<"$poll"
  remote_checks <<<"$poll"
  turn 'We always deploy with helm.'
  assert_equal "$(sort -u "$SANDBOX/polls")$(git status --porcelain)" 'polled '
  assert_contains "$(remote_git show claude/task:.clawlike/context/MEMORY.md)" 'Deploy with helm.'
}

@test "with sharing off nothing is pushed, and one notice says how to turn it on" {
  new_sandbox first
  git switch -q -c claude/task
  assert_count "$(turn 'Look at the tides'; turn 'And at the moon')" CLAWLIKE_SHARE=1 1
  assert_equal "$(remote_branches)$(git status --porcelain)" main
}

@test "a sandbox never overwrites what somebody else has pushed to its branch" {
  set_env CLAWLIKE_SHARE=1
  commit_file notes
  git push -q origin HEAD:claude/task
  new_sandbox first
  git switch -q --no-track -c claude/task main
  run -0 turn 'Look at the tides'
  assert_contains "$output" 'has commits on claude/task that this clone lacks'
  assert_equal "$(remote_git log -1 --format=%s claude/task)" 'Change notes'
}

@test "vendoring again changes nothing, and uninstalling keeps the user's own hooks" {
  settings=$(json "it.hooks.Stop.unshift({hooks: [{type: 'command', command: 'make lint'}]}); JSON.stringify(it, null, 2)" <.claude/settings.json)
  echo "$settings" >.claude/settings.json
  git commit -q -a -m 'Lint at each Stop'
  clawlike init --vendor
  assert_equal "$(git status --porcelain)" ''
  assert_equal "$(session_start)" ''
  clawlike uninstall
  assert_equal "$(json 'JSON.stringify(it.hooks)' <.claude/settings.json)" '{"Stop":[{"hooks":[{"type":"command","command":"make lint"}]}]}'
  assert_equal "$(find .claude -type f)" .claude/settings.json
}
