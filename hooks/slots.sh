# shellcheck shell=bash
# The envelope is delivered by numbered hook commands that run in parallel. Those with no part to give exit here.

# slot_has_work AUDIENCE NUMBER
slot_has_work() {
  local note=${cache:?}/envelope-$1.slots context=${root:?}/.clawlike/context used='' path bytes
  [ "$2" -eq 1 ] && return
  [ -f "$note" ] && read -r used <"$note"
  for path in "$context" "$context"/*.md "${lesson_folders[@]:?}"; do
    [ "$note" -nt "$path" ] || used=''
  done

  if [[ $used =~ ^[0-9]+$ ]]; then
    [ "$2" -le "$used" ] && return
    # A lesson that was edited in place leaves its folder's time alone. One spare slot looks for that.
    [ "$2" -eq $((used + 1)) ] && [ -n "$(find "${lesson_folders[@]}" -type f -newer "$note" 2>/dev/null)" ]
    return
  fi

  # The memory has changed, so go by its size, with room for markup and half-filled parts. The dots match UTF-16.
  bytes=$({
    find -L "$context" -maxdepth 1 -type f -size -9000k -print0
    LC_ALL=C find -L "${lesson_folders[@]}" -maxdepth 1 -type f -size -1100k -exec grep -ailE --null 't.?a.?r.?g.?e.?t' {} +
  } 2>/dev/null | xargs -0 cat 2>/dev/null | wc -c)
  [ $((($2 - 1) * 9000)) -lt $((3 * bytes + 8000)) ]
}
