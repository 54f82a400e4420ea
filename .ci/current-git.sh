#!/usr/bin/env bash
# Runs the tests that depend on git once more, on conda-forge's build, which is years ahead of a stable distribution's.
set -euo pipefail
cd "$(dirname "$0")/.."

not_run() {
  echo "NOT RUN: the git suites on a current git, as $1. They have run only on $(git --version)." >&2
  exit 0
}

conda=$(command -v micromamba || command -v mamba || command -v conda) || not_run 'there is no micromamba, mamba or conda'
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
"$conda" create --quiet --yes --prefix "$folder/env" --override-channels --channel conda-forge 'git>=2.54' ||
  not_run 'conda-forge gave none'

# Its other programs, such as curl and perl, stay off PATH.
mkdir "$folder/bin"
ln -s "$folder/env/bin/git" "$folder/bin/git"
echo "The git suites on $("$folder/bin/git" --version)"
TEST_GIT=$folder/bin npm test -- test/git/ test/sharing/ test/trust/ lessons/journal lessons/nested recording/modes \
  upkeep/purge upkeep/redact commands/history guards/check-changes
