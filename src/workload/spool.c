#include "workload/spool.h"

#include "base/text.h"
#include "base/units.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool fail_file(const sp_spool *spool, sp_error *error)
{
    return sp_fail_system(
        error,
        "cannot keep the trace in a temporary file in %s: %s; set TMPDIR to a folder with room",
        spool->folder, strerror(errno));
}

/* Not tmpfile, which ignores TMPDIR. */
bool sp_spool_open(sp_spool *spool, sp_error *error)
{
    const char *const folder = getenv("TMPDIR");
    spool->folder = folder && *folder ? folder : "/tmp";
    sp_arena arena = {0};
    char *const path = sp_format(&arena, "%s/shardplan-XXXXXX", spool->folder);
    const int descriptor = mkostemp(path, O_CLOEXEC);
    if (descriptor >= 0) {
        unlink(path);
        spool->file = sp_allocated(fdopen(descriptor, "w"));
    }
    const bool ok = spool->file || fail_file(spool, error);
    sp_arena_free(&arena);
    return ok;
}

bool sp_spool_append(sp_spool *spool, sp_trace_row row, sp_error *error)
{
    spool->unsorted |= row.second < spool->latest;
    spool->latest = row.second;
    spool->rows++;
    return fwrite(&row, sizeof row, 1, spool->file) == 1 || fail_file(spool, error);
}

bool sp_spool_read(const sp_spool *spool, uint64_t first, size_t count, sp_trace_row *rows,
                   sp_error *error)
{
    const size_t bytes = count * sizeof *rows;
    for (size_t done = 0; done < bytes;) {
        const ssize_t got = pread(fileno(spool->file), (char *)rows + done, bytes - done,
                                  (off_t)(first * sizeof *rows + done));
        if (got == 0) errno = EIO;
        if (got > 0)
            done += (size_t)got;
        else if (errno != EINTR)
            return fail_file(spool, error);
    }
    return true;
}

/* qsort need not be stable. A log is nearly in order, so most merges here end early. */
static void merge_sort(sp_trace_row *rows, size_t count, sp_trace_row *spare)
{
    if (count < 2) return;
    const size_t half = count / 2;
    merge_sort(rows, half, spare);
    merge_sort(rows + half, count - half, spare);
    size_t out = half;
    while (out > 0 && rows[out - 1].second > rows[half].second) out--;
    const size_t moved = half - out;
    memcpy(spare, rows + out, moved * sizeof *rows);
    for (size_t left = 0, right = half; left < moved;) {
        const bool right_first = right < count && rows[right].second < spare[left].second;
        rows[out++] = right_first ? rows[right++] : spare[left++];
    }
}

static bool sort_spool(sp_spool *spool, sp_error *error)
{
    const size_t count = spool->rows;
    const size_t with_spare = count + count / 2;
    const double bytes = (double)with_spare * sizeof(sp_trace_row);
    if (bytes > sp_memory_available() / 2) {
        return sp_fail(error, SP_NOWHERE,
                       "the trace is out of order, and sorting it would take %s of memory; sort "
                       "the file by time first",
                       sp_show(bytes, SP_UNIT_BYTES).text);
    }
    sp_trace_row *const rows = SP_ALLOCATE(sp_trace_row, with_spare);
    bool ok = sp_spool_read(spool, 0, count, rows, error);
    if (ok) {
        merge_sort(rows, count, rows + count);
        ok =
            (fseek(spool->file, 0, SEEK_SET) == 0 &&
             fwrite(rows, sizeof *rows, count, spool->file) == count && fflush(spool->file) == 0) ||
            fail_file(spool, error);
    }
    free(rows);
    return ok;
}

bool sp_spool_finish(sp_spool *spool, sp_error *error)
{
    if (fflush(spool->file) != 0) return fail_file(spool, error);
    return !spool->unsorted || sort_spool(spool, error);
}

void sp_spool_close(sp_spool *spool)
{
    if (spool->file) fclose(spool->file);
    spool->file = NULL;
}
