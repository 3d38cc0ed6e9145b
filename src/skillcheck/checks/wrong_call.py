"""A call, a signature or an argument table does not fit the function's parameters.

Keyword names are checked everywhere. Argument counts are checked in fenced examples and signature
tables, unless `...` leaves some out. A positional parameter under another name is no error, but two
that have changed places are. With `**kwargs`, or a decorator that may change the parameters, the
claim is unknown.

Wrong, for `def time_on_gpu(fn, repeat_iters=None)`:

    times = time_on_gpu(kernel, num_iters=30)

Right:

    times = time_on_gpu(kernel, repeat_iters=30)
"""

JUDGES: dict[object, object] = {}
