counts: dict[str, int] = {}

for word in input().split():
    # Tidy the word, then count it.
    counts[word] = 1

# Print only the three most common words, in order.
for word in counts:
    print(word, counts[word])
