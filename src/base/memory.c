#include "base/memory.h"

#include <math.h>
#include <shardplan/error.h>
#include <stdalign.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

enum { CHUNK_BYTES = 16 * 1024, ALIGNMENT = alignof(max_align_t) };

struct sp_arena_chunk {
    struct sp_arena_chunk *older;
    size_t mapped; /* bytes, if it came from mmap */
    max_align_t bytes[];
};

void *sp_allocated(void *memory)
{
    if (memory) return memory;
    fputs("shardplan: out of memory; try fewer threads or a smaller scenario\n", stderr);
    _Exit(SP_COULD_NOT_FINISH);
}

static size_t bytes_for(size_t count, size_t size)
{
    size_t bytes = 0;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > SIZE_MAX / 2) sp_allocated(NULL);
    return bytes ? bytes : 1;
}

void *sp_allocate(size_t count, size_t size)
{
    return sp_allocated(calloc(1, bytes_for(count, size)));
}

void *sp_reallocate(void *memory, size_t count, size_t size)
{
    return sp_allocated(realloc(memory, bytes_for(count, size)));
}

/* A table of millions of tenants is read at random, and on small pages nearly every read would
 * miss the TLB. Only Linux takes the advice. */
static void prefer_huge_pages(char *memory, size_t bytes)
{
    enum { HUGE_PAGE = 2 << 20 };
    const size_t before = -(uintptr_t)memory % HUGE_PAGE;
    if (bytes < before + HUGE_PAGE) return;
#ifdef MADV_HUGEPAGE
    madvise(memory + before, (bytes - before) / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
#endif
}

static char *add_chunk(sp_arena *arena, size_t bytes)
{
    struct sp_arena_chunk *chunk = sp_allocate(1, sizeof *chunk + bytes);
    prefer_huge_pages((char *)chunk->bytes, bytes);
    chunk->older = arena->chunks;
    arena->chunks = chunk;
    return (char *)chunk->bytes;
}

void *sp_arena_take(sp_arena *arena, size_t count, size_t size)
{
    const size_t bytes = (bytes_for(count, size) + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if (bytes > CHUNK_BYTES / 4) return add_chunk(arena, bytes);
    if (!arena->next || bytes > arena->room) {
        arena->next = add_chunk(arena, CHUNK_BYTES);
        arena->room = CHUNK_BYTES;
    }
    char *const taken = arena->next;
    arena->next += bytes;
    arena->room -= bytes;
    return taken;
}

void *sp_arena_pages(sp_arena *arena, size_t count, size_t size)
{
    const size_t bytes = sizeof(struct sp_arena_chunk) + bytes_for(count, size);
    void *const pages =
        mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    struct sp_arena_chunk *const chunk =
        sp_allocated(pages == MAP_FAILED ? NULL : pages); // NOLINT(performance-no-int-to-ptr)
    chunk->older = arena->chunks;
    chunk->mapped = bytes;
    arena->chunks = chunk;
    return chunk->bytes;
}

void sp_arena_free(sp_arena *arena)
{
    for (struct sp_arena_chunk *chunk = arena->chunks; chunk;) {
        struct sp_arena_chunk *const older = chunk->older;
        if (chunk->mapped) {
            munmap(chunk, chunk->mapped);
        } else {
            free(chunk);
        }
        chunk = older;
    }
    *arena = (sp_arena){0};
}

double sp_address_space(void)
{
    struct rlimit limit;
    return getrlimit(RLIMIT_AS, &limit) == 0 ? (double)limit.rlim_cur : INFINITY;
}

double sp_memory_available(void)
{
    return fmin((double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE),
                sp_address_space());
}
