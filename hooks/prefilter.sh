# shellcheck shell=bash
# Tells, without starting Node, that no guard can match a call. In any doubt the call goes to the full matcher.
# lib/guards/literals.ts picks the literals, and lib/recall/load-index.ts writes the lists.

# may_concern KIND TOOL: KIND is shell, edit, read or other, and TOOL the name or names that lessons have for it.
# The functions below read its $start, the folder in which the call starts, and its $words.
may_concern() {
  local list=other text=${payload:?} start=$PWD words
  [[ ${text:0:4096} == *"\"cwd\":\"$PWD\""* ]] || { payload_field cwd && start=${value:-}; }
  [[ ${text:0:2048} == *'"tool_name"'*'"tool_input"'* ]] && text=${text#*'"tool_name"'}
  if [ "$1" = shell ]; then
    list=bash
    split_words "${text:0:2048}"
  elif payload_field file_path; then
    words=("${value:-}")
  else
    split_words "${text:0:2048}"
  fi
  may_match "$list" "$1" "$text $2" || leads_elsewhere || may_weaken "$1" || refresh_is_due && return
  [ "$1" = shell ] && may_write "$text" && may_match writes "$1" "$text"
}

# Sets $plain to a short text without its quotes, which can split a word, as in n""pm. `${1//…}` takes quadratic time in bash 3.2.
unquote() {
  # shellcheck disable=SC2141 # the backslash is meant
  local IFS=$'\\"\'$'
  set -f
  # shellcheck disable=SC2086 # splitting is the point
  set -- $1
  IFS=''
  plain="$*"
  set +f
}

# Sets $spaced to a short piece of JSON with a space for each \n and \t, which would otherwise join the words on its two sides.
unescape() {
  # shellcheck disable=SC2141 # the backslash is meant
  local IFS=$'\\' piece follows=nothing
  spaced=''
  set -f
  for piece in $1; do
    case $follows:$piece in
      escape:) follows=backslash && continue ;;
      escape:[nrt]*) piece=" ${piece#?}" ;;
      # The shell's own: in \tee it quotes, and for printf it breaks the line.
      backslash:[nt]*) piece+=" ${piece#?}" ;;
    esac
    spaced+=$piece follows=escape
  done
  set +f
}

split_words() {
  local plain spaced IFS=$' \t\n;|()&<>,:=`{}'
  unescape "$1"
  unquote "$spaced"
  set -f
  # shellcheck disable=SC2206 # splitting is the point
  words=($plain)
  set +f
}

