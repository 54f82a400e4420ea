# shellcheck shell=dash disable=SC3013,SC2094 # every sh in use has -nt and -ef, and -nt writes nothing
# Tells, without starting Node, that no guard can match a call. In any doubt the call goes to the full matcher.
# lib/guards/literals.ts picks the literals, lib/recall/prefilter.ts writes their list, and prefilter.awk looks for them.

# may_have KIND: false only if the list is current, and no lesson is of that kind: errors or files.
may_have() {
  ! is_current || case " $kinds " in *" $1 "*) true ;; *) false ;; esac
}

# Whether the list is newer than the lessons' folders, and than git's files, which tell of a fetch or of another worktree's decision.
is_current() {
  local list="${cache:?}/prefilter" path
  [ -f "$list" ] && {
    IFS=' ' read -r path kinds && [ "$path" = '#clawlike' ] || return
    while IFS= read -r path && [ "$path" != end ]; do
      case $path in /*) ;; *) path=${root:?}/$path ;; esac
      [ "$list" -nt "$path" ] || [ ! -e "$path" ] || return
    done
    [ "$path" = end ]
  } <"$list"
}

# read_call [KIND TOOL]: prints what prefilter.awk makes of the payload on stdin. KIND is shell, edit, read or other, and TOOL
# the name or names that lessons have for it. Without an awk it prints nothing, and leaves stdin unread.
read_call() {
  LC_ALL=C exec awk -f "${package:?}/hooks/prefilter.awk" "${cache:?}/prefilter" "${top:-${root:?}}" "$PWD" "${1:-}" "${2:-}" 2>/dev/null
}

# may_concern REPORT: by what read_call printed. Sets $start to the folder in which the call starts.
may_concern() {
  local line session='' status=0 IFS='
'
  set -f
  for line in $1; do
    # shellcheck disable=SC2034 # read by pre-tool-use.sh
    case $line in
      c*) start=${line#c} ;;
      s*) session=${line#s} ;;
      # A long run of tool calls has no prompt at which to refresh the rules. Node dates a file for when to look again.
      t*) [ -f "$cache/look-again/$session" ] && [ "${line#t}" -nt "$cache/look-again/$session" ] && break ;;
      w) grep -Eqs '"how":"(deny|ask)"' "${store:?}/injected/$session.jsonl" && break ;;
      '?'*) leads_elsewhere "${line#?}" && break ;;
      =) status=1 && break ;;
      *) break ;;
    esac
  done
  set +f
  return $status
}

# Whether a path lies in another memory, or may lead to a guarded file through a symlink. See lib/events/judge-calls.ts.
leads_elsewhere() {
  local path="$1"
  while [ -n "$path" ]; do
    ! is_below "$path" "$root/" || return
    [ -d "$path/.clawlike" ] && [ ! "$path" -ef "$root" ] && return
    [ -L "$path" ] && is_below "$root" "$path" && may_have files && return
    case $path in */*) path=${path%/*} ;; *) return 0 ;; esac
  done
  return 1
}

# The same for a script that has read the payload: is_concerned [KIND TOOL]
is_concerned() {
  ! is_current || may_concern "$(printf %s "${payload:-}" | read_call "$@")"
}
