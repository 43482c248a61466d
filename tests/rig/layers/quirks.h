// What the two layers share. A test turns a quirk on by making a file of its name in the folder QUIRKS, and reads what
// the layers saw from the file `log` there.
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *quirk_path(const char *name) {
    static _Thread_local char path[4096];
    snprintf(path, sizeof path, "%s/%s", getenv("QUIRKS"), name);
    return path;
}

static bool has_quirk(const char *name) {
    return access(quirk_path(name), F_OK) == 0;
}

static void note(const char *format, ...) {
    FILE *log = fopen(quirk_path("log"), "a");
    va_list values;
    va_start(values, format);
    vfprintf(log, format, values);
    va_end(values);
    fputc('\n', log);
    fclose(log);
}

// The struct of this type in a chain. Vulkan's and OpenXR's both begin with a type and the next one's address.
static void *find_in_chain(const void *first, int type) {
    const struct Link { int type; const struct Link *next; } *link = first;
    while (link && link->type != type) link = link->next;
    return (void *)link;
}
