# shellcheck shell=bash
# Tells, without starting Node, that no guard can match a call. In any doubt the call goes to the full matcher.
# lib/guards/literals.ts picks the literals, and lib/recall/load-index.ts writes the lists.

# may_match LIST TOOL
may_match() {
  local list=${cache:?}/prefilter-$1 folder whole mark='' reach='' tools='' text=${payload:?}
  for folder in "${lesson_folders[@]:?}" "${root:?}/.clawlike"; do
    [ "$list" -nt "$folder" ] || return 0
  done
  # shellcheck disable=SC2094 # it is only read
  {
    read -r mark reach tools
    # Git's own files, which tell of a fetch or of a decision in another worktree.
    while IFS= read -r folder && [[ $folder == '#@'* ]]; do
      [ "$list" -nt "${folder#??}" ] || return 0
    done
  } <"$list"
  [ "$mark" = '#clawlike' ] || return 0
  # A damaged list has a NUL, at which this read succeeds, or lacks its closing line.
  IFS= read -r -d '' whole <"$list" && return 0
  [[ ${whole:${#whole} > 80 ? -80 : 0} == *$'\n#'*$'\n' ]] || return 0
  [ "$reach" = nothing ] && return 1
  if [ "$tools" = edits ]; then
    case $2 in Edit | Write | MultiEdit | NotebookEdit) ;; *) return 1 ;; esac
  fi
  [ "$reach" = literals ] || return 0

  # Spellings that hide a word: a JSON escape of a letter, $'…', and a line continued in mid-word.
  [[ $text == *'\u00'[2-7]* ]] && return 0
  if [ "$1" = bash ]; then
    [[ $text == *"\$'"* || $text == *[!\ ]'\\\n'* ]] && return 0
    [[ ${text:0:2048} == *'"tool_name"'*'"tool_input"'* ]] && text=${text#*'"tool_name"'}
  else
    text+=$PWD
  fi
  # Quotes can split a word, as in n""pm. bash takes quadratic time to remove them from a long text.
  if [ ${#text} -lt 2048 ]; then
    LC_ALL=C grep -qFf "$list" <<<"${text//[\\\"\'\$]/}"
  else
    printf '%s\n' "$text" | LC_ALL=C tr -d "\\\\\"'\$" | LC_ALL=C grep -qFf "$list"
  fi 2>/dev/null
  [ $? -ne 1 ]
}

# may_weaken LIST TOOL: the person is asked before a mute, and before a change to a guard that has stopped this session.
may_weaken() {
  [[ $payload == *clawlike* ]] || return 1
  local own='clawlike(-code|\.cjs)?(@[[:alnum:].]*)?([^[:alnum:]/]|\\[nt])+' near='\.clawlike|clawlike(-code)?/lessons' fired
  if [ "$1" = bash ]; then
    [[ $payload == *mute* && $payload =~ ${own}mute ]] && return
    near+="|$own(edit|forget|reject|remember|accept|uninstall)"
  else
    case $2 in Edit | Write | MultiEdit | NotebookEdit) ;; *) return 1 ;; esac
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
