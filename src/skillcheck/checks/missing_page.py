"""A page id, a named section or a scope glob in frontmatter matches nothing.

Page ids are the `id` fields in the frontmatter of Markdown files. A hyphenated word is taken for an
id when at least two ids share its first word. A section is named in quotes beside its file. Scope
globs are the `paths`, `globs` and `applyTo` of a rule; one that matches no file never applies.

Wrong, where the pages are `technique-lds-swizzle` and `technique-lds-padding`:

    python scripts/show.py technique-lds-rotation

Right:

    python scripts/show.py technique-lds-swizzle
"""

JUDGES: dict[object, object] = {}
