/* One call to a C or C++ codec: what the adapter and the generated calls tell each other. */
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Values of `buffer` that are no size: no buffer is asked for, or the one that the codec states. */
enum { BASEDIFF_PLAIN = -1, BASEDIFF_STATED = -2 };

struct basediff_call {
    int is_decode;
    const unsigned char *input;
    size_t length;
    /* The offsets at which a stream is split. */
    const size_t *splits;
    size_t split_count;
    /* The size of the output buffer; where the buffers start, or -1; what the writer takes at a time, or 0. */
    long buffer, offset, write_size;

    /* "ok", "reject", "skip", or "crash" or "memory" with a message. */
    const char *verdict;
    const unsigned char *output;
    size_t output_length;

    /* The setting as the adapter protocol spells it, or NULL. A fuzzing engine has no use for it. */
    const char *setting;
};

/* Makes the call that `argument`, a struct basediff_call, asks for, and fills in its result. */
void basediff_make_call(void *argument);

#ifdef __cplusplus
}
#endif
