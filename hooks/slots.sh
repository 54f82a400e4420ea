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

# slot_has_work AUDIENCE NUMBER
slot_has_work() {
  local count=${cache:?}/envelope-$1.slots context=${root:?}/.clawlike/context used='' bytes
  [ "$2" -eq 1 ] && return
  [ -f "$count" ] && read -r used <"$count"
  if [[ $used =~ ^[0-9]{1,3}$ ]]; then
    [ "$2" -le "$used" ] && return
    # shellcheck disable=SC2094 # it is only read
    { read -r _ && grounds_hold "$count"; } <"$count" && return 1
  fi

  # The memory has changed, so go by its size, with room for markup, half-filled parts and the recap.
  bytes=$(export LC_ALL=C && memory_text "$context" 2>/dev/null | wc -c)
  [ $((($2 - 1) * 9000)) -lt $((3 * bytes + 13000)) ]
}

# read_cached_part AUDIENCE NUMBER: sets $output. Fails unless the part was made from this memory with these settings.
read_cached_part() {
  local made_for part=$cache/envelope-$1.$2
  [ -f "$part" ] && [ -z "${borrowed:-}" ] || return
  # shellcheck disable=SC2094 # it is only read
  { read -r made_for && IFS= read -r output && grounds_hold "$part"; } <"$part" || return
  [ "$made_for" = "${#output}:${CLAWLIKE_MAX_TOKENS:-}" ]
}

# Prints about as many bytes as the envelope can hold for this memory.
memory_text() {
  # A name stands in the envelope twice. The marks grow when they are escaped, or their value is redacted.
  find -L "$1" -maxdepth 1 -type f -size -9000k -print -print -exec cat {} + | sed 's/["<>=]/......../g'
  # Only a lesson with a target is loaded. The dots match UTF-16.
  find -L "${lesson_folders[@]:?}" -maxdepth 1 -type f -size -1100k -exec grep -ailE 't.?a.?r.?g.?e.?t' {} + |
    tr '\n' '\0' | xargs -0 sh -c 'echo "$@"; cat -- "$@" </dev/null' sh
}
