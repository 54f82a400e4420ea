# shellcheck shell=bash
# The envelope is delivered by numbered hook commands that run in parallel. Each prints the part that was left for it in the
# cache, or has none, and needs Node only if the memory has changed. lib/envelope/cached-parts.ts writes what is read here.

# grounds_hold FILE: reads the rest of that file, which says what it rests on.
grounds_hold() {
  local line link='' present=() changed
  while IFS= read -r line; do
    case $line in
      @*) link=${line#@} ;;
      +*) [ "${link:-${line#+}}" -ef "${line#+}" ] && present+=("${line#+}") && link='' ;;
      -*) [ ! -e "${line#-}" ] ;;
      '>'*) [ -e "${line#>}" ] && [ ! "$1" -nt "${line#>}" ] ;;
      '<'*) [ "$1" -nt "${line#<}" ] ;;
      =*) [ "${package:?}" -ef "${line#=}" ] ;;
      end)
        # `mv` and `cp -p` keep a file's own time, so its change time is checked. A find that fails has vouched for nothing.
        changed=$(exec find -L "${present[@]}" -maxdepth 1 ! -name 'sessions' ! -name 'local' -cnewer "$1" 2>/dev/null) && [ -z "$changed" ]
        return
        ;;
      *) false ;;
    esac || return 1
  done
  return 1
}

# first_slot: starts a session, and exits.
first_slot() {
  count=${cache:?}/envelope-session.slots lock=$cache/building.session${borrowed:-}
  trap '[ ! -d "$lock" ] || rmdir "$lock" 2>/dev/null' EXIT
  # shellcheck disable=SC2034 # read by run.sh
  meanwhile=vouch_or_claim
  run session-start 1
}

# If no lesson has changed since the parts were left, prints the stamp that they had then. That spares Node a look at each file.
vouch_or_claim() {
  local used stamp
  if cd -- "${root:?}" && read_count "$count" ''; then [ -n "${borrowed:-}" ] || printf '=%s\n' "$stamp"; else claim_rendering; fi
}

# When the memory has changed, one slot renders it, and the others wait for that rather than each starting Node.
claim_rendering() {
  [ -d "$cache" ] || mkdir -p "$cache" 2>/dev/null
  [ ! -d "$lock" ] && mkdir "$lock" 2>/dev/null || return
  [ ! -f "$count" ] || : >"$count"
}

# later_slot AUDIENCE NUMBER PROGRAM: prints that slot's part, if it has one, and exits.
later_slot() {
  local count=${cache:?}/envelope-$1.slots lock=$cache/building.$1${borrowed:-} used='' stamp is_new='' waited=0
  cd -- "${root:?}" || exit 0
  # A part's grounds include those of the count.
  read_cached_part "$1" "$2" '' && printf '%s\n' "$output" && exit 0
  if ! read_count "$count" ''; then
    # A session's first slot starts Node anyway, so it gets the first chance.
    [ "$1" != session ] || [ -d "$lock" ] || sleep 0.03
    if claim_rendering; then
      (run "$3" "$2")
      rmdir "$lock" 2>/dev/null
      exit 0
    fi
    while [ -d "$lock" ] && [ $((waited += 1)) -le 100 ]; do sleep 0.03; done
    # Its holder was killed, or is so slow that waiting gains nothing.
    [ "$waited" -le 100 ] || { rmdir "$lock" 2>/dev/null; run "$3" "$2"; }
    [ "$waited" -gt 0 ] && is_new=1
    read_count "$count" "$is_new" || run "$3" "$2"
    read_cached_part "$1" "$2" "$is_new" && printf '%s\n' "$output" && exit 0
  fi
  [ "$2" -gt "$used" ] && exit 0
  run "$3" "$2"
}

# Times are compared by a file's path, which another process may give to a newer file meanwhile. So what holds is read again.

# read_count FILE IS_NEW: sets $used to the number of parts and $stamp to the lessons', unless the memory has changed since.
read_count() {
  local again
  # shellcheck disable=SC2094 # it is only read
  [ -f "$1" ] && { read -r used stamp && [[ $used =~ ^[0-9]{1,3}$ ]] && { [ -n "$2" ] || grounds_hold "$1"; }; } <"$1" || return
  read -r again <"$1" && [ "$again" = "$used${stamp:+ $stamp}" ]
}

# read_cached_part AUDIENCE NUMBER IS_NEW: sets $output. Fails unless the part was made from this memory with these settings.
read_cached_part() {
  local made_for again part=$cache/envelope-$1.$2
  [ -f "$part" ] && [ -z "${borrowed:-}" ] || return
  # shellcheck disable=SC2094 # it is only read
  { read -r made_for && IFS= read -r output && { [ -n "$3" ] || grounds_hold "$part"; }; } <"$part" || return
  { read -r _ && IFS= read -r again; } <"$part" && [ "$again" = "$output" ] && [ "$made_for" = "${#output}:${CLAWLIKE_MAX_TOKENS:-}" ]
}
