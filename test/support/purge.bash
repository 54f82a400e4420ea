# shellcheck shell=bash
# For bats, after git.bash: a session to purge, and one that must survive it.

# Leaves the session `regretted` current.
two_sessions() {
  use_session kept
  turn 'Look at the tides'
  use_session regretted
  turn 'The codename is bluefinch'
  turn 'Say it again' 'It is bluefinch.'
  session_end
  settle
}

assert_purged() {
  refute_contains "$(everything_stored)" bluefinch
  assert_equal "$(found 'the tides')" 1
  git fsck --full --strict --no-dangling
}
