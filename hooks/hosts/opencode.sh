# shellcheck shell=bash disable=SC2034
# OpenCode's side of other-host.sh. lib/hosts/opencode/tools.ts names tools in the same way.

# The plugin always gives the folder in which the client started.
session_folder=''
wiring=.opencode/plugins/clawlike.js

classify_tool() {
  kind=other tool=$1
  case $1 in
    bash) kind=shell tool=Bash ;;
    write) kind=edit tool=Write ;;
    edit) kind=edit tool=Edit ;;
    apply_patch) kind=edit tool='Edit Write' ;;
    read) kind=read tool=Read ;;
    grep) kind=read tool=Grep ;;
    glob) kind=read tool=Glob ;;
    task) tool=Agent ;;
    skill) tool=Skill ;;
    webfetch) tool=WebFetch ;;
    websearch) tool=WebSearch ;;
  esac
  # The prefilter next looks at when the transcript has changed, and a busy database is written through its log.
  payload_field transcript_path && [ -f "${value:=}-wal" ] && say_field transcript_path "$value-wal"
}

# The plugin tells only of failures.
has_failed() { true; }
