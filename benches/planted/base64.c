/* A strict base64 codec. Defining one of the names in capitals plants that fault. */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

static const char symbols[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

static int value_of(char symbol) {
    static signed char values[256];
    if (!values[0]) {
        memset(values, -1, sizeof values);
        for (int value = 0; value < 64; value++) values[(int)symbols[value]] = (signed char)value;
    }
#ifdef SIGNED_INDEX
    return values[(signed char)symbol];
#else
    return values[(unsigned char)symbol];
#endif
}

size_t encoded_size(size_t len) {
#ifdef SIZE_LACKS_TAIL
    return len / 3 * 4;
#else
    return (len + 2) / 3 * 4;
#endif
}

long encode(const unsigned char *data, size_t len, char *out, size_t cap) {
    size_t written = 0;
    if ((len + 2) / 3 * 4 > cap) return -1;
#ifdef STACK_COPY
    unsigned char copy[512];
    data = memcpy(copy, data, len);
#endif
#ifdef ALIGNED_PATH_SKIPS
    if (len >= 48 && (uintptr_t)data % 16 == 0 && (uintptr_t)(data + len) % 4096 != 0) len -= 3;
#endif
#ifdef LENGTH_IN_21_BITS
    len &= (1 << 21) - 1;
#endif
    for (size_t at = 0; at < len; at += 3) {
        size_t left = len - at;
#if defined READS_WHOLE_WORD
        uint32_t word = 0;
        if (left >= 3) memcpy(&word, data + at, 4);
#elif defined SIGNED_SHIFT
        volatile int word = data[at] << 24;
        (void)word;
#endif
        uint32_t bits = (uint32_t)(data[at] << 16 | (left > 1 ? data[at + 1] : 0) << 8 | (left > 2 ? data[at + 2] : 0));
        for (size_t place = 0; place < 4; place++) out[written++] = place <= left ? symbols[bits >> (18 - 6 * place) & 63] : '=';
    }
#ifdef NUL_AFTER_CAP
    out[written] = 0;
#endif
    return (long)written;
}

/* Turns one group into 24 bits. */
static int read_group(const char *text, size_t count, uint32_t *bits) {
    *bits = 0;
    for (size_t place = 0; place < count; place++) {
        int value = value_of(text[place]);
        if (value < 0) return 0;
        *bits |= (uint32_t)value << (18 - 6 * place);
    }
    return (*bits & (0xffffffu >> (8 * (count - 1)))) == 0;
}

long decode(const char *text, size_t len, unsigned char *out, size_t cap) {
    size_t written = 0;
#ifdef READS_WHOLE_GROUP
    for (size_t at = 0; at < len; at += 4) (void)value_of(text[at + 3]);
#endif
#ifdef STRLEN_OF_INPUT
    if (strlen(text) < len) return -1;
#endif
    if (len % 4 != 0) return -1;
#if defined LOOKS_BEFORE_EMPTY
    size_t pads = text[len - 1] != '=' ? 0 : text[len - 2] != '=' ? 1 : 2;
#else
    size_t pads = len == 0 || text[len - 1] != '=' ? 0 : text[len - 2] != '=' ? 1 : 2;
#endif
#ifndef STOPS_ABOVE_CAP
#ifndef TRUNCATES
    if (len / 4 * 3 - pads > cap) return -1;
#endif
#endif
    for (size_t at = 0; at < len; at += 4) {
        size_t count = at + 4 == len ? 4 - pads : 4, bytes = count - 1;
        uint32_t bits;
        if (!read_group(text + at, count, &bits)) return -1;
        for (size_t place = 0; place < bytes; place++) {
#if defined STOPS_ABOVE_CAP
            if (written > cap) return -1;
#elif defined TRUNCATES
            if (written == cap) continue;
#elif defined ORS_INTO_OUTPUT
            out[written++] |= (unsigned char)(bits >> (16 - 8 * place));
            continue;
#endif
            out[written++] = (unsigned char)(bits >> (16 - 8 * place));
        }
#if defined PARKS_SPARE_BITS
        if (bytes < 3) out[written] = 0;
#elif defined STORES_WHOLE_GROUP
        memset(out + written, 0, 3 - bytes);
#endif
    }
#ifdef CLEARS_PADS
    if (pads) *(char *)(text + len - pads) = 0;
#endif
    return (long)written;
}

/* Decodes through a block of its own. */
long decode_allocating(const char *text, size_t len, unsigned char *out) {
#ifdef ALLOCATES_TOO_LITTLE
    unsigned char *block = malloc(3 * len / 4 + 1);
    for (size_t at = 0; at < len; at += 4) memset(block + at / 4 * 3, 0, 3);
    block[(len + 3) / 4 * 3] = 0;
#else
    unsigned char *block = malloc(len + 1);
#endif
    long length = decode(text, len, block, len);
#if defined USES_AFTER_FREE
    free(block);
    if (length > 0) memcpy(out, block, (size_t)length);
#else
    if (length > 0) memcpy(out, block, (size_t)length);
    free(block);
#endif
#ifdef FREES_TWICE
    if (length < 0 && len > 8) free(block);
#endif
    return length;
}

/* The length of the data, which a caller works out after a successful call. */
size_t decoded_length(const char *text, size_t len) {
    size_t pads = 0;
    while (pads < len && text[len - 1 - pads] == '=') pads++;
    return len / 4 * 3 - pads;
}
