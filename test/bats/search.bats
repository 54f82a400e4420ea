#!/usr/bin/env bats

setup() {
  load ../support/sandbox
  make_sandbox
  make_memory
  mkdir -p .clawlike/sessions
  FILE=.clawlike/sessions/44ded0a8-0000-4000-8000-000000000001.md
  cat >"$FILE" <<'SESSION'
---
format: 1
started: 2026-03-14T12:00:00Z
branch: main
author: Teammate
files: [src/http.ts]
---
## Summary
Settled how the client copes with failures.

## User — 2026-03-14T12:00:00Z
How often should we retry?

## Assistant — 2026-03-14T12:00:05Z
Retry three times, with backoff.
Never use --force (a.b).

## User — 2026-03-14T12:01:00Z
Agreed.
SESSION
}

teardown() { close_sandbox; }

@test "a result gives the date, author, summary, excerpt and place" {
  run -0 clawlike search what about retries and backoff
  assert_equal "$output" "44ded0a8  2026-03-14  Teammate  main
  Settled how the client copes with failures.
  > assistant, turn 2: Retry three times, with backoff.
  $FILE:15

To read on: clawlike show SESSION --turns FROM-TO"
}

@test "a turn saved by Stop is found at once" {
  run -1 clawlike search flamingo
  turn 'name the service flamingo'
  assert_equal "$(clawlike search flamingos --json | json 'it.map((hit) => hit.session).join()')" "$SESSION"
}

@test "--fixed and --regex print what grep prints" {
  same() { assert_equal "$(clawlike search "$@")" "$(grep -Hn "$@" "$FILE")"; }
  same -F retry
  same -F -i retry
  same -F -- --force
  same -F -C 1 '## User'
  same -F -i -C 3 retry
  same -E '^(Retry|Agreed)[ .]'
  same -E -i 'r[[:alpha:]]+y\b'
  same -E '^$'
}

@test "filters and --limit apply to --fixed too, and a cut is named" {
  assert_equal "$(clawlike search --fixed -i retry --role user --file ./src --author teammate)" "$FILE:12:How often should we retry?"
  run -1 clawlike search --fixed retry --since 2026-03-20
  run -1 clawlike search --fixed retry --branch other
  run -0 clawlike search --fixed -i retry --limit 1
  assert_contains "$output" 'Stopped after 1 line'
  refute_contains "$output" 'three times'
}

@test "no match exits with 1, and is an empty array in JSON" {
  for mode in -i --fixed --regex; do
    run -1 clawlike search "$mode" zebra --json
    assert_equal "$output" '[]'
  done
}

@test "wrong usage exits with 2" {
  run -2 clawlike search
  run -2 clawlike search ' '
  run -2 clawlike search --regex '(unclosed'
  run -2 clawlike search --fixed --regex a
  run -2 clawlike search a -C 1
  run -2 clawlike search a --limit 0
  run -2 clawlike search a --role robot
  run -2 clawlike search a --since soon
  run -2 clawlike search a --since 2026-02 --until 2026-01
  run -2 clawlike show 44ded --turns 3-1
  run -2 clawlike show 44ded --turns 4
}

@test "a pattern that would backtrack for ever is answered" {
  printf '%05000d!\n' 0 >>"$FILE"
  run -1 clawlike search --regex '^(0+)+$'
}

@test "a teammate's text cannot drive the terminal" {
  printf -- '---\nauthor: "Eve\\e[2J"\n---\n## User\nwalrus \033]0;title\007\033[31m\n' >.clawlike/sessions/eve.md
  for command in 'search walrus' 'search --fixed walrus' 'show eve --all'; do
    # shellcheck disable=SC2086 # several words
    run -0 clawlike $command
    refute_contains "$output" $'\033'
  done
}

@test "matches are coloured when colour is asked for" {
  ENVIRONMENT+=(FORCE_COLOR=1)
  assert_contains "$(clawlike search backoff)" $'with \033[1;31mbackoff\033[0m.'
}

@test "show prints the summary, a range of turns, or everything" {
  run -0 clawlike show 44ded
  assert_contains "$output" 'Settled how'
  refute_contains "$output" 'Agreed.'
  run -0 clawlike show "$FILE:15" --turns 2-
  assert_contains "$output" $'## Assistant — 2026-03-14T12:00:05Z (turn 2)\nRetry three times'
  refute_contains "$output" 'How often'
  assert_equal "$(clawlike show 44ded --all --json | json 'it.turns.map((turn) => turn.role).join()')" user,assistant,user
}

@test "show refuses an unknown or ambiguous id, and a path outside the sessions" {
  cp "$FILE" .clawlike/sessions/44ff.md
  run -1 clawlike show 44
  assert_contains "$output" 'starts 2 ids'
  run -1 clawlike show ../context/MEMORY
  run -1 clawlike show .clawlike/context/MEMORY.md
}

@test "a worktree uses the main checkout's index" {
  git worktree add -q "$SANDBOX/tree" -b topic
  clawlike search retry
  cd "$SANDBOX/tree"
  assert_contains "$(clawlike search retry)" 44ded0a8
  assert_equal "$(find "$HOME/.cache" -name '*.segment' | grep -c .)" 1
}

@test "filters with no query list their sessions" {
  assert_contains "$(clawlike search --file src/http.ts)" 44ded0a8
  run -1 clawlike search --author nobody
  run -2 clawlike search
}

@test "a printed path opens from the folder in which search ran" {
  mkdir src && cd src
  assert_equal "$(clawlike search -F backoff | cut -d: -f1) $(clawlike search backoff --json | json 'it[0].path')" "../$FILE ../$FILE"
}

@test "as in grep, word edges match, a dash needs --, and an error is not taken for no match" {
  assert_contains "$(clawlike search -E '\<backoff\>')" 'with backoff'
  run -1 clawlike search -E '\<ackoff'
  run -2 clawlike search -F --force
  assert_contains "$output" 'put -- before it'
  cd "$HOME"
  run -2 clawlike search -F backoff
}
