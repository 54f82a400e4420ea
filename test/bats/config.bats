#!/usr/bin/env bats

setup() {
  load ../support/sandbox
  make_sandbox
  make_memory
}

teardown() { close_sandbox; }

@test "the environment comes first, then the clone, the repository, the user, the user's .env and the default" {
  turns() { clawlike config get classifier.maxTurns --json | json 'it.value + " " + it.origin'; }
  assert_equal "$(turns)" '12 default'
  user=$HOME/.config/clawlike-code
  mkdir -p "$user" && echo CLAWLIKE_MAX_TURNS=1 >"$user/.env"
  assert_equal "$(turns)" "1 CLAWLIKE_MAX_TURNS in $user/.env"
  clawlike config set classifier.maxTurns 2 --scope user
  assert_equal "$(turns)" "2 $user/config.json"
  clawlike config set classifier.maxTurns 3 --scope repo
  assert_equal "$(turns)" "3 $REPO/.clawlike/config.json"
  clawlike config set classifier.maxTurns 4
  assert_equal "$(turns)" "4 $REPO/.git/clawlike/config.json"
  set_env CLAWLIKE_MAX_TURNS=5
  assert_equal "$(turns)" '5 CLAWLIKE_MAX_TURNS'
  assert_contains "$(clawlike config set classifier.maxTurns 6)" 'CLAWLIKE_MAX_TURNS comes first'
}

@test "the repository's file cannot choose what is spent, sent or published" {
  set_env CLAWLIKE_PROVIDER=
  echo '{"provider":"openai","model":"big","baseUrl":"http://127.0.0.1:1","dailyCalls":9999,"share":true,
    "git":{"sessions":"branch","lessons":"leave"}}' >.clawlike/config.json
  echo CLAWLIKE_SHARE=1 | tee .env >.clawlike/.env
  run -0 --separate-stderr clawlike config --json
  assert_equal "$(json 'it.filter((s) => s.origin !== "default").map((s) => s.key).join()' <<<"$output")" git.lessons
  assert_count "$(clawlike status)" 'since each person sets it' 6
  run -2 clawlike config set share true --scope repo
}

@test "outside git, a store that came with the folder is not trusted" {
  rm -rf .git
  mkdir -p .clawlike/local && echo '{"share":true}' >.clawlike/local/config.json
  run -0 --separate-stderr clawlike config get share
  assert_equal "$output" false
}

@test "a bad key or value is wrong usage, and a dry run is no change" {
  before=$(snapshot)
  run -2 clawlike config set provider skynet
  assert_contains "$output" 'claude, anthropic, openai, google, moonshotai, ollama, none'
  run -2 clawlike config set dailyCalls 1.5
  run -2 clawlike config set baseUrl file:///x
  run -2 clawlike config get colour
  run -2 clawlike config set share
  run -0 clawlike config set share true --dry-run
  assert_equal "$(snapshot)" "$before"
}

@test "a bad value or a broken file stops no hook, and status names each" {
  set_env CLAWLIKE_MAX_TOKENS=lots
  echo '{"git": ' >.clawlike/config.json
  assert_contains "$(session_start)" '<persistent-memory'
  run -0 clawlike status
  assert_contains "$output" 'CLAWLIKE_MAX_TOKENS: "lots" is ignored'
  assert_contains "$output" .clawlike/config.json
  run -1 clawlike config set git.lessons leave --scope repo
  assert_equal "$(cat .clawlike/config.json)" '{"git": '
}

@test "set and unset keep the rest of the file, comments included" {
  printf '{\n  // Ours.\n  "git": { "lessons": "leave" }\n}\n' >.clawlike/config.json
  clawlike config set classifier.wait never --scope repo
  clawlike config unset classifier.wait --scope repo
  assert_equal "$(clawlike config get classifier.wait) $(clawlike config get git.lessons)" 'cues leave'
  assert_contains "$(cat .clawlike/config.json)" '// Ours.'
}
