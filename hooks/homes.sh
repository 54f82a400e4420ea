# shellcheck shell=dash disable=SC2034
# The user's cache and settings folders, as in lib/base/homes.ts.

cache_home=${HOME:-}/.cache/clawlike-code
config_home=${HOME:-}/.config/clawlike-code
case ${XDG_CACHE_HOME:-} in /*) cache_home=$XDG_CACHE_HOME/clawlike-code ;; esac
case ${XDG_CONFIG_HOME:-} in /*) config_home=$XDG_CONFIG_HOME/clawlike-code ;; esac
