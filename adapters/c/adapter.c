/* The adapter for C and C++ codecs. The calls are written from the description, and compiled apart. */
#define _GNU_SOURCE 1
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "basediff_call.h"
#include "basediff_runtime.h"

static void *grown(void *block, size_t size) {
    void *larger = realloc(block, size + 1);
    if (!larger) abort();
    return larger;
}

static int digit(char letter) {
    return letter <= '9' ? letter - '0' : (letter | 0x20) - 'a' + 10;
}

/* Turns the payload into bytes, in place, and notes where its commas were. */
static void read_payload(char *payload, struct basediff_call *call) {
    static size_t *splits;
    unsigned char *input = (unsigned char *)payload;
    for (const char *at = payload; *at; at++) {
        if (*at == ',') {
            splits = grown(splits, (call->split_count + 1) * sizeof *splits);
            splits[call->split_count++] = call->length;
        } else if (*at != '-' && at[1]) {
            input[call->length++] = (unsigned char)(digit(at[0]) << 4 | digit(at[1]));
            at++;
        }
    }
    call->input = input;
    call->splits = splits;
}

static void read_option(const char *word, struct basediff_call *call) {
    if (strcmp(word, "buffer=stated") == 0) call->buffer = BASEDIFF_STATED;
    call->setting = word;
    sscanf(word, "buffer=%ld", &call->buffer);
    sscanf(word, "offset=%ld", &call->offset);
    sscanf(word, "write=%ld", &call->write_size);
}

static void write_hex(FILE *replies, const unsigned char *bytes, size_t length) {
    char block[4096];
    for (size_t start = 0; start < length; start += sizeof block / 2) {
        size_t filled = 0;
        for (size_t at = start; at < length && filled < sizeof block; at++) {
            block[filled++] = "0123456789abcdef"[bytes[at] >> 4];
            block[filled++] = "0123456789abcdef"[bytes[at] & 15];
        }
        fwrite(block, 1, filled, replies);
    }
}

/* Only a rejection is looked at: a result may be the caller's to free. A process tells of one leak. */
static void tell_of_leak(FILE *replies, const char *id, const struct basediff_call *call) {
    static const char *leak;
    struct basediff_call again = *call;
    int is_racing = call->setting && strncmp(call->setting, "threads=", 8) == 0;
    if (leak || is_racing || !call->is_decode || strncmp(call->verdict, "reject", 6) != 0) return;
    leak = basediff_leak(basediff_make_call, &again);
    if (leak) fprintf(replies, "%s leak %s\n", id, leak);
}

static void answer(FILE *replies, const char *id, struct basediff_call *call) {
    long blocks = basediff_live_blocks();
    const char *fault = basediff_guarded(basediff_make_call, call);
    int has_grown = basediff_live_blocks() > blocks;
    const char *undefined = fault ? NULL : basediff_undefined();
    if (undefined) fprintf(replies, "%s undefined %s\n", id, undefined);
    if (has_grown && !fault) tell_of_leak(replies, id, call);
    fprintf(replies, "%s %s", id, fault ? fault : call->verdict);
    if (!fault && strcmp(call->verdict, "ok") == 0) {
        /* The result of a trial starts with a `b`, which says that it is bytes. */
        int is_trial = call->setting && strncmp(call->setting, "n=", 2) == 0;
        fputs(is_trial ? " 62" : call->output_length ? " " : " -", replies);
        write_hex(replies, call->output, call->output_length);
    }
    putc('\n', replies);
}

int main(void) {
    FILE *replies = fdopen(3, "w");
    const char *offers = getenv("BASEDIFF_OFFERS");
    char *line = NULL, *rest = NULL;
    size_t size = 0;
    if (!replies || !offers) return 1;
    setvbuf(replies, NULL, _IOFBF, 1 << 16);
    fprintf(replies, "basediff 1 %s\n", offers);
    while (fflush(replies) == 0 && getline(&line, &size, stdin) > 0) {
        struct basediff_call call = {.buffer = BASEDIFF_PLAIN, .offset = -1};
        const char *id = strtok_r(line, " \n", &rest), *op = strtok_r(NULL, " \n", &rest);
        char *payload = strtok_r(NULL, " \n", &rest);
        if (!payload || (strcmp(op, "trial") != 0 && strcmp(op, "encode") != 0 && strcmp(op, "decode") != 0)) {
            fprintf(replies, "%s skip\n", id ? id : "");
            continue;
        }
        for (const char *word; (word = strtok_r(NULL, " \n", &rest));) read_option(word, &call);
        call.is_decode = op[0] == 'd';
        read_payload(payload, &call);
        answer(replies, id, &call);
    }
    free(line);
    return 0;
}
