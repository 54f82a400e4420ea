# Reads a tool call's payload, and says whether any guard can match its text. prefilter.sh runs it, and looks at the files that it names.
# Arguments: LIST TOP FOLDER KIND TOOL. With no KIND the payload is Claude Code's.
# It prints a mark and a value to a line:
#
#   c  the folder in which the call starts      !  the full matcher has to see the call
#   s  the session                              ?  a path that the call may act on
#   t  the main agent's transcript              w  the call may weaken a guard
#   =  the payload follows, as the shell cannot read it twice

BEGIN {
  list = ARGV[1]; top = ARGV[2]; start = ARGV[3]; kind = ARGV[4]; tool = ARGV[5]
  ARGC = 1
  # Past this many characters times literals, Node is quicker.
  MOST_WORK = 30000000
  # The words by which lib/guards/shell/files.ts knows that a command writes.
  WRITERS = " rm unlink cp ln rsync install mv patch apply -delete touch truncate tee sed gsed perl awk dd curl wget "
}

{ payload = payload $0 "\n" }

END {
  head = substr(payload, 1, 4096)
  if (field("cwd") != "") start = field("cwd")
  print "c" start
  print "s" field("session_id")
  if (!index(payload, "\"agent_id\"")) print "t" field("transcript_path")
  if (!readCall() || !readList() || mayMatch() || mayWeaken()) print "!"
  else printPlaces()
  printf "=\n%s", payload
}

# A string near the start of the payload, if it has no escapes.
function field(name,    found) {
  if (!match(head, "\"" name "\": *\"[^\"\\\\]*\"")) return ""
  found = substr(head, RSTART, RLENGTH - 1)
  sub(/^[^:]*: *"/, "", found)
  return found
}

function readCall(    name) {
  if (kind == "") {
    tool = field("tool_name")
    # A tool's own input may hold a "tool_name" too.
    if (tool == "" || head ~ /"tool_input".*"tool_name"/) return 0
    kind = tool ~ /^(Bash|Monitor|PowerShell)$/ ? "shell" : tool ~ /^(Edit|Write|MultiEdit|NotebookEdit)$/ ? "edit" : "other"
  }
  name = index(head, "\"tool_name\"")
  text = name && name < index(head, "\"tool_input\"") ? substr(payload, name + 11) : payload
  # Spellings that hide a word: a JSON escape of a letter, $'…', and a line continued in mid-word.
  isHidden = text ~ /\\u00[2-7]/ || (kind == "shell" && (index(text, "$'") || text ~ /[^ ]\\\\\\n/))
  if (kind != "shell" && (words[1] = field("file_path")) != "") wordCount = 1
  else splitWords(substr(text, 1, 2048))
  return 1
}

function splitWords(json,    broken) {
  gsub(/\\\\/, "\001", json)
  gsub(/\\[nrt]/, " ", json)
  # The shell's own backslash quotes in \tee, and for printf it breaks the line.
  broken = json
  if (gsub(/\001[nt]/, " ", broken)) json = json " " broken
  gsub(/[\001\\"'$]/, "", json)
  wordCount = split(json, words, /[ \t\n;|()&<>,:=`{}]+/)
}

# A table is a line: its name, its length, and its literals. Anything else is damage.
function readList(    line, name) {
  while ((getline line < list) > 0 && line != "end") continue
  while ((getline line < list) > 0) {
    if (line ~ /^#/) return "bash" in tables && "writes" in tables && "other" in tables && "edits" in tables
    name = substr(line, 1, index(line, " ") - 1)
    tables[name] = line
  }
  return 0
}

function mayMatch() {
  if (kind != "shell") return holdsLiteral(kind == "edit" ? "edits" : "other")
  isBraced = substr(text, 1, 2048) ~ /[{][^"{} ]*,[^"{} ]*[}]/
  return holdsLiteral("bash") || (mayWrite() && holdsLiteral("writes"))
}

function holdsLiteral(name,    literals, count, at) {
  count = split(tables[name], literals, " ")
  if (literals[2] != length(tables[name]) - length(name literals[2]) - 1 || tables[name] ~ /[^ -~]/) return 1
  if (count == 2) return 0
  # Braces or a wildcard may stand for any file.
  if (isHidden || isBraced || (name == "writes" && index(substr(text, 1, 2048), "*"))) return 1
  if (length(text) * count > MOST_WORK) return 1
  if (plain == "") {
    plain = tolower(text " " tool " " (index(start, top) == 1 ? substr(start, length(top) + 1) : start))
    # Quotes can split a word, as in n""pm.
    gsub(/[\\"'$]/, "", plain)
  }
  for (at = 3; at <= count; at++) if (index(plain, literals[at])) return 1
  return 0
}

function mayWrite(    at, program) {
  if (length(text) >= 2048 || isHidden || text ~ />+ *(&[^0-9-]|[^&>\/ ]|\/[^d]|\/d[^e]|\/de[^v]|\/dev[^\/]|\/dev\/shm)/) return 1
  for (at = 1; at <= wordCount; at++) {
    program = words[at]
    sub(/.*\//, "", program)
    if (program != "" && index(WRITERS, " " program " ")) return 1
  }
  return 0
}

# The person is always asked before a mute. See lib/events/weakening.ts.
function mayWeaken(    own, whole) {
  # In the lessons' own folder, a command need not name it.
  whole = text " " start
  if (!index(whole, "clawlike") || (kind != "shell" && kind != "edit")) return 0
  own = "clawlike(-code|\\.cjs)?(@[A-Za-z0-9.]*)?([^A-Za-z0-9/]|\\\\[nt])+"
  if (kind == "shell" && text ~ own "mute") return 1
  if (whole ~ /\.clawlike|clawlike(-code)?\/lessons/ || (kind == "shell" && text ~ own "(edit|forget|reject|remember|accept|uninstall)")) print "w"
  return 0
}

function printPlaces(    at, word) {
  print "?" start
  for (at = 1; at <= wordCount && at <= 100; at++) {
    word = words[at]
    if (word != "" && !seen[word]++) print "?" (word ~ /^\// ? word : word ~ /^~\// ? ENVIRON["HOME"] substr(word, 2) : start "/" word)
  }
}
