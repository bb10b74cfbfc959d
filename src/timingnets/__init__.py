"""Published neural models of interval timing, and room for your own.

`simulate` runs a model in a procedure, and `open_store` reads what the workflow has run. `plot`
draws the runs, `judge` tests a claim on them, and `load_plugins` adds your own code.

`help(timingnets.catalogue)` lists the models, and `help(timingnets.catalogue.timing_net.peak)`
gives the parameters of one in one procedure. In a terminal, `timingnets list` shows the same.
"""

import lazy_loader

from timingnets.core import bytecode as _bytecode

_bytecode.check_by_content(__path__[0])

# Planning imports this package, and must not pay for NumPy. __init__.pyi lists the names.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
