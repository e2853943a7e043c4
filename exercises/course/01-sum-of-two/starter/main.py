first, second = input().split()

# This prints the two words. Make it print the sum of the two numbers.
print(first, second)
