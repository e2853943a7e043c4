import math

diameter = float(input())
price = float(input())

if diameter <= 0:
    print("Error: a pizza needs a diameter above 0")
else:
    area = math.pi * (diameter // 2) ** 2
    print(f"Area: {area:.2f}")
    print(f"Area per coin: {area / price:.2f}")
