/* Guard pages, canaries, and a way back from a fault. It is compiled without instrumentation.

   A decoder may fault on 80,000 cases of the plan, and AddressSanitizer's own report takes milliseconds.
   So with BASEDIFF_SANITIZED, the linker's --wrap sends the instrumented code's reports here instead. */
#define _GNU_SOURCE 1
#include "basediff_runtime.h"

#if __has_include(<execinfo.h>)
#include <execinfo.h>
#else
/* musl has no backtrace, so a fault has no site there. */
static int backtrace(void **frames, int most) { return (void)frames, (void)most, 0; }
#endif
#include <setjmp.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "basediff_site.h"

#ifdef BASEDIFF_SANITIZED
#include <sanitizer/asan_interface.h>
#define POISON(start, size) __asan_poison_memory_region(start, size)
#define UNPOISON(start, size) __asan_unpoison_memory_region(start, size)
#else
#define POISON(start, size) ((void)(start), (void)(size))
#define UNPOISON(start, size) ((void)(start), (void)(size))
#endif

enum { GUARD = 1 << 20, CANARY = 128, CANARY_BYTE = 0xa5, FRAMES = 16, NULL_PAGES = 1 << 16 };

/* Usable pages between two guards, and the one buffer that lies in them. */
static struct arena {
    const char *name;
    unsigned char *pages, *start;
    size_t room, size, before, after;
} arenas[2] = {{.name = "input"}, {.name = "output buffer"}};

struct report {
    char text[400];
    void *frames[FRAMES];
    int depth;
};

static struct report fault, out_of_bounds, undefined;
static struct {
    long long value;
    size_t length;
} bad_index;
static sigjmp_buf way_back;
static _Thread_local int is_in_call;
static char *stack_top;
__thread volatile int basediff_reads_result;

#define REPORT(report, ...)                                                                        \
    (snprintf((report).text, sizeof(report).text, __VA_ARGS__),                                    \
     (report).depth = backtrace((report).frames, FRAMES))

/* The instruction at which the last signal came. */
static const void *faulting;

static const char *site_of(const struct report *report) {
    return basediff_site(report->frames, report->depth, faulting);
}

static const char *with_site(struct report *report) {
    static char line[1200];
    snprintf(line, sizeof line, "%s%s", report->text, site_of(report));
    report->text[0] = 0;
    return line;
}

unsigned char *basediff_place(enum basediff_slot slot, size_t size, long offset) {
    struct arena *it = &arenas[slot];
    if (it->start) UNPOISON(it->start - it->before, it->before + it->size + it->after);
    size_t needed = size + (offset > 0 ? (size_t)offset : 0) + CANARY;
    if (needed > it->room) {
        if (it->pages) munmap(it->pages - GUARD, it->room + 2 * GUARD);
        it->room = (needed / GUARD + 1) * GUARD;
        unsigned char *all = mmap(NULL, it->room + 2 * GUARD, PROT_NONE, MAP_PRIVATE | MAP_ANON, -1, 0);
        if (all == MAP_FAILED || mprotect(all + GUARD, it->room, PROT_READ | PROT_WRITE) != 0) {
            fprintf(stderr, "there is no memory for a buffer of %zu bytes\n", size);
            _Exit(1);
        }
        it->pages = all + GUARD;
    }
    it->size = size;
    it->start = offset < 0 ? it->pages + it->room - size : it->pages + offset;
    it->before = offset < 0 || offset > CANARY ? CANARY : (size_t)offset;
    it->after = offset < 0 ? 0 : CANARY;
    memset(it->start - it->before, CANARY_BYTE, it->before);
    memset(it->start + size, CANARY_BYTE, it->after);
    POISON(it->start - it->before, it->before);
    POISON(it->start + size, it->after);
    return it->start;
}

