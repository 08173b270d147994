/* The calls that `basediff fuzz` makes for each input, with no harness. It repeats a call that succeeds, and one of the three. */
#include <stdlib.h>

#include "../planted/base64.c"

static long twice(int is_decode, const void *input, size_t length, void *out) {
    long count = 0;
    for (int round = 0; round < 2 && count >= 0; round++) {
        count = is_decode ? decode(input, length, out, 4 * length + 64) : encode(input, length, out, 4 * length + 64);
    }
    return count;
}

int LLVMFuzzerTestOneInput(const unsigned char *input, size_t length) {
    static char text[1 << 16], data[1 << 16];
    static unsigned turn;
    long count = 0;
    turn++;
    for (unsigned step = 0; step < 4; step++) {
        unsigned call = step < 3 ? step : turn % 3;
        if (call == 0) count = twice(0, input, length, text);
        if (call == 1) twice(1, text, (size_t)count, data);
        if (call == 2) twice(1, input, length, data);
    }
    return 0;
}
