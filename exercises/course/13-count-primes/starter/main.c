#include <stdio.h>
#include <stdlib.h>

int count_primes(int n) {
    /* Replace this line with your own code. */
    return n;
}

int main(void) {
    int n;
    if (scanf("%d", &n) != 1) {
        return 1;
    }
    printf("%d\n", count_primes(n));
    return 0;
}
