# shellcheck shell=bash
# For bats: a scratch home and repository, and the host's side of a session.
# Whatever runs the product goes through `isolated`, which starts from an empty environment.

bats_require_minimum_version 1.5.0
PACKAGE=$(cd "${BASH_SOURCE[0]%/*}/../.." && pwd -P)
# shellcheck source=test/support/assertions.bash
. "$PACKAGE/test/support/assertions.bash"
# shellcheck source=test/support/resident.bash
. "$PACKAGE/test/support/resident.bash"

# make_sandbox [REPO_NAME]: leaves the shell in a repository with one commit.
make_sandbox() {
  cd -P "$BATS_TEST_TMPDIR" || return
  SANDBOX=$PWD
  REPO=$SANDBOX/home/${1:-app}
  mkdir "$SANDBOX"/{home,bin,tmp,transcripts}
  ln -s "${TEST_NODE:-$(node -p process.execPath)}" "$SANDBOX/bin/node"
  export HOME=$SANDBOX/home GIT_CONFIG_NOSYSTEM=1
  unset XDG_CONFIG_HOME XDG_CACHE_HOME GIT_DIR GIT_INDEX_FILE GIT_WORK_TREE GIT_{AUTHOR,COMMITTER}_{NAME,EMAIL}
  printf '[user]\nname = Dev\nemail = dev@example.com\n[init]\ndefaultBranch = main\n' >"$HOME/.gitconfig"
  # Later entries win, so a test adds its own with set_env.
  ENVIRONMENT=(
    "PATH=$SANDBOX/bin:${TEST_GIT:+$TEST_GIT:}${TEST_TOOLS:+$TEST_TOOLS:}/usr/bin:/bin" "HOME=$HOME" "TMPDIR=$SANDBOX/tmp" LANG=C.UTF-8 GIT_CONFIG_NOSYSTEM=1
    ANTHROPIC_API_KEY=dummy-key-for-the-local-mock-only ANTHROPIC_BASE_URL=http://127.0.0.1:1 CLAWLIKE_PROVIDER=none
  )
  watch_for_faults
  # Every process of the product inherits the writing end of this pipe, so it ends when the last of them does.
  mkfifo "$SANDBOX/running"
  exec 9<>"$SANDBOX/running"
  exec 8<"$SANDBOX/running" 9>&-
  from_template start_repository
  use_session 11111111-0000-4000-8000-000000000001
}

