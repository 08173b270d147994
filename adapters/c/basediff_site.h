/* From a backtrace to the place in the codec, through addr2line. Part of basediff_runtime.c. */
#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#if __has_include(<execinfo.h>)
#include <unwind.h>
#else
#define _Unwind_FindEnclosingFunction(frame) (frame)
#endif

enum { KNOWN_FRAMES = 4096 };

/* Code that a codec calls, or that reports on it, and that is never where its bug is. */
static int is_system_code(const char *module, const char *file, const char *function) {
    const char *modules[] = {"/libc.", "/libasan.", "/libubsan.", "/libstdc++.", "/libgcc_s.", "/libclang_rt.", "/libsystem_"};
    const char *files[] = {"/include/c++/", "/bits/", "/lib/gcc/", "/lib/clang/", "/rustc/", "/library/core/", "/basediff_runtime.c", "/basediff_leak.h", "/basediff_calls.c", "/basediff_engine.c", "/basediff_adapter.c", "compiler-rt/"};
    for (size_t at = 0; at < sizeof modules / sizeof *modules; at++) {
        if (strstr(module, modules[at])) return 1;
    }
    for (size_t at = 0; at < sizeof files / sizeof *files; at++) {
        if (strstr(file, files[at])) return 1;
    }
    const char *functions[] = {"__asan", "__ubsan", "__sanitizer", "__interceptor", "operator new", "__wrap_"};
    for (size_t at = 0; at < sizeof functions / sizeof *functions; at++) {
        if (strstr(function, functions[at])) return 1;
    }
    return 0;
}

/* A path as the user knows it: from the working folder, or as the flag that an expression came from. */
static const char *short_path(const char *path) {
    char folder[1024];
    const char *flag = strstr(path, "/--");
    size_t length = getcwd(folder, sizeof folder) ? strlen(folder) : 0;
    if (flag) return flag + 1;
    if (length > 1 && strncmp(path, folder, length) == 0 && path[length] == '/') path += length + 1;
    while (strncmp(path, "./", 2) == 0) path += 2;
    return path;
}

/* Writes " at FILE:LINE in FUNCTION" for the call that returns to `frame`, or nothing for system code. */
static void describe_frame(const char *frame, char *site, size_t size) {
    Dl_info info;
    char command[128], function[256] = "??", place[512];
    if (!dladdr(frame, &info) || is_system_code(info.dli_fname, "", "")) return;
    /* A position-independent file counts its addresses from where it is loaded. */
    int is_moved = ((const unsigned char *)info.dli_fbase)[16] == 3;
    uintptr_t base = is_moved ? (uintptr_t)info.dli_fbase : 0;
    snprintf(command, sizeof command, "addr2line -Cfie \"$BASEDIFF_MODULE\" %jx 2>/dev/null", (uintmax_t)((uintptr_t)frame - base));
    setenv("BASEDIFF_MODULE", info.dli_fname, 1);
    FILE *answer = popen(command, "r");
    int has_lines = 0;
    while (answer && !site[0] && fgets(function, sizeof function, answer) && fgets(place, sizeof place, answer)) {
        char *colon = strrchr(place, ':');
        long line = colon ? strtol(colon + 1, NULL, 10) : 0;
        function[strcspn(function, "([\n")] = 0;
        /* Where clang has merged two calls, they have a file but no line. */
        has_lines |= is_system_code("", place, "");
        if (line == 0) continue;
        has_lines = 1;
        *colon = 0;
        if (!is_system_code("", place, function)) snprintf(site, size, " at %s:%ld in %s", short_path(place), line, function);
    }
    if (answer) pclose(answer);
    if (has_lines || is_system_code("", "", function)) return;
    /* The program's entry has no lines, nor has the sanitizer's own backtrace, which clang links into it. */
    const char *name = info.dli_sname ? info.dli_sname : function;
    if (strcmp(name, "_start") == 0 || strcmp(name, "backtrace") == 0) return;
    /* Prebuilt code has no lines, and its inner functions have no names. */
    const char *slash = strrchr(info.dli_fname, '/'), *module = slash ? slash + 1 : info.dli_fname;
    if (info.dli_sname || (strcmp(function, "??") != 0 && !strstr(module, ".so"))) {
        snprintf(site, size, " at %s in %s", module, name);
    } else {
        snprintf(site, size, " at %s in %#jx", module, (uintmax_t)((uintptr_t)_Unwind_FindEnclosingFunction((void *)frame) - base));
    }
}

/* The same text always has the same address, so that sites can be compared. */
static const char *interned(const char *site) {
    static const char *known[KNOWN_FRAMES];
    for (size_t at = 0; at < KNOWN_FRAMES; at++) {
        if (!known[at]) known[at] = strdup(site);
        if (known[at] && strcmp(known[at], site) == 0) return known[at];
    }
    return "";
}

static const char *site_of_frame(const char *frame) {
    static struct {
        const char *frame, *site;
    } known[KNOWN_FRAMES];
    size_t at = 0;
    while (at < KNOWN_FRAMES - 1 && known[at].frame && known[at].frame != frame) at++;
    if (known[at].frame != frame) {
        char site[800] = "";
        describe_frame(frame, site, sizeof site);
        known[at].frame = frame;
        known[at].site = interned(site);
    }
    return known[at].site;
}

/* The first frame that is in the codec. */
static const char *basediff_site(void *const *frames, int depth, const void *faulting) {
    for (int at = 0; at < depth; at++) {
        /* Every frame but a faulting instruction's holds the address after its call. */
        const char *site = site_of_frame((const char *)frames[at] - (frames[at] != faulting));
        if (site[0]) return site;
    }
    return "";
}
