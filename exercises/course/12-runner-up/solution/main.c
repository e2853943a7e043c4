#include <limits.h>
#include <stdio.h>

int main(void) {
    int n;
    if (scanf("%d", &n) != 1) {
        return 1;
    }

    int best = INT_MIN;
    int second = INT_MIN;
    for (int i = 0; i < n; i++) {
        int score;
        if (scanf("%d", &score) != 1) {
            return 1;
        }
        if (score > best) {
            second = best;
            best = score;
        } else if (score < best && score > second) {
            second = score;
        }
    }

    if (second == INT_MIN) {
        printf("none\n");
    } else {
        printf("%d\n", second);
    }
    return 0;
}
