import sys

source, target = sys.argv[1], sys.argv[2]

try:
    with open(source) as file:
        lines = file.readlines()
except FileNotFoundError:
    print(f"{source} was not found")
else:
    with open(target, "w") as file:
        for number, line in enumerate(lines, start=1):
            file.write(f"{number}: {line}")
    print(f"Lines: {len(lines)}")
