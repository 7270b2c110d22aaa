/* Where a process keeps its variables and its blocks. */
#include "runtime.h"

#ifndef GRADER_NO_WRAP

#include <link.h>
#include <string.h>
#include <unistd.h>

struct walk {
    void (*visit)(char *, char *);
    int objects, has_sanitizer_library;
    char *thread_locals;
    size_t thread_local_bytes;
};

static char *heap_start;

/* Called before anything is allocated. */
void grader_note_heap(void) { heap_start = sbrk(0); }

static int visit_object(struct dl_phdr_info *object, size_t size, void *data)
{
    struct walk *walk = data;
    const ElfW(Phdr) *first = object->dlpi_phdr, *last = first + object->dlpi_phnum;
    char *base = (char *)object->dlpi_addr, *sealed = NULL;
    int is_program = walk->objects++ == 0;
    if (strstr(object->dlpi_name, "san.so")) {
        walk->has_sanitizer_library = 1;
        return 0;
    }
    for (const ElfW(Phdr) *part = first; part < last; part++) {
        if (part->p_type == PT_GNU_RELRO)
            sealed = base + part->p_vaddr + part->p_memsz;
        if (part->p_type == PT_TLS && is_program) {
            walk->thread_locals = object->dlpi_tls_data;
            walk->thread_local_bytes = part->p_memsz;
        }
    }
    for (const ElfW(Phdr) *part = first; part < last; part++) {
        char *at = base + part->p_vaddr, *end = at + part->p_memsz;
        if (part->p_type == PT_LOAD && part->p_flags & PF_W && end > sealed)
            walk->visit(at > sealed ? at : sealed, end);
    }
    return (void)size, 0;
}

int grader_each_region(void (*visit)(char *at, char *end))
{
    struct walk walk = {visit};
    dl_iterate_phdr(visit_object, &walk);
    visit(heap_start, sbrk(0));
    if (!walk.thread_local_bytes)
        return 1;
    /* fence.c has thread-locals. So has a sanitizer that is linked into the program, and its
     * memory cannot be told from the program's. */
    if (!walk.has_sanitizer_library || !walk.thread_locals)
        return 0;
    visit(walk.thread_locals, walk.thread_locals + walk.thread_local_bytes);
    return 1;
}

#else

void grader_note_heap(void) {}

#endif
