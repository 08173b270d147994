/* What the adapters of C, C++ and Rust codecs get from basediff_runtime.c. */
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

enum basediff_slot { BASEDIFF_INPUT, BASEDIFF_OUTPUT };

/* A buffer with nothing usable beside it, which lasts until the next one for that slot. With an offset
   below 0 it ends at a guard page, and otherwise it starts that far behind one. */
unsigned char *basediff_place(enum basediff_slot slot, size_t size, long offset);

/* Runs `call`, and survives its faults. Returns NULL, or a reply such as "memory reads …" or "crash …". */
const char *basediff_guarded(void (*call)(void *), void *argument);

/* Set while the string that a codec has returned is read. A fault then is no access of the codec's own. */
extern __thread volatile int basediff_reads_result;

/* The undefined behaviour that was reported since this was last asked, or NULL. */
const char *basediff_undefined(void);

/* A number that grows with each block that this thread allocates, and falls with each that it frees. */
long basediff_live_blocks(void);

/* Repeats `call`. If it keeps a block each time, this says which. Otherwise it is NULL. */
const char *basediff_leak(void (*call)(void *), void *argument);

#ifdef __cplusplus
}
#endif