/* Reports an access that lies, in part, outside `what`. */
static void report_outside(const char *verb, const unsigned char *at, size_t size, const unsigned char *start,
                           size_t length, const char *what) {
    size_t distance = at < start ? (size_t)(start - at) : (size_t)(at + size - (start + length));
    REPORT(fault, "memory %s %zu byte%s %s of %s (size %zu)", verb, distance, distance == 1 ? "" : "s",
           at < start ? "before the start" : "past the end", what, length);
}

static int report_near_arena(const char *verb, const unsigned char *at, size_t size) {
    for (const struct arena *it = arenas; it < arenas + 2; it++) {
        if (it->pages && at >= it->pages - GUARD && at < it->pages + it->room + GUARD) {
            char what[32];
            snprintf(what, sizeof what, "its %s", it->name);
            report_outside(verb, at, size, it->start, it->size, what);
            return 1;
        }
    }
    return 0;
}

static void check_canaries(void) {
    for (const struct arena *it = arenas; it < arenas + 2 && !fault.text[0]; it++) {
        const unsigned char *spoilt = NULL;
        for (size_t far = 1; it->start && far <= CANARY; far++) {
            if (far <= it->before && *(it->start - far) != CANARY_BYTE) spoilt = it->start - far;
            if (far <= it->after && it->start[it->size + far - 1] != CANARY_BYTE) spoilt = it->start + it->size + far - 1;
        }
        if (spoilt) report_near_arena("writes", spoilt, 1), fault.depth = 0;
    }
}

/* Notes the instruction that a signal came at, and says what it did. */
static const char *access_verb(const void *context) {
#if defined(__linux__) && defined(__x86_64__)
    faulting = (const void *)((const ucontext_t *)context)->uc_mcontext.gregs[REG_RIP];
    return ((const ucontext_t *)context)->uc_mcontext.gregs[REG_ERR] & 2 ? "writes" : "reads";
#else
    (void)context;
    return "touches";
#endif
}

static void on_signal(int number, siginfo_t *info, void *context) {
    if (!is_in_call) {
        signal(number, SIG_DFL);
        raise(number);
        return;
    }
    const char *at = info->si_addr, *verb = access_verb(context);
    int is_access = (number == SIGSEGV || number == SIGBUS) && info->si_code > 0;
    if (!is_access) {
        REPORT(fault, "crash %s (signal %d)", strsignal(number), number);
    } else if (report_near_arena(verb, (const unsigned char *)at, 1)) {
        /* It has been described. */
    } else if (at < stack_top && at > stack_top - ((size_t)1 << 30)) {
        REPORT(fault, "crash stack overflow (signal %d)", number), fault.depth = 0;
    } else if ((uintptr_t)at < NULL_PAGES && info->si_code == SEGV_MAPERR) {
        REPORT(fault, "crash follows a null pointer (signal %d)", number);
    } else {
        REPORT(fault, "memory %s memory that is not its own (signal %d)", verb, number);
    }
    siglongjmp(way_back, 1);
}

#ifdef BASEDIFF_SANITIZED
int __sanitizer_get_ownership(const volatile void *);

static void report_access(const char *verb, void *at, size_t size) {
    char name[64] = "", what[128];
    void *start = NULL;
    size_t length = 0;
    if (report_near_arena(verb, at, size)) return;
    const char *kind = __asan_locate_address(at, name, sizeof name, &start, &length);
    /* The sanitizer gives a block of size 0 one byte. If that of a live block is at fault, it was such a block. */
    if (strcmp(kind, "heap") == 0 && length == 1 && __sanitizer_get_ownership(start) && __asan_address_is_poisoned(start)) length = 0;
    if (strcmp(kind, "heap") == 0 || !name[0]) {
        snprintf(what, sizeof what, "a %s block", kind);
    } else {
        snprintf(what, sizeof what, "the %s variable `%.*s`", kind, (int)strcspn(name, ":"), name);
    }
    if (!start) {
        REPORT(fault, "memory %s memory that is not its own", verb);
    } else if (at >= start && (char *)at + size <= (char *)start + length) {
        REPORT(fault, "memory %s %s (size %zu) after the end of its life", verb, what, length);
    } else {
        report_outside(verb, at, size, start, length, what);
    }
}

