#!/usr/bin/env bash
# Usage: clawlike hook HOST EVENT    What `init --agent` wires, with the host's payload on standard input.

if [ $# -ne 2 ] || [ -t 0 ]; then
  echo 'clawlike: "hook HOST EVENT" is for an agent to run. "clawlike init --agent NAME" wires it.' >&2
  exit 2
fi
# `doctor` asks which copy the wiring reaches.
if [ "$2" = doctor ]; then
  [ -f "${0%/*}/hosts/$1.sh" ] && printf '%s\n' "${0%/hooks/*}"
  exit
fi
# shellcheck disable=SC2034 # read by other-host.sh
wired_host=$1 wired_event=$2
# shellcheck source=hooks/common.sh
. "${0%/*}/common.sh"
