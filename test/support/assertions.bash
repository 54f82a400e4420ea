# shellcheck shell=bash
# For bats, through sandbox.bash: assertions that a crash cannot satisfy.
#
# bash drops the status of a command in an argument, so `refute_contains "$(crash)" x` would pass. Here any command that
# fails inside $(…) is a fault, which fails the next assertion or the teardown. Write `|| true` where failing is meant.

watch_for_faults() {
  FAULTS=$SANDBOX/faults
  EXPECTED_ERRORS=()
  : >"$FAULTS"
  : >"$SANDBOX/errors"
  set -o pipefail
  TEST_SHELL=$BASH_SUBSHELL
}

# bats calls this from its ERR trap, which subshells inherit.
bats::on_failure() {
  [ "$BASH_SUBSHELL" -le "${TEST_SHELL:-$BASH_SUBSHELL}" ] || note_fault "failed in a subshell: $BASH_COMMAND"
}

note_fault() { echo "$1" >>"$FAULTS"; }

# assert_no_faults [STATUS]: the status is that of the last $(…) in the caller's arguments, which covers `$(a && b)`.
assert_no_faults() {
  [ "${1:-0}" -eq 0 ] || note_fault "a command in an assertion's arguments exited with $1"
  [ ! -s "$FAULTS" ] || { cat "$FAULTS" >&2 && return 1; }
}

assert_equal() {
  assert_no_faults $? || return
  [ "$1" = "$2" ] || { printf 'expected: %s\n  actual: %s\n' "$2" "$1" >&2 && return 1; }
}

assert_contains() {
  assert_no_faults $? || return
  [[ $1 == *"$2"* ]] || { printf 'missing: %s\n     in: %s\n' "$2" "${1:0:3000}" >&2 && return 1; }
}

refute_contains() {
  assert_no_faults $? || return
  [[ $1 != *"$2"* ]] || { printf 'unwanted: %s\n      in: %s\n' "$2" "${1:0:3000}" >&2 && return 1; }
}

# assert_count TEXT PART NUMBER: PART is on that many lines of TEXT.
assert_count() {
  assert_no_faults $? || return
  assert_equal "$(matching -cF -- "$2" <<<"$1") × $2" "$3 × $2"
}

# As grep, but finding nothing is no failure.
matching() { grep "$@" || [ $? -eq 1 ]; }

# eventually COMMAND...: waits for a background process to make the command succeed.
eventually() {
  local end=$((SECONDS + 60))
  until "$@"; do
    [ $SECONDS -lt $end ] || { echo "never happened: $*" >&2 && return 1; }
    sleep 0.05
  done
}

# expect_error REGEX: the product must log an error whose "area: message" matches. Any other error fails the test.
expect_error() { EXPECTED_ERRORS+=("$1"); }

# Copies the errors out of every log. Call it before deleting a cache; `clawlike` does so where a command might.
keep_errors() {
  find "$SANDBOX" -type f -name 'log.jsonl*' -exec sed -n 's/.*"level":"error","area":"\([^"]*\)","message":"\(.*\)"}$/\1: \2/p' {} + \
    >>"$SANDBOX/errors" 2>/dev/null || true
}

assert_only_expected_errors() {
  local pattern unexpected
  keep_errors
  unexpected=$(<"$SANDBOX/errors")
  for pattern in ${EXPECTED_ERRORS[@]+"${EXPECTED_ERRORS[@]}"}; do
    grep -qE -- "$pattern" "$SANDBOX/errors" || { printf 'never logged: %s\n      logged: %s\n' "$pattern" "$unexpected" >&2 && return 1; }
    unexpected=$(matching -vE -- "$pattern" <<<"$unexpected")
  done
  [ -z "$unexpected" ] || { printf 'logged, and not declared with expect_error:\n%s\n' "$unexpected" >&2 && return 1; }
}
