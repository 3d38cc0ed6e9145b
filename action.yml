name: skillcheck
description: Check CLAUDE.md, AGENTS.md and SKILL.md files against the code and its history.
branding:
  icon: check-circle
  color: green

inputs:
  paths:
    description: Files, folders or globs, one a line. By default, every instruction file.
    default: ""
  working-directory:
    description: The checkout to check.
    default: "."
  since:
    description: >-
      Report only what broke since this revision. With auto, that is a pull request's base;
      other events report everything. With none, everything is always reported.
    default: auto
  fail-on:
    description: The least severity that fails the step (error, warning or never).
    default: ""
  select:
    description: Run only these rules.
    default: ""
  ignore:
    description: Leave out these rules.
    default: ""
  roots:
    description: Other trees that the files describe, as NAME=DIR, one a line.
    default: ""
  config:
    description: A settings file.
    default: ""
  baseline:
    description: A file of accepted findings.
    default: ""
  strict:
    description: Whether to fail on names that the code lacks and nothing explains.
    default: "false"
  upstream:
    description: The project that this one is a fork of, as a folder or a revision.
    default: ""
  repair:
    description: Whether to output a patch with the safe fixes, and a body for its pull request.
    default: "false"
  agent:
    description: >-
      An installed agent (claude, codex or gemini) that reviews the files, and whose corrections
      join the repair. It is refused on a pull request.
    default: ""
  sarif-file:
    description: Also write a SARIF report here.
    default: ""
  fetch-history:
    description: Whether to fetch the history that a shallow checkout lacks.
    default: "true"
  python:
    description: The Python, 3.10 or newer, to install skillcheck with.
    default: python3

outputs:
  findings:
    description: The number of findings.
    value: ${{ steps.check.outputs.findings }}
  errors:
    description: The number of errors.
    value: ${{ steps.check.outputs.errors }}
  warnings:
    description: The number of warnings.
    value: ${{ steps.check.outputs.warnings }}
  verified:
    description: The number of claims that were verified.
    value: ${{ steps.check.outputs.verified }}
  unknown:
    description: The number of claims that could not be decided.
    value: ${{ steps.check.outputs.unknown }}
  sarif-file:
    description: The path of the SARIF report, if one was asked for.
    value: ${{ steps.check.outputs.sarif-file }}
  fixed:
    description: The number of findings that the repair corrects.
    value: ${{ steps.check.outputs.fixed }}
  patch-file:
    description: The path of the repair's patch, if there is anything to change.
    value: ${{ steps.check.outputs.patch-file }}
  body-file:
    description: The path of the body for that patch's pull request.
    value: ${{ steps.check.outputs.body-file }}

runs:
  using: composite
  steps:
    - id: check
      name: Run skillcheck
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/action.sh"
      env:
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_WORKING_DIRECTORY: ${{ inputs.working-directory }}
        INPUT_SINCE: ${{ inputs.since }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_SELECT: ${{ inputs.select }}
        INPUT_IGNORE: ${{ inputs.ignore }}
        INPUT_ROOTS: ${{ inputs.roots }}
        INPUT_CONFIG: ${{ inputs.config }}
        INPUT_BASELINE: ${{ inputs.baseline }}
        INPUT_STRICT: ${{ inputs.strict }}
        INPUT_UPSTREAM: ${{ inputs.upstream }}
        INPUT_REPAIR: ${{ inputs.repair }}
        INPUT_AGENT: ${{ inputs.agent }}
        INPUT_SARIF_FILE: ${{ inputs.sarif-file }}
        INPUT_FETCH_HISTORY: ${{ inputs.fetch-history }}
        INPUT_PYTHON: ${{ inputs.python }}
        PULL_REQUEST_BASE: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha }}
        PULL_REQUEST_HEAD: ${{ github.event.pull_request.head.sha }}
