age = int(input("Age? "))
answer = input("Student (yes/no)? ")

if age < 3:
    price = 0
elif age <= 15:
    price = 6
elif age >= 65:
    price = 7
elif answer.lower() == "yes":
    price = 9
else:
    price = 12

print(f"Price: {price}")
