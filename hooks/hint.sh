#!/bin/sh
# Written by "clawlike init --hint". In a clone where clawlike-code is not set up, it says so when Claude Code starts, and gives
# the agent the memory in .clawlike/ as text. It writes nothing. CLAWLIKE_DISABLE=1 silences it.

cat >/dev/null
cd "${CLAUDE_PROJECT_DIR:-.}" || exit 0
case ${CLAWLIKE_DISABLE:-} in '' | 0 | [Ff][Aa][Ll][Ss][Ee] | [Nn][Oo] | [Oo][Ff][Ff]) ;; *) exit 0 ;; esac
[ -d .clawlike/context ] && [ ! -L .clawlike ] && [ ! -d .claude/clawlike ] || exit 0
# Settings that name the plugin have switched it on, or off on purpose. A worktree has the main checkout's.
grep -qs '"clawlike-code@' .claude/settings.local.json "${CLAUDE_CONFIG_DIR:-${HOME:-}/.claude}/settings.json" && exit 0
common=$(git rev-parse --git-common-dir 2>/dev/null)
# However it was loaded, its hooks leave this folder. A command alone does not.
[ -d "$common/clawlike/injected" ] || grep -qs '"clawlike-code@' "$common/../.claude/settings.local.json" && exit 0

step='Install clawlike-code from its git repository, and run'
command -v clawlike >/dev/null && step=Run

# No symlink is followed. Claude Code delivers 10,000 characters.
find .clawlike/context .clawlike/lessons -maxdepth 1 -type f -name '*.md' 2>/dev/null | LC_ALL=C sort | LC_ALL=C awk -v step="$step" '
  function add(line) {
    if (length(text) + length(line) > 9000) { isCut = 1; return }
    gsub(/\\/, "&&", line); gsub(/"/, "\\\"", line); gsub(/[[:cntrl:]]/, " ", line)
    text = text line "\\n"
  }
  {
    file = $0; isLesson = file ~ /^.clawlike\/lessons/; opening = isLesson ? "- " : ""
    number = inFields = inComment = inPending = 0; heading = ""
    while (!isCut && (getline line < file) > 0) {
      sub(/[ \t\r]+$/, "", line)
      if (++number == 1) sub(/^\357\273\277/, "", line)
      if (line == "---" && (number == 1 || inFields)) { inFields = !inFields; continue }
      # A lesson that enforces a line of an instruction file says nothing new.
      if (inFields && isLesson && (line ~ /^enforces:/ || line ~ /^status:./ && tolower(line) !~ /^status:[^a-z]*active([^a-z]|$)/)) break
      if (line ~ /^## /) inPending = line ~ /Pending Lessons/
      if (line ~ /^ *<!--/) inComment = 1
      isHidden = inFields || inPending || inComment || line == ""
      if (line ~ /-->/) inComment = 0
      if (isHidden) continue
      if (line ~ /^# /) { heading = line; continue }
      if (heading != "") add(heading)
      if (isLesson && !listed++) add("# Lessons")
      add(opening line)
      heading = ""; if (isLesson) opening = "  "
    }
    close(file)
  }
  END {
    printf "{\"systemMessage\":\"This repository keeps rules for coding agents in .clawlike/. Your agent has them as text, but nothing checks them or learns new ones. %s: clawlike init\"", step
    if (isCut) text = text "The rest is in .clawlike/context/ and .clawlike/lessons/."
    if (text != "") printf ",\"hookSpecificOutput\":{\"hookEventName\":\"SessionStart\",\"additionalContext\":\"The rules and facts of this project, from .clawlike/:\\n%s\"}", text
    print "}"
  }'