static void leave_call(const char *verb, void *at, size_t size) {
    report_access(verb, at, size);
    if (is_in_call) siglongjmp(way_back, 1);
    fprintf(stderr, "\nbasediff: %s\n", with_site(&fault));
    _Exit(1);
}

#define WRAP_REPORTS(size)                                                                         \
    void __wrap___asan_report_load##size(void *at) { leave_call("reads", at, size); }              \
    void __wrap___asan_report_store##size(void *at) { leave_call("writes", at, size); }
WRAP_REPORTS(1) WRAP_REPORTS(2) WRAP_REPORTS(4) WRAP_REPORTS(8) WRAP_REPORTS(16)
void __wrap___asan_report_load_n(void *at, size_t size) { leave_call("reads", at, size); }
void __wrap___asan_report_store_n(void *at, size_t size) { leave_call("writes", at, size); }

static void check_range(const char *verb, const void *start, size_t size) {
    if (!is_in_call || size == 0) return;
    if (size > PTRDIFF_MAX / 2) {
        REPORT(fault, "memory %s a range whose size is negative (%td)", verb, (ptrdiff_t)size);
        siglongjmp(way_back, 1);
    }
    char *bad = __asan_region_is_poisoned((void *)start, size);
    if (bad) leave_call(verb, bad, size - (size_t)(bad - (const char *)start));
}

/* gcc calls the C library's functions, and LLVM the sanitizer's. */
#define WRAP_COPY(name, real)                                                                      \
    void *__real_##real(void *, const void *, size_t);                                             \
    void *__wrap_##name(void *to, const void *from, size_t size) {                                 \
        check_range("reads", from, size), check_range("writes", to, size);                         \
        return __real_##real(to, from, size);                                                      \
    }
#define WRAP_FILL(name)                                                                            \
    void *__real_memset(void *, int, size_t);                                                      \
    void *__wrap_##name(void *to, int byte, size_t size) {                                         \
        check_range("writes", to, size);                                                           \
        return __real_memset(to, byte, size);                                                      \
    }
WRAP_COPY(memcpy, memcpy) WRAP_COPY(memmove, memmove) WRAP_FILL(memset)
WRAP_COPY(__asan_memcpy, memcpy) WRAP_COPY(__asan_memmove, memmove) WRAP_FILL(__asan_memset)

size_t __wrap_strlen(const char *text) {
    const volatile char *end = text;
    while (*end) end++;
    check_range("reads", text, (size_t)(end - text) + 1);
    return (size_t)(end - text);
}

/* A block of size 0 holds no byte. Only recent sanitizers know that. */
void *__real_malloc(size_t);
void *__wrap_malloc(size_t size) {
    void *block = __real_malloc(size);
    if (block && size == 0) POISON(block, 1);
    return block;
}

void __real_free(void *);
void __wrap_free(void *block) {
    if (is_in_call && block && !__sanitizer_get_ownership(block)) {
        REPORT(fault, "memory frees a block twice, or one that it never allocated");
        siglongjmp(way_back, 1);
    }
    __real_free(block);
}

/* Any other error, such as one in `strcpy`. The sanitizer holds its locks, so the call goes on. */
void __asan_on_error(void) {
    if (fault.text[0]) return;
    size_t size = __asan_get_report_access_size();
    if (size > 0) {
        report_access(__asan_get_report_access_type() ? "writes" : "reads", __asan_get_report_address(), 1);
    } else {
        REPORT(fault, "memory misuses memory (%s)", __asan_get_report_description());
    }
}

static void say_last_words(void) {
    if (fault.text[0]) fprintf(stderr, "\nbasediff: %s\n", with_site(&fault));
}

