# shellcheck shell=bash
# Sourced in place of a hook's work after `uninstall`. If an agent ran that, the end of its turn tells the user.

if [[ ($0 == */stop.sh || ${wired_event:-} == turn-end) && -f ${store:?}/off-untold && ! -L ${store%/*} && ! -L $store ]] && rm "$store/off-untold" 2>/dev/null; then
  tell 'clawlike: The agent ran \"clawlike uninstall\", so memory and guards are off here. Undo: clawlike init'
fi
exit 0