# is_ruled_out LIST: the list is current and whole, and has no guard. Otherwise it sets $reach and $tools, if the list can be trusted.
is_ruled_out() {
  local list=${cache:?}/prefilter-$1 folder whole mark=''
  for folder in "${lesson_folders[@]:?}" "${root:?}/.clawlike"; do
    [ "$list" -nt "$folder" ] || return 1
  done
  # A damaged list has a NUL, at which this read succeeds, or lacks its closing line.
  IFS= read -r -d '' whole <"$list" && return 1
  [[ ${whole:${#whole} > 80 ? -80 : 0} == *$'\n#'*$'\n' ]] || return 1
  # shellcheck disable=SC2094 # it is only read
  {
    read -r mark reach tools
    # Git's own files, which tell of a fetch or of a decision in another worktree.
    while IFS= read -r folder && [[ $folder == '#@'* ]]; do
      [ "$list" -nt "${folder#??}" ] || mark=''
    done
  } <"$list"
  [ "$mark" = '#clawlike-2' ] || reach='' tools=''
  [ "$reach" = nothing ]
}

# may_match LIST [KIND TEXT]
may_match() {
  local reach='' tools='' text=${3:-} start=${start:-$PWD} plain braces='[{][^"{} ]*,[^"{} ]*[}]'
  is_ruled_out "$1" && return 1
  [ "$tools" = edits ] && [ "$2" != edit ] && return 1
  [ "$reach" = literals ] || return 0

  # Spellings that hide a word: a JSON escape of a letter, $'…', a line continued in mid-word, and a wildcard or braces for a file.
  [[ $text == *'\u00'[2-7]* ]] && return 0
  [[ $2 == shell && ($text == *"\$'"* || $text == *[!\ ]'\\\n'*) ]] && return 0
  [[ $1 == writes && ${text:0:2048} == *'*'* ]] && return 0
  [[ $2 == shell && ${text:0:2048} =~ $braces ]] && return 0
  text+=" ${start#"${top:-$root}"}"
  if [ ${#text} -lt 2048 ]; then
    unquote "$text"
    LC_ALL=C grep -qiFf "$cache/prefilter-$1" <<<"$plain"
  else
    printf '%s\n' "$text" | LC_ALL=C tr -d "\\\\\"'\$" | LC_ALL=C grep -qiFf "$cache/prefilter-$1"
  fi 2>/dev/null
  [ $? -ne 1 ]
}

# Whether a command has a redirection into a file, or a word by which lib/guards/shell/files.ts knows that it writes.
may_write() {
  local word redirection='>+ *(&[^0-9-]|[^&>/ ]|/[^d]|/d[^e]|/de[^v]|/dev[^/]|/dev/shm)' writers=' rm unlink cp ln rsync install mv patch apply -delete touch truncate tee sed gsed perl awk dd curl wget '
  [[ ${#1} -ge 2048 || $1 == *'\u00'[2-7]* || $1 == *"\$'"* || $1 == *[!\ ]'\\\n'* || ($1 == *'>'* && $1 =~ $redirection) ]] && return
  for word in "${words[@]}"; do
    [[ $writers == *" ${word##*/} "* ]] && return
  done
  return 1
}

# Whether the call may act in another memory, or on a guarded file through a symlink. See lib/events/judge-calls.ts.
leads_elsewhere() {
  local path reach='' tools='' places=("${words[@]:0:100}")
  [ "$start" = "$PWD" ] || places+=("$start")
  for path in "${places[@]}"; do
    # shellcheck disable=SC2088 # it is the text that is looked for
    case $path in /*) ;; '~/'*) path=${HOME:-}${path#?} ;; ?*) path=$start/$path ;; esac
    while [[ -n $path && $root/ != "$path"/* ]]; do
      [[ -d $path/.clawlike && ! $path -ef $root ]] && return
      [[ -L $path && $path == "$root"/* ]] && ! { is_ruled_out writes && is_ruled_out other; } && return
      path=${path%/*}
    done
  done
  return 1
}

# may_weaken KIND: the person is asked before a mute, and before a change to a guard that has stopped this session.
may_weaken() {
  [[ $payload == *clawlike* ]] || return 1
  local own='clawlike(-code|\.cjs)?(@[[:alnum:].]*)?([^[:alnum:]/]|\\[nt])+' near='\.clawlike|clawlike(-code)?/lessons' fired
  if [ "$1" = shell ]; then
    [[ $payload == *mute* && $payload =~ ${own}mute ]] && return
    near+="|$own(edit|forget|reject|remember|accept|uninstall)"
  elif [ "$1" != edit ]; then
    return 1
  fi
  [[ $payload =~ $near ]] && payload_field session_id && [ -f "${store:?}/injected/${value:-}.jsonl" ] || return 1
  IFS= read -r -d '' fired <"$store/injected/$value.jsonl"
  [[ $fired == *'"how":"deny"'* || $fired == *'"how":"ask"'* ]]
}

# A long run of tool calls has no prompt at which to refresh the rules. Node dates a file for when to look again.
refresh_is_due() {
  local mark
  [[ $payload == *'"agent_id"'* ]] && return 1
  payload_field session_id
  mark=$cache/look-again/${value:-}
  [ -f "$mark" ] && payload_field transcript_path && [ "$value" -nt "$mark" ]
}
