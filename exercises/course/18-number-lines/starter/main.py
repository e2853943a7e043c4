import sys

source, target = sys.argv[1], sys.argv[2]

# Read the source, and write the target.
