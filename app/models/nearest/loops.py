"""How the loops of this package are compiled."""

from ...compiled import kernel

loop = kernel(_nrt=False, no_cfunc_wrapper=True)
"""A kernel that allocates nothing, so it can skip counting references to its arrays."""

inner_loop = kernel(_nrt=False, no_cfunc_wrapper=True, no_cpython_wrapper=True)
"""One that only other kernels may call. Without an entry from Python it compiles sooner."""

formula = kernel(_nrt=False, no_cfunc_wrapper=True, no_cpython_wrapper=True, forceinline=True)
"""One that is copied into its callers, so that their loops can be vectorised."""
