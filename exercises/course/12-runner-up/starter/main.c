#include <stdio.h>

int main(void) {
    int n;
    if (scanf("%d", &n) != 1) {
        return 1;
    }

    for (int i = 0; i < n; i++) {
        int score;
        if (scanf("%d", &score) != 1) {
            return 1;
        }
        /* Keep track of the two highest scores here. */
    }

    printf("none\n");
    return 0;
}
