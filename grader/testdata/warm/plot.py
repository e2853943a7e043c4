frame = __import__("pandas").DataFrame({"x": [1, 2, 3], "y": [2, 4, 3]})
print(frame)
frame.plot(x="x", y="y", title="A plot")
__import__("matplotlib.pyplot").pyplot.show()
