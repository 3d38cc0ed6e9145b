"""The text recommends a name for a platform that cannot reach it, or rules out one that can.

Guards are `#if` lines and Python branches on the names that the packs list, such as `USE_ROCM` and
`IS_HIP`. A variable counts where it is read, not where it is merely listed; any other name counts
where it is defined or exported. The platform comes from the sentence, its paragraph or headings,
the document's opening, or the `platform` setting. Code under no guard proves nothing.

Wrong, where only an `if IS_CUDA:` branch reads it:

    On ROCm, set `ORCHARD_JIT_DEBUG=1`.

Right:

    `ORCHARD_JIT_DEBUG` is read only on CUDA.
"""

JUDGES: dict[object, object] = {}
