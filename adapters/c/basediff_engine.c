/* What a fuzzing engine does with each input, for C, C++ and Rust. It holds no oracle, and is not instrumented.

   Each call is one line on descriptor 3: the request, a tab, and the reply. An empty line ends the input. */
#define _GNU_SOURCE 1
#include <errno.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "basediff_call.h"
#include "basediff_runtime.h"

enum { LONGEST_OUTPUT = 1 << 16, FULL = 1 << 15, LONGEST_MESSAGE = 1000 };
enum way { SPLIT, BUFFER, STATED, OFFSET, WRITE, WAYS };

static char records[FULL + 16 * LONGEST_OUTPUT];
static size_t filled;

/* For each operation: whether the codec has it, and the ways to call it beside the plain one. */
static struct operation {
    const char *name;
    int exists, way_count;
    enum way ways[WAYS];
} operations[2] = {{.name = "encode"}, {.name = "decode"}};

static void put(const char *text) {
    for (size_t at = 0; text[at] && at < LONGEST_MESSAGE; at++) records[filled++] = text[at];
}

static void put_hex(const unsigned char *bytes, size_t length) {
    char *end = records + filled;
    if (length == 0) *end++ = '-';
    for (size_t at = 0; at < length && at < LONGEST_OUTPUT; at++) {
        *end++ = "0123456789abcdef"[bytes[at] >> 4];
        *end++ = "0123456789abcdef"[bytes[at] & 15];
    }
    filled = (size_t)(end - records);
}

static void put_number(size_t number) {
    if (number >= 10) put_number(number / 10);
    records[filled++] = (char)('0' + number % 10);
}

static void flush(void) {
    for (size_t sent = 0; sent < filled;) {
        ssize_t count = write(3, records + sent, filled - sent);
        if (count < 0 && errno != EINTR) _exit(1);
        if (count > 0) sent += (size_t)count;
    }
    filled = 0;
}

/* The engine ends by being killed, so records must not wait long. */
static int has_waited(void) {
    static long long last_tick = -1;
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    long long tick = now.tv_sec * 50LL + now.tv_nsec / 20000000, before = last_tick;
    last_tick = tick;
    return tick != before;
}

static int is_offered(const char *op, const char *word) {
    char offers[1000], wanted[40];
    const char *greeting = getenv("BASEDIFF_OFFERS");
    snprintf(offers, sizeof offers, " %s ", greeting ? greeting : "");
    snprintf(wanted, sizeof wanted, " %s%s ", op, word);
    return strstr(offers, wanted) != NULL;
}

static void read_offers(struct operation *op) {
    int states_size = is_offered(op->name, "-size");
    op->exists = is_offered(op->name, "");
    if (is_offered("", "chunks")) op->ways[op->way_count++] = SPLIT;
    if (is_offered(op->name, "-into")) op->ways[op->way_count++] = states_size ? STATED : BUFFER;
    if (is_offered(op->name, "-offset")) op->ways[op->way_count++] = OFFSET;
    if (is_offered(op->name, "-write")) op->ways[op->way_count++] = WRITE;
}

/* Makes a call and records it. Returns whether it gave output. */
static int record(struct basediff_call *call) {
    const char *fault = basediff_guarded(basediff_make_call, call), *reply = fault ? fault : call->verdict;
    size_t first = call->split_count ? call->splits[0] : call->length;
    if (reply[0] == 's') return 0;
    put(operations[call->is_decode].name), put(" "), put_hex(call->input, first);
    if (call->split_count) put(","), put_hex(call->input + first, call->length - first);
    if (call->buffer == BASEDIFF_STATED) put(" buffer=stated");
    if (call->buffer >= 0) put(" buffer="), put_number((size_t)call->buffer);
    if (call->offset >= 0) put(" offset="), put_number((size_t)call->offset);
    if (call->write_size) put(" write="), put_number((size_t)call->write_size);
    put("\t"), put(reply);
    if (reply[0] == 'o') put(" "), put_hex(call->output, call->output_length);
    put("\n");
    return reply[0] == 'o';
}

/* One other way to make the call. `choice` comes from the input, so that a corpus holds nothing but inputs. */
static void record_other_way(struct basediff_call call, size_t output_length, uint32_t choice) {
    const struct operation *op = &operations[call.is_decode];
    size_t amount = choice >> 8, split = call.length > 1 ? 1 + amount % (call.length - 1) : 0;
    if (op->way_count == 0) return;
    switch (op->ways[choice % (uint32_t)op->way_count]) {
    case SPLIT: call.splits = &split, call.split_count = 1; break;
    case BUFFER: call.buffer = output_length + amount % 6 < 4 ? 0 : (long)(output_length + amount % 6 - 4); break;
    case STATED: call.buffer = BASEDIFF_STATED; break;
    case OFFSET: call.offset = (long)(amount % 32); break;
    default: call.write_size = (long)(1 + amount % 7);
    }
    if (split || !call.split_count) record(&call);
}

/* Encodes the input, decodes the codec's own text for it, and decodes the input. One of the three is also made another way. */
void basediff_explore(const unsigned char *input, size_t length) {
    static unsigned char text[LONGEST_OUTPUT];
    static size_t executions, data_step;
    size_t text_length = 0;
    uint32_t choice = 2166136261u;
    if (executions++ == 0) {
        const char *step = getenv("BASEDIFF_DATA_STEP");
        data_step = step ? strtoul(step, NULL, 10) : 1;
        read_offers(&operations[0]), read_offers(&operations[1]);
    }
    for (size_t at = 0; at < length; at++) choice = (choice ^ input[at]) * 16777619u;
    for (uint32_t step = 0; step < 3; step++) {
        struct basediff_call call = {.is_decode = step > 0, .input = step == 1 ? text : input,
                                     .length = step == 1 ? text_length : length, .buffer = BASEDIFF_PLAIN, .offset = -1};
        if (step == 0) call.length -= length % data_step;
        if (!operations[call.is_decode].exists || (step == 1 && text_length == 0)) continue;
        int has_output = record(&call) && call.output_length <= LONGEST_OUTPUT;
        if (step == 0 && has_output && call.output_length) memcpy(text, call.output, text_length = call.output_length);
        if (step == choice % 3) record_other_way(call, has_output ? call.output_length : call.length, choice / 3);
    }
    put("\n");
    if (filled > FULL || has_waited()) flush();
}

#ifdef BASEDIFF_IS_ENTRY
int LLVMFuzzerTestOneInput(const unsigned char *input, size_t length) {
    basediff_explore(input, length);
    return 0;
}
#endif
