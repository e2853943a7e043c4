/* What the code that call_c.go writes for a C function is made of. It includes no header,
   as a program may have its own abs or strlen. call.go describes the protocol. */

int sparkler_is(const char *function);
void sparkler_start(const char *request);
/* Takes the next word, which must be a collection, and returns its count. */
long sparkler_count(void);
/* Returns the letter of the next word, and does not take it. */
char sparkler_peek(void);
long double sparkler_number(int is_whole);
char *sparkler_string(void);
void *sparkler_array(long count, long size);
void sparkler_require(int fits);
void sparkler_calling(void);
/* Starts the report, which goes on with the value returned and then the arguments left. */
void sparkler_returned(void);
long sparkler_leaves(void);
void sparkler_put(const char *word, long count);
void sparkler_put_bool(long double value);
void sparkler_put_char(long double value);
void sparkler_put_whole(long double value);
void sparkler_put_float(long double value);
void sparkler_put_double(long double value);
void sparkler_put_string(const char *value);
void sparkler_finish(void);

#define SPARKLER_WHOLE(x) _Generic((x), float: 0, double: 0, long double: 0, default: 1)
#define SPARKLER_GET(x)                                               \
    do {                                                              \
        long double sparkler_value = sparkler_number(SPARKLER_WHOLE(x)); \
        (x) = sparkler_value;                                         \
        sparkler_require(!SPARKLER_WHOLE(x) || (x) == sparkler_value);   \
    } while (0)
#define SPARKLER_PUT(x)                                                             \
    _Generic((x), _Bool: sparkler_put_bool, char: sparkler_put_char,                \
             float: sparkler_put_float, double: sparkler_put_double,                \
             long double: sparkler_put_double, default: sparkler_put_whole)(x)
#define SPARKLER_GET_STRING(x) ((x) = sparkler_string())
#define SPARKLER_PUT_STRING(x) sparkler_put_string(x)

/* A pointer is given null, a list, or one value to point at. Its count is then -1. */
#define SPARKLER_GET_ARRAY(x, count, GET)                                            \
    do {                                                                             \
        char sparkler_kind = sparkler_peek();                                        \
        count = sparkler_kind == 'l' || sparkler_kind == 'u' || sparkler_kind == 'e' \
                || sparkler_kind == 'm' ? sparkler_count() : -1;                     \
        long sparkler_n = count < 0 ? 1 : count;                                     \
        x = sparkler_kind == 'n' ? (void *)sparkler_string() : sparkler_array(sparkler_n, sizeof *x); \
        for (long sparkler_i = 0; x && sparkler_i < sparkler_n; sparkler_i++) GET(x[sparkler_i]); \
    } while (0)
#define SPARKLER_PUT_ARRAY(x, count, PUT)                                            \
    do {                                                                             \
        if (!x) sparkler_put_string(0);                                              \
        else if (count < 0) PUT(*x);                                                 \
        else sparkler_put("l", count);                                               \
        for (long sparkler_i = 0; sparkler_i < count; sparkler_i++) PUT(x[sparkler_i]); \
    } while (0)
