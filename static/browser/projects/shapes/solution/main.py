from shapes import square_area

print(square_area(int(input())))
