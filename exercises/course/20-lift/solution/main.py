class Lift:
    def __init__(self, top: int) -> None:
        self.top = top
        self.floor = 0
        self.travelled = 0

    def go_to(self, floor: int) -> None:
        if not 0 <= floor <= self.top:
            raise ValueError(f"there is no floor {floor}")
        self.travelled += abs(floor - self.floor)
        self.floor = floor
