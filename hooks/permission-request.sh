#!/usr/bin/env bash
# shellcheck source=hooks/common.sh
. "${0%/*}/common.sh"

run permission-request
