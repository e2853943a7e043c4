diameter = float(input())
price = float(input())

# Work out the area, and print both lines.
