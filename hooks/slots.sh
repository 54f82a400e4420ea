# shellcheck shell=bash
# The envelope is delivered by numbered hook commands that run in parallel. Each prints the part that was left for it in the
# cache, or has none, and needs Node only if the memory has changed. lib/context/slot-notes.ts writes what is read here.

# shellcheck source=hooks/late.sh
. "${package:?}/hooks/late.sh"

# slot_has_work AUDIENCE NUMBER
slot_has_work() {
  local note=${cache:?}/envelope-$1.slots context=${root:?}/.clawlike/context used='' bytes
  [ "$2" -eq 1 ] && return
  [ -f "$note" ] && read -r used <"$note"
  if [[ $used =~ ^[0-9]{1,3}$ ]]; then
    [ "$2" -le "$used" ] && return
    { read -r _ && note_holds; } <"$note" && ! changed_since "$note" "${lesson_folders[@]:?}" && return 1
  fi

  # The memory has changed, so go by its size, with room for markup, half-filled parts and the recap.
  bytes=$(export LC_ALL=C && memory_text "$context" 2>/dev/null | wc -c)
  [ $((($2 - 1) * 9000)) -lt $((3 * bytes + 13000)) ]
}

# read_cached_part AUDIENCE NUMBER: sets $output and $note. Fails unless the part was made from this memory with these settings.
read_cached_part() {
  local made_for
  note=$cache/envelope-$1.$2
  [ -f "$note" ] && [ -z "${borrowed:-}" ] || return
  { read -r made_for && IFS= read -r output && note_holds; } <"$note" || return
  [ "$made_for" = "${#output}:${CLAWLIKE_MAX_TOKENS:-}" ] || return
  ! changed_since "$note" "${lesson_folders[@]}"
}

# Prints about as many bytes as the envelope can hold for this memory.
memory_text() {
  # A name stands in the envelope twice. The marks grow when they are escaped, or their value is redacted.
  find -L "$1" -maxdepth 1 -type f -size -9000k -print -print -exec cat {} + | sed 's/["<>=]/......../g'
  # Only a lesson with a target is loaded. The dots match UTF-16.
  find -L "${lesson_folders[@]:?}" -maxdepth 1 -type f -size -1100k -exec grep -ailE 't.?a.?r.?g.?e.?t' {} + |
    tr '\n' '\0' | xargs -0 sh -c 'echo "$@"; cat -- "$@" </dev/null' sh
}
