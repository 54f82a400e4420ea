#!/usr/bin/env bats

setup() {
  load ../support/sandbox
  make_sandbox
  make_memory
}

teardown() { close_sandbox; }

# team_lesson ID CONTENT
team_lesson() {
  mkdir -p .clawlike/lessons
  printf '%s\n' "$2" >".clawlike/lessons/$1.md"
}

@test "a file with one sentence is an active lesson, and a list may be one string" {
  team_lesson bare 'Deploy with helm.'
  team_lesson single $'---\ncommands: npm install\n---\nUse pnpm.'
  assert_equal "$(clawlike lessons --json | json 'JSON.stringify(it.map((l) => [l.id, l.status, l.commands]))')" \
    '[["bare","active",[]],["single","active",["npm install"]]]'
}

@test "unknown fields survive an edit, a forget and an accept" {
  team_lesson helm $'---\nticket: OPS-7\nreview: {by: Ana, tags: [infra]}\nsource: {author: Dev, channel: standup}\n---\nDeploy with helm.'
  clawlike edit helm --text 'Deploy with helm 3.'
  clawlike forget helm
  clawlike accept helm
  for part in 'ticket: OPS-7' Ana infra standup 'helm 3.'; do assert_contains "$(cat .clawlike/lessons/helm.md)" "$part"; done
}

@test "a lesson of a newer format is used, and never rewritten" {
  team_lesson helm $'---\nformat: 99\ntarget: AGENTS.md\n---\nDeploy with helm.'
  before=$(snapshot .clawlike)
  assert_contains "$(session_start)" 'Deploy with helm.'
  for command in 'edit helm Other' 'forget helm' 'accept helm --inline' 'remember Other --supersedes helm'; do
    # shellcheck disable=SC2086 # a command and its arguments
    run -1 clawlike $command
    assert_contains "$output" 'from a newer clawlike'
  done
  assert_equal "$(snapshot .clawlike)" "$before"
}

@test "front matter never runs as code" {
  for opening in js javascript ' js'; do
    code="---$opening"$'\n'"{contract: require('fs').writeFileSync('$SANDBOX/ran', '')}"$'\n---\nText.'
    team_lesson "code$((++number))" "$code"
    mkdir -p .clawlike/sessions
    echo "$code" | tee ".clawlike/sessions/code$number.md" >".clawlike/context/code$number.md"
  done
  assert_contains "$(session_start)" '<persistent-memory'
  clawlike lessons --all
  run clawlike search Text
  assert_contains "$(clawlike status)" 'code1.md is not loaded'
  [ ! -e "$SANDBOX/ran" ]
}

@test "a symlink out of the repository is neither read nor written" {
  printf -- '---\ncontract: Private.\ntarget: AGENTS.md\n---\nThe outside words.\n' >"$SANDBOX/outside.md"
  before=$(cat "$SANDBOX/outside.md")
  mkdir -p .clawlike/lessons
  for link in lessons/linked.md context/linked.md context/MEMORY.md; do ln -sf "$SANDBOX/outside.md" ".clawlike/$link"; done
  refute_contains "$(session_start && clawlike lessons --all && clawlike status)" 'outside words'
  run -1 clawlike edit linked --text Overwritten
  assert_contains "$(turn 'we use pnpm here, never npm')" 'clawlike accept'
  run -1 clawlike accept we-use --inline --target linked.md
  assert_equal "$(cat "$SANDBOX/outside.md")" "$before"
}

@test "nothing is written through a symlinked folder of lessons or sessions" {
  mkdir "$SANDBOX/outside"
  for folder in lessons sessions; do rm -rf ".clawlike/$folder" && ln -s "$SANDBOX/outside" ".clawlike/$folder"; done
  run -1 clawlike remember 'Deploy with helm.'
  turn 'Hello'
  run clawlike sync
  assert_equal "$(ls -A "$SANDBOX/outside")" ''
}

@test "a pipe named like a context file or a lesson does not hang a hook" {
  mkdir -p .clawlike/lessons
  mkfifo .clawlike/context/pipe.md .clawlike/lessons/pipe.md
  assert_contains "$(session_start)" '<persistent-memory'
}
