#!/usr/bin/env bats

setup() { load ../support/sandbox; }
teardown() { close_sandbox; }

# Leaves on PATH the system's programs, but for Node.
hide_node() {
  local program
  mkdir "$SANDBOX/system"
  for program in bash sh env git cat find grep xargs wc mkdir rmdir sleep dirname readlink; do
    ln -s "$(command -v $program)" "$SANDBOX/system"
  done
  set_env "PATH=$SANDBOX/system"
}

@test "everything works with spaces in the plugin's path, and a quote, CJK and brackets in the repository's" {
  make_sandbox "it's 项目 (1)"
  load ../support/model
  use_fake_claude
  copy="$SANDBOX/First Last/plug ins"
  mkdir -p "$copy"
  cp -R "$PACKAGE"/{bin,context-templates,hooks,lib,package.json} "$copy"
  ln -s "$PACKAGE/node_modules" "$copy"
  PACKAGE=$copy
  init_memory
  mkdir 'sub folder'
  cd 'sub folder'

  model_proposes "$(proposal 'Use pnpm, never npm.' 'use pnpm')"
  assert_contains "$(turn 'always use pnpm')" 'clawlike accept use-pnpm'
  clawlike accept use-pnpm
  session_end
  settle
  assert_contains "$(committed_session)" 'A summary by the model.'
  use_session second
  assert_contains "$(session_start | delivered)" '- Use pnpm, never npm.'
  assert_equal "$(git status --porcelain)$(clawlike status --json | json it.errors.length)" 0
}

@test "Node is found where only nvm, fnm, volta or Homebrew has it" {
  make_sandbox
  make_memory
  hide_node
  for folder in .nvm/versions/node/v22.1.0 .local/share/fnm/node-versions/v22.1.0/installation \
    'Library/Application Support/fnm/node-versions/v22.1.0/installation' .volta .linuxbrew .linuxbrew/opt/node@22; do
    mkdir -p "$HOME/$folder/bin"
    ln -s "$SANDBOX/bin/node" "$HOME/$folder/bin/node"
    assert_contains "$(session_start)" '<persistent-memory'
    rm "$HOME/$folder/bin/node"
  done
}

@test "with no Node at all there is one notice a session" {
  for folder in /opt/homebrew /usr/local /home/linuxbrew/.linuxbrew; do
    if compgen -G "$folder/bin/node" || compgen -G "$folder/opt/node*"; then skip "the Node in $folder would be found"; fi
  done
  make_sandbox
  make_memory
  hide_node
  for session in first second; do
    use_session $session
    printed=$(session_start && turn 'Hello' && hook PreToolUse '"tool_name":"Bash"' && stop && session_end)
    assert_contains "$(json it.systemMessage <<<"$printed")" 'Node.js 20 or later was not found'
  done
  run -1 clawlike status
  assert_contains "$output" CLAWLIKE_NODE
}

@test "the worker starts where node is a shim that works only inside the project" {
  make_sandbox
  make_memory
  real=$(readlink "$SANDBOX/bin/node")
  rm "$SANDBOX/bin/node"
  printf '#!/bin/sh\n[ -d .git ] || exit 126\nexec "%s" "$@"\n' "$real" >"$SANDBOX/bin/node"
  chmod +x "$SANDBOX/bin/node"
  ENVIRONMENT+=(CLAUDE_CODE_SESSION_ATTENDED=1)
  assert_contains "$(turn 'Always run the linter before a commit')" 'clawlike accept'
}
