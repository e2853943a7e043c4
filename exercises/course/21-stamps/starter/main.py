postage = int(input())

# This works only if the postage divides by 3.
print(postage // 3, 0)
