// Each script sends the words up to the cursor to "clawlike completion --answer", each ended by a NUL. It gets back
// one line for each offer: the word, a tab and what it means. Ids come from the repository, so they are never evaluated.

export const SCRIPTS = {
  bash: `_clawlike() {
  local word _
  COMPREPLY=()
  while IFS=$'\\t' read -r word _; do
    printf -v word %q "$word"
    COMPREPLY+=("$word")
  done < <(printf '%s\\0' "\${COMP_WORDS[@]:1:COMP_CWORD}" | "\${1/#\\~/$HOME}" completion bash --answer 2>/dev/null)
}
complete -o default -F _clawlike clawlike`,

  zsh: `#compdef clawlike
_clawlike() {
  local word meaning
  local -a offers
  printf '%s\\0' "\${(@Q)words[2,CURRENT-1]}" "\${(Q)PREFIX}" | \${~words[1]} completion zsh --answer 2>/dev/null |
    while IFS=$'\\t' read -r word meaning; do offers+=("\${word//:/\\\\:}\${meaning:+:$meaning}"); done
  compset -P '--[^=]#='
  if (( $#offers )); then _describe clawlike offers; else _files; fi
}
if [[ $funcstack[1] == _clawlike ]]; then _clawlike "$@"; else compdef _clawlike clawlike; fi`,
};

export type Shell = keyof typeof SCRIPTS;
