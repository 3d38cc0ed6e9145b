"""The text says something that holds in the upstream project, and not in this fork.

It runs with `--upstream DIR|REF` or the `upstream` setting. A name, path, option, parameter or
value that fails here, or that nothing accounts for, is checked again in upstream's tree. If
upstream defines it, that is proof, and the finding names the commit that added it there. What this
repository once had is reported by its own rule. Text that speaks of upstream is left alone.

Wrong, in a fork that never had the decorator:

    Mark each public function with `@logged_call`.

Right:

    Upstream has `@logged_call`, which was never ported.
"""
