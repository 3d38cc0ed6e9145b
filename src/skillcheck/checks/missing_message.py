"""A quoted error or log message is not one that the code can print.

Format fields, adjacent literals and trailing dots are allowed for. Most quoted messages are a
runtime's or a library's, so absence alone proves nothing. It is proved when the code held the
message as the line was written, when the code has nearly the same sentence, or when the text says
that it is printed and it bears the project's name.

Wrong, after the message was reworded:

    `"Unsupported crate layout"`: transpose first.

Right:

    `"Only flat storage works"`: transpose first.
"""

JUDGES: dict[object, object] = {}
