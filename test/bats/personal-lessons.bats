#!/usr/bin/env bats

setup() {
  load ../support/sandbox
  make_sandbox
  make_memory
}

teardown() { close_sandbox; }

scope_of() { clawlike lessons --json | json "it.find(({ id }) => id.startsWith('$1')).scope"; }

@test "a forgotten lesson comes back in the scope that it had" {
  for scope in personal global team; do
    clawlike remember "Keep $scope notes short" --scope "$scope"
    clawlike forget "keep-$scope"
    clawlike accept "keep-$scope"
    assert_equal "$(scope_of "keep-$scope")" "$scope"
  done
  refute_contains "$(git log -p)" 'personal notes'
}

@test "a team lesson replaces a personal one without naming it, and that one comes back as personal" {
  clawlike remember 'Use yarn, never bun' --scope personal
  clawlike remember 'Use bun, never yarn'
  assert_equal "$(clawlike lessons --json | json 'it.map(({ text }) => text).join()')" 'Use bun, never yarn'
  clawlike accept use-yarn
  assert_equal "$(scope_of use-yarn)" personal
  refute_contains "$(git log -p)" use-yarn
}
