class Lift:
    def __init__(self, top: int) -> None:
        self.floor = 0

    def go_to(self, floor: int) -> None:
        self.floor = floor
