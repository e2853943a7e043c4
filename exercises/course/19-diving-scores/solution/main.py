def drop_extremes(marks: list[float]) -> None:
    marks.remove(min(marks))
    marks.remove(max(marks))


def score(marks: list[float]) -> float:
    if len(marks) < 3:
        raise ValueError("too few marks")
    counted = list(marks)
    drop_extremes(counted)
    return sum(counted) / len(counted)
