"""The tree lacks a name, and nothing explains why.

No rule can tell an invented name from an example or another project's name, but whoever wrote it
can. So every run counts these names, and only `--strict` reports them. The same goes for a name
against which the evidence falls short of proof. Correct the name, or account for it: answer
`skillcheck review --names`, add an ignore comment, or list it in a pack.

`select` keeps the questions of the rules that it names. Select this rule alone to get all of them.

Reported under `--strict`, if no code has `trace_calls`:

    Wrap the function with `trace_calls()` to see its arguments.

Right:

    Wrap the function with `functools.wraps()` to keep its name.
"""
