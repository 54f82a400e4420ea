# shellcheck shell=bash disable=SC2034
# The user's cache and settings folders, as in lib/base/homes.ts.

cache_home=${HOME:-}/.cache/clawlike-code
config_home=${HOME:-}/.config/clawlike-code
if [[ ${XDG_CACHE_HOME:-} == /* ]]; then cache_home=$XDG_CACHE_HOME/clawlike-code; fi
if [[ ${XDG_CONFIG_HOME:-} == /* ]]; then config_home=$XDG_CONFIG_HOME/clawlike-code; fi
