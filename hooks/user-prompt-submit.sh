#!/usr/bin/env bash
# shellcheck source=hooks/common.sh
. "${0%/*}/common.sh"

check_lessons
run user-prompt-submit
