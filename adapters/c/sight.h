/* What discovery sees of one call. `Sight` in sight.rs reads it. */
static unsigned char basediff_room[4096];

/* The numbers, and then the first of the bytes in hex, or `-` for a null pointer. */
static const char *basediff_sight(const long long *numbers, size_t count, const void *bytes, size_t length) {
    static char line[1024];
    char *end = line;
    for (size_t at = 0; at < count; at++) end += snprintf(end, 24, "%lld ", numbers[at]);
    end += snprintf(end, 2, "%s", bytes ? "+" : "-");
    for (size_t at = 0; bytes && at < length && at < 128; at++) end += snprintf(end, 3, "%02x", ((const unsigned char *)bytes)[at]);
    return line;
}
