postage = int(input())

for fives in range(postage // 5, -1, -1):
    rest = postage - 5 * fives
    if rest % 3 == 0:
        print(rest // 3, fives)
        break
else:
    print("impossible")
