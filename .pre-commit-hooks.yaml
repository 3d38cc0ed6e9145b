# A change to the code breaks untouched documents, and pre-commit passes no deleted file.
# So each hook always runs, and takes no file names.
# pre-commit hides what a passing hook prints, such as unaccounted names, unless it is verbose.
- id: skillcheck
  name: skillcheck
  description: Check every agent instruction file against the code.
  entry: skillcheck verify --tracked --pre-push
  language: python
  always_run: true
  pass_filenames: false
  verbose: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0

- id: skillcheck-staged
  name: skillcheck (what this commit breaks)
  description: Report the claims that this commit makes false, and list the names that it leaves unaccounted.
  entry: skillcheck verify --staged --since HEAD
  language: python
  always_run: true
  pass_filenames: false
  verbose: true
  stages: [pre-commit, manual]
  minimum_pre_commit_version: 3.2.0

- id: skillcheck-fix
  name: skillcheck (fix)
  description: Apply the fixes that history proves, and report what is left.
  entry: skillcheck verify --tracked --fix
  language: python
  always_run: true
  pass_filenames: false
  stages: [pre-commit, manual]
  minimum_pre_commit_version: 3.2.0
