from roman import from_roman, to_roman

text = input().strip()
if text.isdigit():
    print(to_roman(int(text)))
else:
    print(from_roman(text))