start_repository() {
  git init -q
  rm -f .git/hooks/*.sample
  git commit -q --allow-empty -m Start
}

# make_memory [INIT_FLAG...]: as init_memory, but quicker. It must follow make_sandbox directly.
make_memory() { from_template init_memory "$@"; }

# init_memory [INIT_FLAG...]: initialises the current folder and commits the starter files.
init_memory() {
  clawlike init --no-wire "$@" >/dev/null
  git add -A
  git commit -q -m 'Add memory'
}

# from_template COMMAND...: runs the command in $REPO, or copies what it made for an earlier test of this run.
from_template() {
  local name=$* template
  template=${TEST_TEMPLATES:-$BATS_RUN_TMPDIR}/${name// /}
  if [ -e "$template/ready" ]; then
    cp -Rf "$template/repo/." "$REPO"
    cd "$REPO" || return
    # The copied index describes other files than these.
    git update-index -q --refresh
  else
    mkdir -p "$REPO"
    cd "$REPO" || return
    "$@"
    # A test must start the same whether it built the template or copied it.
    keep_errors
    rm -rf "$HOME/.cache"
    if mkdir "$template" 2>/dev/null; then cp -R . "$template/repo" && : >"$template/ready"; fi
  fi
}

# Each file's teardown. No process outlives its test, and no fault goes unseen.
close_sandbox() {
  [ -n "${SANDBOX:-}" ] || return 0
  wait_for_workers && assert_no_faults && assert_only_expected_errors
}

# Returns once every process of the product has ended, in whichever clone.
wait_for_workers() {
  local status=0
  read -r -t 120 -u 8 || status=$?
  [ $status -le 128 ] || { echo 'a process of the product is still running' >&2 && return 1; }
}

# set_env NAME=VALUE...
set_env() { ENVIRONMENT+=("$@"); }

isolated() { env -i "${ENVIRONMENT[@]}" "$@" 3>&- 7>&- 8<&- 9>"$SANDBOX/running"; }

clawlike() {
  case ${1:-} in purge | uninstall | clean) keep_errors ;; esac
  if is_resident commands; then
    ask_runner command "$PWD" "${ENVIRONMENT[@]}" "CLAWLIKE_PACKAGE=$PACKAGE" -- "$@"
  else
    isolated "$PACKAGE/bin/clawlike" "$@"
  fi
}

# use_session ID [TRANSCRIPT_NAME]
use_session() {
  SESSION=$1
  TRANSCRIPT=$SANDBOX/transcripts/${2:-$1}.jsonl
  LAST_REPLY=''
}

json_string() {
  local text=${1//\\/\\\\}
  text=${text//\"/\\\"}
  text=${text//$'\t'/\\t}
  printf '"%s"' "${text//$'\n'/\\n}"
}

# transcript_line TYPE CONTENT_JSON
transcript_line() {
  printf '{"parentUuid":null,"type":"%s","uuid":"%s","timestamp":"%s","cwd":%s,"version":"%s","gitBranch":"main","message":{"role":"%s","content":%s}}\n' \
    "$1" "$RANDOM-$RANDOM-$RANDOM" "$(date -u +%Y-%m-%dT%H:%M:%S.000Z)" "$(json_string "$PWD")" "${HOST_VERSION:-2.1.358}" "$1" "$2"
}

user_says() { transcript_line user "$(json_string "$1")" >>"$TRANSCRIPT"; }

agent_says() {
  LAST_REPLY=$1
  transcript_line assistant "[{\"type\":\"text\",\"text\":$(json_string "$1")}]" >>"$TRANSCRIPT"
}

# agent_calls TOOL INPUT_JSON [OUTPUT [IS_ERROR]]
agent_calls() {
  local id=toolu_$RANDOM$RANDOM
  transcript_line assistant "[{\"type\":\"tool_use\",\"id\":\"$id\",\"name\":\"$1\",\"input\":$2}]" >>"$TRANSCRIPT"
  transcript_line user "[{\"type\":\"tool_result\",\"tool_use_id\":\"$id\",\"is_error\":${4:-false},\"content\":$(json_string "${3:-ok}")}]" >>"$TRANSCRIPT"
}

# payload EVENT [MORE_FIELDS]
payload() {
  printf '{"session_id":%s,"transcript_path":%s,"cwd":%s,"hook_event_name":"%s"%s}' \
    "$(json_string "$SESSION")" "$(json_string "$TRANSCRIPT")" "$(json_string "$PWD")" "$1" "${2:+,$2}"
}

# run_hooks EVENT INPUT: runs each command that hooks.json lists for the event. None may fail, or write to standard
# error unless HOOK_STDERR names a file for that.
run_hooks() {
  local command commands host=("CLAUDE_PLUGIN_ROOT=$PACKAGE" "CLAUDE_PROJECT_DIR=${PROJECT_DIR:-$PWD}")
  if is_resident hooks; then
    ask_runner hook "$PWD" "${ENVIRONMENT[@]}" "CLAWLIKE_PACKAGE=$PACKAGE" "${host[@]}" -- "$@" 2>>"$FAULTS" || note_fault "$1 exited with $?"
    assert_no_faults
    return
  fi
  commands=$(sed -n "/^    \"$1\"/,/^    \]/s/.*\"command\": \"//p" "$PACKAGE/hooks/hooks.json" | sed -E 's/"(, "timeout.*| }.*)//; s/\\"/"/g')
  [ -n "$commands" ] || note_fault "hooks.json has no command for $1"
  while IFS= read -r command; do
    isolated "${host[@]}" /bin/sh -c "$command" \
      < <(printf %s "$2" || true) 2>>"${HOOK_STDERR:-$FAULTS}" || { note_fault "$1 exited with $?"; return 1; }
  done <<<"$commands"
  assert_no_faults
}

hook() { run_hooks "$1" "$(payload "$@")"; }
session_start() { hook SessionStart "\"source\":\"${1:-startup}\""; }
session_end() { hook SessionEnd '"reason":"other"'; }
stop() { hook Stop "\"stop_hook_active\":${1:-false},\"last_assistant_message\":$(json_string "$LAST_REPLY")"; }

# turn PROMPT [REPLY]
turn() {
  user_says "$1"
  agent_says "${2:-Done.}"
  stop false
}

# json EXPRESSION: evaluates JavaScript over the JSON on standard input, which is `it`.
json() { evaluate "const it = JSON.parse(input); $1"; }

settle() { clawlike sync >/dev/null; }

settled_turn() {
  turn "$@"
  settle
}

session_file() { cat "$REPO/.clawlike/sessions/$SESSION.md"; }
committed_session() { git show "refs/clawlike/sessions:sessions/${SESSION:0:2}/$SESSION.md"; }

# lesson_field FIELD [FLAG...]: that field of each listed lesson, one to a line.
lesson_field() { clawlike lessons --json "${@:2}" | json "it.map((lesson) => lesson.$1).sort().join('\n')"; }

# What the hook outputs on standard input give the model. Like the host, it delivers no part over 10,000 characters.
delivered() {
  evaluate 'input.split("\n").filter(Boolean)
    .map((line) => JSON.parse(line).hookSpecificOutput?.additionalContext ?? "")
    .filter((part) => part.length <= 10000).join("\n")'
}

# snapshot [FOLDER]: the name and checksum of every file, to show that nothing changed.
snapshot() { find "${1:-$HOME}" -type f -exec cksum {} + | sort; }

# Every byte that the product has written or could have, with git's objects unpacked.
everything_stored() {
  find "$HOME" "$SANDBOX/tmp" -type f ! -path '*/.git/objects/*' ! -name '*.sample' -exec cat {} + | tr -d '\0'
  git cat-file --batch-all-objects --batch | tr -d '\0'
}
