#include <stdio.h>
#include <stdlib.h>

int count_primes(int n) {
    char *crossed_out = calloc(n + 1, 1);
    if (crossed_out == NULL) {
        perror("calloc");
        exit(1);
    }

    int count = 0;
    for (long long p = 2; p <= n; p++) {
        if (crossed_out[p]) {
            continue;
        }
        count++;
        for (long long multiple = p * p; multiple <= n; multiple += p) {
            crossed_out[multiple] = 1;
        }
    }

    free(crossed_out);
    return count;
}

int main(void) {
    int n;
    if (scanf("%d", &n) != 1) {
        return 1;
    }
    printf("%d\n", count_primes(n));
    return 0;
}
