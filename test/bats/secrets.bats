#!/usr/bin/env bats

setup() {
  load ../support/sandbox
  load ../support/model
  make_sandbox
  make_memory
  use_fake_claude
}

teardown() {
  release_model
  close_sandbox
}

@test "secrets in a prompt, a command, an error, a reply or an answer reach no file, git object, log or model" {
  filler=Zq8xW2mK9vB4nR7tY1cD5fG3hJ6pL0sAeU2i
  kind=PRIVATE
  cores=("$filler" MIIEpAIBAAKCAQEA hunter2swordfish Tr0ub4dor3xyz 'my diagnosis')
  secrets="ghp_$filler and sk-ant-api03-$filler$filler and postgres://u:${cores[2]}@db/x and PASSWORD=${cores[3]}
-----BEGIN RSA $kind KEY-----
${cores[1]}${filler:2}0123456789abcd
${cores[1]}${filler:3}0123456789abcde
-----END RSA $kind KEY-----"
  harmless='3f786850e387550fdab836ed7e6dc881de23001b 44ded0a8-7c1e-4f3a-9b2d-5e6f7a8b9c0d src/auth/password_reset.ts'
  model_proposes "$(proposal "Log in with ghp_$filler" 'Always log in with')"
  model_summarises "They used $secrets"

  set_env CLAUDE_CODE_SESSION_ATTENDED=1
  user_says "Always log in with $secrets <private>${cores[4]}</private> $harmless"
  agent_calls Bash "{\"command\":$(json_string "deploy $secrets")}" "denied $secrets" true
  LAST_REPLY="I used $secrets"
  stop
  agent_says "$LAST_REPLY"
  session_end
  clawlike remember "Deploy with $secrets"
  settle

  stored=$(everything_stored && cat "$MODEL/prompts")
  for core in "${cores[@]}"; do refute_contains "$stored" "$core"; done
  for part in "$harmless" 'deploy ' 'denied ' 'I used ' 'They used '; do assert_contains "$(committed_session)" "$part"; done
  assert_contains "$(last_prompt)" "$harmless"
}
