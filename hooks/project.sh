# shellcheck shell=dash
# Finds the project with the builtins of sh alone, by the same rule as lib/context/find-project.ts.

is_below() {
  case $2 in "$1"/*) true ;; *) false ;; esac
}

# Sets $here (the real path), and $top and $common (the worktree and its common git folder; empty outside git).
find_repository() {
  local line git_dir
  here=$1 top='' common=''
  # The host may have removed a worktree before SessionEnd.
  while [ -n "$here" ] && [ ! -d "$here" ]; do here=${here%/*}; done
  cd -P -- "${here:-/}" 2>/dev/null || return
  here=$PWD top=$PWD
  while [ -n "$top" ] && [ ! -f "$top/.git" ] && [ ! -e "$top/.git/HEAD" ]; do top=${top%/*}; done
  [ -n "$top" ] || return 0
  common=$top/.git
  [ -f "$common" ] || return 0
  read -r line <"$common"
  git_dir=${line#gitdir: }
  cd -P -- "$top" && cd -P -- "${git_dir%[[:cntrl:]]}" 2>/dev/null || return 0
  [ -f commondir ] && { read -r line <commondir; cd -P -- "$line" 2>/dev/null || return 0; }
  common=$PWD
}

# Sets $root to the nearest folder from $1 up to $2 that holds a memory.
find_memory() {
  root=$1
  while [ -n "$root" ] && { [ -L "$root/.clawlike" ] || [ ! -d "$root/.clawlike/context" ]; }; do
    [ "$root" = "$2" ] && return 1
    root=${root%/*}
  done
  [ -n "$root" ]
}

# The same for a folder that has a memory on another branch. See lib/project/places.ts.
find_place() {
  local place rest
  [ -n "$common" ] && [ -d "$common/clawlike" ] || return
  root=$here
  # A store from before there were places names none, so Node has to look.
  [ -d "$common/clawlike/places" ] || return 0
  while :; do
    rest=${root#"$top"}/ place=''
    while rest=${rest#*/} && [ -n "$rest" ]; do place=$place${place:+%}${rest%%/*}; done
    [ -f "$common/clawlike/places/@$place/place.json" ] && return
    [ "$root" != "$top" ] || return
    root=${root%/*}
  done
}

# Sets $root, $store and $borrowed for a session that is now in $1, or fails if it has no memory.
find_project() {
  local home="${session_folder:-$1}" home_common home_path checked_out
  borrowed=''
  find_repository "$home" || return
  if [ "$1" != "$home" ]; then
    home_common=$common home_path=$here
    find_repository "$1"
    if [ "$common" != "$home_common" ] || { [ -z "$common" ] && ! is_below "$home_path" "$here"; }; then find_repository "$home"; fi
  fi
  if find_memory "$here" "$top"; then
    # A branch can be older than a nested memory, and have the one above it.
    checked_out=$root
    if [ "$root" != "$here" ] && [ -d "$common/clawlike/places" ] && find_place && is_below "$checked_out" "$root"; then
      borrowed=1
    else
      root=$checked_out
    fi
  else
    { [ "${common##*/}" = .git ] && [ "$common" != "$top/.git" ] && find_memory "${common%/.git}${here#"$top"}" "${common%/.git}"; } ||
      find_place || return
    # shellcheck disable=SC2034 # read by slots.sh
    borrowed=1
  fi
  cd -- "$here" || return
  store=${common:+$common/clawlike}
  store=${store:-$root/.clawlike/local}
}
