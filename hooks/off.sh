# shellcheck shell=bash
# Sourced in place of a hook's work under CLAWLIKE_DISABLE. The host's transcript outlasts the variable, so the session gets a
# mark that keeps it out of the memory later too (see lib/recording/off-spells.ts).

payload_field session_id
mark=${store:?}/unheard/${value:=}
# Outside git the store lies in the project, and may have arrived with it.
[[ $value =~ ^[A-Za-z0-9][A-Za-z0-9_-]*$ && ! -L ${store%/*} && ! -L $store && ! -L $store/unheard && ! -L $mark ]] || exit 0
[ -f "$mark" ] || [ ! -e "$mark" ] || exit 0
payload_field transcript_path
{ { [ -d "$store/unheard" ] || mkdir -p "$store/unheard"; } && printf '%s\n' "${host:?}" "$value" >"$mark"; } 2>/dev/null
exit 0
