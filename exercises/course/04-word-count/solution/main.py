counts: dict[str, int] = {}

for piece in input().split():
    word = piece.lower().strip(".,!?;:")
    if word:
        counts[word] = counts.get(word, 0) + 1

ranking = sorted(counts, key=lambda word: (-counts[word], word))
for word in ranking[:3]:
    print(word, counts[word])
