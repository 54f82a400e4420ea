#!/bin/sh
# shellcheck shell=dash disable=SC3013
# This runs before every call, and most match nothing. Starting bash takes as long as finding that out, so the host's own sh
# reads this file, with its path as $1. It can also be run. Anything unusual is left to tool-use.sh.

package=${1:-$0}
case $package in /*) ;; *) package=$PWD/$package ;; esac
package=${package%/*/*} session_folder=${CLAUDE_PROJECT_DIR:-} folder=$PWD
unset CDPATH
# shellcheck source=hooks/project.sh
. "$package/hooks/project.sh"
# shellcheck source=hooks/homes.sh
. "$package/hooks/homes.sh"
# shellcheck source=hooks/prefilter.sh
. "$package/hooks/prefilter.sh"

if [ -z "${COPILOT_PROJECT_DIR:-}${PLUGIN_ROOT:-}${CURSOR_VERSION:-}${CLAWLIKE_DISABLE:-}" ] && find_project "$folder" &&
  [ ! -e "$store/off" ] && cache=$cache_home/projects$root/@ && is_current && report=$(read_call); then
  may_concern "$report"
  status=$? checked=''
  # The project was found from this process's folder, which the host makes the call's.
  if [ "$start" -ef "$folder" ]; then
    [ $status = 0 ] || exit 0
    checked=checked
  fi
  printf '%s\n' "${report#*"
=
"}" | LC_ALL=C bash "$package/hooks/tool-use.sh" 1 "$checked"
  exit 0
fi
cd -- "$folder" 2>/dev/null || :
exec bash "$package/hooks/tool-use.sh"
