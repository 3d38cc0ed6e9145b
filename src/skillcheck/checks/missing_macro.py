"""A macro that the text names is not in the code.

It is proved when the macro was defined as the line was written and a later commit removed or
renamed it, or when the code defines at least two macros of its family and not this one. Comments
and documents do not count as code. Names that token pasting may build are unknown, and so are those
of ROCm, CUDA and PyTorch. In an example, the family only makes it a question.

Wrong, where only `_FP16` and `_FP8` exist:

    Dispatch with `DISPATCH_CRATE_DTYPE_FP16_FP32`.

Right:

    Dispatch with `DISPATCH_CRATE_DTYPE_FP16`.
"""

from skillcheck.resolve.binding import Kind

REPORTS = (Kind.MACRO,)
