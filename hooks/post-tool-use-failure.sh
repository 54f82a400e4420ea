#!/usr/bin/env bash
# shellcheck source=hooks/common.sh
. "${0%/*}/common.sh"
# shellcheck source=hooks/prefilter.sh
. "$package/hooks/prefilter.sh"

may_have errors || exit 0
run post-tool-use-failure
