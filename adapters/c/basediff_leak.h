/* Finds the blocks that a call keeps each time that it is made. Part of basediff_runtime.c. */
#ifdef BASEDIFF_SANITIZED
int __sanitizer_install_malloc_and_free_hooks(void (*)(const volatile void *, size_t), void (*)(const volatile void *));

/* A cache, or a queue of the last errors, is full before this many calls. */
enum { LEAK_ROUNDS = 100, TRACED_BLOCKS = 32 };

static _Thread_local long live_blocks;
static _Thread_local int is_tracing;
/* While tracing: the blocks that have not been freed, and where each was allocated. */
static struct {
    const volatile void *start;
    struct report report;
} traced[TRACED_BLOCKS];

static void on_allocation(const volatile void *start, size_t size) {
    live_blocks++;
    for (size_t at = 0; is_tracing && at < TRACED_BLOCKS; at++) {
        if (traced[at].start) continue;
        traced[at].start = start;
        REPORT(traced[at].report, "a block of %zu byte%s", size, size == 1 ? "" : "s");
        break;
    }
}

static void on_release(const volatile void *start) {
    live_blocks--;
    for (size_t at = 0; is_tracing && at < TRACED_BLOCKS; at++) {
        if (traced[at].start == start) traced[at].start = NULL;
    }
}

long basediff_live_blocks(void) {
    static int is_counting;
    if (!is_counting) is_counting = __sanitizer_install_malloc_and_free_hooks(on_allocation, on_release);
    return live_blocks;
}

const char *basediff_leak(void (*call)(void *), void *argument) {
    for (int round = 1; round <= LEAK_ROUNDS; round++) {
        long before = live_blocks;
        is_tracing = round == LEAK_ROUNDS;
        const char *failure = basediff_guarded(call, argument);
        is_tracing = 0;
        if (failure || live_blocks <= before) return NULL;
    }
    for (size_t at = 0; at < TRACED_BLOCKS; at++) {
        if (traced[at].start) return with_site(&traced[at].report);
    }
    return NULL;
}
#else
long basediff_live_blocks(void) {
    return 0;
}

const char *basediff_leak(void (*call)(void *), void *argument) {
    (void)call, (void)argument;
    return NULL;
}
#endif
