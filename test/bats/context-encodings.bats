#!/usr/bin/env bats

setup() {
  load ../support/sandbox
  make_sandbox
  make_memory
}

teardown() { close_sandbox; }

# encode NAME: turns the UTF-8 on standard input into that form.
encode() {
  case $1 in
    plain) cat ;;
    bom) printf '\xef\xbb\xbf' && cat ;;
    crlf) sed $'s/$/\r/' ;;
    utf16le) printf '\xff\xfe' && encode crlf | iconv -f UTF-8 -t UTF-16LE ;;
    utf16be) printf '\xfe\xff' && iconv -f UTF-8 -t UTF-16BE ;;
    latin1) iconv -f UTF-8 -t ISO-8859-1 ;;
  esac
}

ENCODINGS=(plain bom crlf utf16le utf16be latin1)
FILE=$'---\ncontract: Rules of the café\n---\n- Order a café first.\n'

@test "a context file with a BOM, CRLF, UTF-16 or Latin-1 loads like a clean one" {
  for name in "${ENCODINGS[@]}"; do printf %s "$FILE" | encode "$name" >".clawlike/context/$name.md"; done
  context=$(session_start | delivered)
  for name in "${ENCODINGS[@]}"; do
    assert_contains "$context" "$name.md\" contract=\"Rules of the café\">"$'\n- Order a café first.\n</layer>'
  done
}

@test "a contract may be folded, literal, or hold an unquoted colon" {
  printf -- '---\ncontract: >\n  Rules: hard\n  ones\n---\n- Obey.\n' >.clawlike/context/folded.md
  printf -- '---\ncontract: |\n  Rules: hard\n  ones\n---\n- Obey.\n' >.clawlike/context/literal.md
  printf -- '---\ncontract: Rules: hard ones\n---\n- Obey.\n' >.clawlike/context/colon.md
  printf -- '---\ncontract:\n  Rules: hard ones\n---\n- Obey.\n' >.clawlike/context/indented.md
  context=$(session_start | delivered)
  assert_count "$context" 'contract="Rules: hard ones"' 4
  assert_count "$context" '- Obey.' 4
}

@test "an edit keeps a context file's encoding and line ends" {
  for name in "${ENCODINGS[@]}"; do
    printf %s "$FILE" | encode "$name" >".clawlike/context/$name.md"
    mkdir -p .git/clawlike/lessons
    printf -- '---\nstatus: candidate\n---\nServe crème.\n' >".git/clawlike/lessons/$name.md"
    clawlike accept "$name" --inline --target "$name.md"
    printf '%s- Serve crème.\n' "$FILE" | encode "$name" | cmp - ".clawlike/context/$name.md"
  done
}

@test "raising and rejecting a candidate leaves a UTF-16 MEMORY.md as it was" {
  encode utf16le <"$PACKAGE/context-templates/MEMORY.md" >.clawlike/context/MEMORY.md
  git commit -qam 'Save on Windows'
  turn 'we use pnpm here, never npm' >/dev/null
  assert_contains "$(iconv -f UTF-16 -t UTF-8 .clawlike/context/MEMORY.md)" $'## Pending Lessons\r\n- '
  clawlike reject "$(lesson_field id)"
  encode utf16le <"$PACKAGE/context-templates/MEMORY.md" | cmp - .clawlike/context/MEMORY.md
}
