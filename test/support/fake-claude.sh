#!/usr/bin/env bash
# Stands in for `claude`. It records each call in $FAKE_MODEL, runs $FAKE_MODEL/before if there is one, and prints the
# answer that the test has left for the call's purpose.

if [ "$1" = plugin ]; then
  echo "$*" >>"$FAKE_MODEL/plugin"
  [ ! -f "$FAKE_MODEL/plugin-error" ] || { cat "$FAKE_MODEL/plugin-error" >&2 && exit 1; }
  exit 0
fi

purpose=classifier
[[ $* == *'"summary":'* ]] && purpose=summary
cat >"$FAKE_MODEL/$purpose.prompt"
cat "$FAKE_MODEL/$purpose.prompt" >>"$FAKE_MODEL/prompts"
printf '%s\n' "$@" >"$FAKE_MODEL/arguments"
env >"$FAKE_MODEL/environment"
echo "$purpose" >>"$FAKE_MODEL/calls"

# shellcheck source=/dev/null
[ ! -f "$FAKE_MODEL/before" ] || . "$FAKE_MODEL/before"
cat "$FAKE_MODEL/$purpose.answer"
! grep -q '"is_error":true' "$FAKE_MODEL/$purpose.answer"
