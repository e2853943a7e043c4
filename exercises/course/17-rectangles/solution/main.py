n = int(input())

small = 1
while small * small <= n:
    if n % small == 0:
        print(small, n // small)
    small += 1
