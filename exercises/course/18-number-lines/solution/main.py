import sys

source, target = sys.argv[1], sys.argv[2]

try:
    with open(source) as file:
        lines = file.readlines()
except FileNotFoundError:
    print(f"{source} was not found")
else:
    numbered = [f"{number}: {line}" for number, line in enumerate(lines, start=1)]
    with open(target, "w") as file:
        file.writelines(numbered)
    print(f"Lines: {len(lines)}")
