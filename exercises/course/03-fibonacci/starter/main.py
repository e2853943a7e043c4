def fibonacci(n: int) -> int:
    # Replace this line with your own code.
    return n


print(fibonacci(int(input())))
