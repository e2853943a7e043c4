import sys
from pathlib import Path

feedback = Path(sys.argv[3])
feedback.joinpath("judgemessage.txt").write_text("marker-5813")
feedback.joinpath("teammessage.txt").write_text("A shorter answer exists.")
feedback.joinpath("score_multiplier.txt").write_text("0.5")
sys.exit(42)
