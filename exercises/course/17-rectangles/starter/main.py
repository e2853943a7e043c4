n = int(input())

# Print the other rectangles too.
print(1, n)
