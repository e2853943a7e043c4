/* The functions of call.h. They use little of the C library, whose names a program may take. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* A string has this much room to grow into. */
enum { SPARE_BYTES = 4096 };

static FILE *request;
static char *token, *function, *word;
static long leaves;

static char *next_word(void) {
    if (fscanf(request, "%ms", &word) != 1) word = "";
    return word;
}

void sparkler_start(const char *path) {
    request = fopen(path, "r");
    token = next_word();
    function = next_word();
    leaves = strtol(next_word(), NULL, 10);
}

int sparkler_is(const char *name) {
    const char *wanted = function;
    while (*name && *name == *wanted) name++, wanted++;
    return *name == *wanted;
}

void sparkler_put(const char *start, long count) {
    fprintf(stderr, " %s", start);
    if (count >= 0) fprintf(stderr, "%ld", count);
}

void sparkler_put_string(const char *value) {
    sparkler_put(value ? "s" : "n", -1);
    for (; value && *value; value++) fprintf(stderr, "%02x", (unsigned char)*value);
}

static void report(const char *event, int parts) {
    static char buffer[BUFSIZ];
    fflush(stdout);
    setvbuf(stderr, buffer, _IOFBF, sizeof buffer);
    fprintf(stderr, "%su%d", token, parts + 1);
    sparkler_put_string(event);
}

void sparkler_finish(void) {
    fprintf(stderr, "\n");
    fflush(stderr);
    _exit(0);
}

void sparkler_require(int fits) {
    if (fits) return;
    report("signature", 1);
    sparkler_put_string("");
    sparkler_finish();
}

char sparkler_peek(void) {
    char kind = 0;
    if (fscanf(request, " %c", &kind) == 1) ungetc(kind, request);
    return kind;
}

long sparkler_count(void) {
    next_word();
    sparkler_require(*word != 'm' || word[1] == '0');
    return strtol(word + 1, NULL, 10);
}

long double sparkler_number(int is_whole) {
    next_word();
    if (is_whole && word[0] == 's' && word[1] && !word[3]) return strtol(word + 1, NULL, 16);
    sparkler_require(*word == 'i' || *word == (is_whole ? 't' : 'd'));
    return *word == 'd' ? strtod(word + 1, NULL) : strtold(word + 1, NULL);
}

void *sparkler_array(long count, long size) { return calloc(count + 1, size); }

char *sparkler_string(void) {
    if (*next_word() == 'n') return NULL;
    sparkler_require(*word == 's' || *word == 'b');
    long length = 0;
    while (word[1 + 2 * length]) length++;
    char *text = calloc(length + SPARE_BYTES, 1);
    for (long i = 0; i < length; i++) {
        char digits[] = {word[1 + 2 * i], word[2 + 2 * i], 0};
        text[i] = (char)strtol(digits, NULL, 16);
    }
    return text;
}

void sparkler_calling(void) {
    fprintf(stdout, "%s\n", token);
    fflush(stdout);
}

void sparkler_returned(void) { report("returned", 2); }

long sparkler_leaves(void) { return leaves; }

void sparkler_put_bool(long double value) { sparkler_put("t", value != 0); }

void sparkler_put_char(long double value) { fprintf(stderr, " s%02x", (unsigned char)(int)value); }

void sparkler_put_whole(long double value) { fprintf(stderr, " i%.0Lf", value); }

void sparkler_put_double(long double value) { fprintf(stderr, " d%.17g", (double)value); }

/* The shortest digits that stand for it, so that 0.1f is 0.1. */
void sparkler_put_float(long double value) {
    char digits[32];
    for (int precision = 6; precision <= 9; precision++) {
        snprintf(digits, sizeof digits, "d%.*g", precision, (double)value);
        if (strtof(digits + 1, NULL) == value) break;
    }
    sparkler_put(digits, -1);
}
