"""Prints the name's ending and the bytes of a .pyc file for the source that is its argument."""

import importlib.util
import marshal
import sys

UNCHECKED = (1).to_bytes(4, "little") + bytes(8)

code = compile(sys.argv[1], "", "exec", dont_inherit=True)
print(sys.implementation.cache_tag, (importlib.util.MAGIC_NUMBER + UNCHECKED + marshal.dumps(code)).hex())
