#!/usr/bin/env bats

setup() {
  load ../support/sandbox
  make_sandbox
  run_resident commands
  make_memory
}

teardown() { close_sandbox; }

# write_rules FILE COUNT TEXT
write_rules() {
  printf -- '---\ncontract: Holds %s.\n---\n' "$1" >".clawlike/context/$1"
  awk -v count="$2" -v text="$3" 'BEGIN { for (n = 1; n <= count; n++) print "- " n " " text }' >>".clawlike/context/$1"
}

LONG='is a rule of about eighty characters, so that five hundred make 40 KB. End.'

@test "sixty rules reach the model at startup, resume, clear and compact, and reach a subagent" {
  write_rules AGENTS.md 60 'is a short rule.'
  for source in startup resume clear compact; do assert_count "$(session_start $source | delivered)" 'is a short rule.' 60; done
  assert_count "$(hook SubagentStart '"agent_id":"a1","agent_type":"Explore"' | delivered)" 'is a short rule.' 60
}

@test "40 KB of memory arrives whole, even if the memory was small at the last start" {
  session_start >/dev/null
  write_rules AGENTS.md 500 "$LONG"
  context=$(session_start | delivered)
  assert_count "$context" "$LONG" 500
  refute_contains "$context" Truncated
}

@test "a 114 KB file arrives whole under the default cap" {
  write_rules AGENTS.md 1370 "$LONG"
  [ "$(wc -c <.clawlike/context/AGENTS.md)" -gt 112000 ]
  assert_count "$(session_start | delivered)" "$LONG" 1370
}

@test "past the cap, whole lines are cut from the largest file, contracts stay and the cut is named" {
  write_rules AGENTS.md 60 'is a short rule.'
  write_rules big.md 1400 "$LONG"
  set_env CLAWLIKE_MAX_TOKENS=8000
  context=$(session_start | delivered)
  kept=$(grep -c 'is a rule of' <<<"$context")
  [ "$kept" -gt 200 ]
  assert_count "$context" "$LONG" "$kept"
  assert_count "$context" 'is a short rule.' 60
  assert_count "$context" ' contract="' 2
  assert_contains "${context//,/}" "$((1400 - kept)) lines cut to fit CLAWLIKE_MAX_TOKENS; read .clawlike/context/big.md"
  assert_contains "$(clawlike status | tr -d ,)" "big.md: $((1400 - kept)) lines cut"
}

@test "140 KB of Japanese is cut between lines, and every line is delivered or counted" {
  rule='本番環境のデータベースを直接変更してはいけません。必ず移行を使うこと。'
  write_rules AGENTS.md 60 'is a short rule.'
  write_rules ja.md 1250 "$rule"
  context=$(session_start | delivered)
  kept=$(grep -c '^- [0-9]* 本' <<<"$context")
  [ "$kept" -gt 400 ]
  assert_count "$context" "$rule" "$kept"
  assert_count "$context" 'is a short rule.' 60
  assert_contains "${context//,/}" "$((1250 - kept)) lines cut"
}
