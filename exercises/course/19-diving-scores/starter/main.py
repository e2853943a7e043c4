def drop_extremes(marks: list[float]) -> None:
    # Replace this line with your own code.
    pass


def score(marks: list[float]) -> float:
    # Replace this line with your own code.
    return 0
