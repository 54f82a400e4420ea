# shellcheck shell=bash disable=SC2034
# Gemini CLI's side of other-host.sh. lib/hosts/gemini/tools.ts names tools in the same way.

# A `cd` does not last there, so the payload's cwd is always the session's.
session_folder=''
wiring=.gemini/settings.json

classify_tool() {
  kind=other tool=$1
  case $1 in
    run_shell_command) kind=shell tool=Bash ;;
    write_file) kind=edit tool=Write ;;
    replace) kind=edit tool=Edit ;;
    read_file | read_many_files) kind=read tool=Read ;;
    grep_search) kind=read tool=Grep ;;
    glob | list_directory) kind=read tool=Glob ;;
    invoke_agent) tool=Agent ;;
    activate_skill) tool=Skill ;;
    web_fetch) tool=WebFetch ;;
    google_web_search) tool=WebSearch ;;
    mcp_*) add_mcp_names "${1#mcp_}" _ ;;
  esac
}

# A command that fails is reported as a success, with a line that gives its exit code.
has_failed() {
  [[ ${payload:?} == *'\nExit Code: '[1-9]* || $payload == *'\nSignal: '* ]]
}
