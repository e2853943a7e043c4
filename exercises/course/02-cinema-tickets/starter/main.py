age = int(input("Age? "))
answer = input("Student (yes/no)? ")

# Everyone pays the full price for now. Work out the right one.
price = 12

print(f"Price: {price}")
