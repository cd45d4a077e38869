/* Assertions for the C tests. Each .c file here is a program that scripts/test-c runs under Valgrind. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tapsight.h"

#define CHECK(condition)                                                                                   \
    do {                                                                                                   \
        if (!(condition)) {                                                                                \
            fprintf(stderr, "%s:%d: failed: %s (%s)\n", __FILE__, __LINE__, #condition, ts_last_error());  \
            exit(1);                                                                                       \
        }                                                                                                  \
    } while (0)

#define CHECK_OK(call) CHECK((call) == TS_OK)

/* The call gives this error, and its message has these words. */
#define CHECK_ERROR(call, status, words) CHECK((call) == (status) && strstr(ts_last_error(), words))
