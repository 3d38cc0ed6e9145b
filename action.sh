#!/usr/bin/env bash
# The GitHub Action: install from this checkout, fetch history, run once.
set -euo pipefail

# -I keeps the checked repository, which is the current folder, off Python's import path.
environment="${RUNNER_TEMP:?}/skillcheck-environment"
# Windows keeps an environment's programs in Scripts.
interpreter() {
  if [[ -e "$environment/Scripts/python.exe" ]]; then echo "$environment/Scripts/python.exe"; else echo "$environment/bin/python"; fi
}
if [[ ! -e "$environment/installed-from" || "$(<"$environment/installed-from")" != "$GITHUB_ACTION_PATH" ]]; then
  "${INPUT_PYTHON:-python3}" -I -m venv "$environment"
  "$(interpreter)" -I -m pip install --quiet --disable-pip-version-check "$GITHUB_ACTION_PATH"
  printf '%s' "$GITHUB_ACTION_PATH" >"$environment/installed-from"
fi

cd -- "${INPUT_WORKING_DIRECTORY:-.}"
caveats=""

is_true() { [[ "$1" == [Tt][Rr][Uu][Ee] ]]; }
has_commit() { git rev-parse --quiet --verify --end-of-options "$1^{commit}" >/dev/null 2>&1; }
fetch() {
  is_true "${INPUT_FETCH_HISTORY:-true}" &&
    GIT_TERMINAL_PROMPT=0 git fetch --quiet --no-tags --no-recurse-submodules "$@" 2>/dev/null
}
holds() {
  # A shallow checkout of the test merge names its parents, though it lacks them.
  git merge-base --is-ancestor --end-of-options "$1" HEAD 2>/dev/null ||
    [[ "$(git cat-file commit HEAD 2>/dev/null)" == *$'\nparent '"$1"$'\nauthor '* ]]
}
refuse() {
  echo "::error title=skillcheck could not run::$1"
  exit 2
}

if [[ "$(git rev-parse --is-shallow-repository 2>/dev/null)" == true ]] &&
  ! fetch --unshallow origin "$(git rev-parse HEAD)"; then
  caveats+=$'the history was not fetched; give actions/checkout fetch-depth: 0\n'
fi

# Under pull_request_target the default checkout is the base. The pull request is then read from
# git's objects, so none of its files reaches the disk.
checked=HEAD
state=--tracked
if [[ "${GITHUB_EVENT_NAME:-}" == pull_request_target ]]; then
  head="${PULL_REQUEST_HEAD:-HEAD}"
  if ! holds "$head"; then
    has_commit "$head" || fetch --end-of-options origin "$head" ||
      refuse "the checkout does not hold the pull request, and it could not be fetched; use the pull_request event"
    checked="$head"
    state="--rev=$head"
  fi
  if [[ "$(git rev-parse "$checked")" == "${PULL_REQUEST_BASE:-}" ]]; then
    refuse "the checkout is the pull request's base, so there is nothing to compare; use the pull_request event"
  fi
fi

options=()
since="${INPUT_SINCE:-auto}"
case "${GITHUB_EVENT_NAME:-}" in
  pull_request* | merge_group)
    options+=(--untrusted)
    if [[ "$since" == auto ]]; then
      # The test merge's first parent is the base as it was merged; the event's may be older.
      if [[ "${GITHUB_REF:-}" == refs/pull/*/merge && "$(git rev-parse HEAD 2>/dev/null)" == "${GITHUB_SHA:-}" ]] && has_commit HEAD^2; then
        since=HEAD^1
      else
        since="${PULL_REQUEST_BASE:-origin/${GITHUB_BASE_REF:-HEAD}}"
      fi
    fi
    ;;
  push | schedule | workflow_dispatch) ;;
  *) options+=(--untrusted) ;;
esac

if [[ "$since" != auto && "$since" != none ]]; then
  if ! has_commit "$since" && fetch --end-of-options origin "${since#origin/}"; then
    since=FETCH_HEAD
  fi
  if git merge-base --end-of-options "$since" "$checked" >/dev/null 2>&1; then
    options+=("--since=$since")
  else
    caveats+=$'the base commit is not available, so every finding is reported, older ones too\n'
  fi
fi

option() { if [[ -n "$2" ]]; then options+=("$1=$2"); fi; }
option --fail-on "${INPUT_FAIL_ON:-}"
option --select "${INPUT_SELECT:-}"
option --ignore "${INPUT_IGNORE:-}"
option --config "${INPUT_CONFIG:-}"
option --baseline "${INPUT_BASELINE:-}"
option --upstream "${INPUT_UPSTREAM:-}"
if is_true "${INPUT_STRICT:-}"; then options+=(--strict); fi
option --output "${INPUT_SARIF_FILE:-}"
while read -r root; do option --root "$root"; done <<<"${INPUT_ROOTS:-}"
options+=("$state" --)
while read -r path; do
  if [[ -n "$path" ]]; then options+=("$path"); fi
done <<<"${INPUT_PATHS:-}"

repair=""
if is_true "${INPUT_REPAIR:-}" || [[ -n "${INPUT_AGENT:-}" ]]; then
  repair="$(mktemp -d "$RUNNER_TEMP/skillcheck-repair.XXXXXX")"
fi

SKILLCHECK_CAVEATS="$caveats" SKILLCHECK_REPAIR_FOLDER="$repair" SKILLCHECK_AGENT="${INPUT_AGENT:-}" \
  exec "$(interpreter)" -I -m skillcheck.frontends.github_action "${options[@]}"