/* UndefinedBehaviorSanitizer reports each place once. */
__attribute__((weak)) void __ubsan_get_current_report_data(const char **, const char **, const char **,
                                                           unsigned *, unsigned *, char **);
void __ubsan_on_report(void) {
    const char *kind, *message, *file;
    unsigned line, column;
    char *address;
    __ubsan_get_current_report_data(&kind, &message, &file, &line, &column, &address);
    if (!undefined.text[0]) REPORT(undefined, "%.200s", message);
}

/* An index out of bounds is a memory fault each time. If the access itself is caught, that says more. */
struct ubsan_type {
    uint16_t kind, info;
    char name[1];
};
struct ubsan_bounds {
    const char *file;
    uint32_t line, column;
    const struct ubsan_type *array, *index;
};
void __wrap___ubsan_handle_out_of_bounds(const struct ubsan_bounds *about, uintptr_t index) {
    int spare_bits = 64 - (1 << (about->index->info >> 1)), is_signed = about->index->info & 1;
    long long value = is_signed && spare_bits > 0 ? (long long)(index << spare_bits) >> spare_bits : (long long)index;
    if (!out_of_bounds.text[0]) {
        const char *bracket = strchr(about->array->name, '[');
        bad_index.value = value, bad_index.length = bracket ? strtoul(bracket + 1, NULL, 10) : 0;
        REPORT(out_of_bounds, "memory uses the index %lld in an array of the type %.80s", value, about->array->name);
    }
}
#endif

static void set_up(void) {
    static char handler_stack[1 << 18];
    const int numbers[] = {SIGSEGV, SIGBUS, SIGABRT, SIGFPE, SIGILL, SIGTRAP};
    stack_t stack = {.ss_sp = handler_stack, .ss_size = sizeof handler_stack};
    struct sigaction action = {.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER};
    sigaltstack(&stack, NULL);
    for (size_t at = 0; at < sizeof numbers / sizeof *numbers; at++) sigaction(numbers[at], &action, NULL);
    /* The first backtrace loads a library, which a signal handler must not do. */
    backtrace(fault.frames, 1);
    stack_top = __builtin_frame_address(0);
#ifdef BASEDIFF_SANITIZED
    __sanitizer_set_death_callback(say_last_words);
#endif
}

/* Whether the fault is the access with the bad index. The sanitizer names the nearest variable, which may be another. */
static int fault_names_indexed_array(void) {
    const char *size = strstr(fault.text, "(size "), *side = bad_index.value < 0 ? "before the start" : "past the end";
    return size && strstr(fault.text, side) && bad_index.length && strtoul(size + 6, NULL, 10) % bad_index.length == 0 &&
           site_of(&fault) == site_of(&out_of_bounds);
}

/* No line of the codec was running, so the fault has no site. */
static void blame_result(void) {
    char access[300];
    basediff_reads_result = 0;
    if (sscanf(fault.text, "memory %299[^\n]", access) == 1) {
        snprintf(fault.text, sizeof fault.text, "memory returns a broken string, so that its caller %s", access);
    }
    fault.depth = 0;
}

const char *basediff_guarded(void (*call)(void *), void *argument) {
    if (!stack_top) set_up();
    fault.text[0] = out_of_bounds.text[0] = 0;
    if (sigsetjmp(way_back, 0) == 0) {
        is_in_call = 1;
        call(argument);
    }
    is_in_call = 0;
    if (basediff_reads_result) blame_result();
    check_canaries();
    if (!fault.text[0] && !out_of_bounds.text[0]) return NULL;
    undefined.text[0] = 0;
    /* What follows a bad index in another place is only its consequence. */
    return with_site(out_of_bounds.text[0] && !fault_names_indexed_array() ? &out_of_bounds : &fault);
}

const char *basediff_undefined(void) {
    return undefined.text[0] ? with_site(&undefined) : NULL;
}

#include "basediff_leak.h"
