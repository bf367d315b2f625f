#include "base/csv_out.h"

#include "base/text.h"

#include <csv.h>
#include <math.h>
#include <string.h>

static void start_cell(sp_csv_out *out)
{
    if (out->in_row) putc_unlocked(',', out->file);
    out->in_row = true;
}

/* Apostrophes are skipped so that the guard can be taken off again. A plain number is harmless. */
static bool needs_guard(const char *text)
{
    const char *const first = text + strspn(text, "' ");
    if (!*first || !strchr("=+-@", *first)) return false;
    return *text != '-' || !text[1] || text[1 + strspn(text + 1, "0123456789.")];
}

void sp_csv_text(sp_csv_out *out, const char *text)
{
    start_cell(out);
    if (!text || !*text) return;
    sp_arena scratch = {0};
    text = sp_printable(&scratch, text);
    if (needs_guard(text)) text = sp_format(&scratch, "'%s", text);
    const size_t length = strlen(text);
    if (text[strcspn(text, ",\"")] || *text == ' ' || text[length - 1] == ' ') {
        csv_fwrite(out->file, text, length);
    } else {
        fwrite(text, 1, length, out->file);
    }
    sp_arena_free(&scratch);
}

void sp_csv_number(sp_csv_out *out, double value)
{
    start_cell(out);
    if (isnan(value)) return;
    if (fabs(value) < 1e15 && value == (double)(long long)value) {
        fprintf(out->file, "%lld", (long long)value);
    } else {
        fprintf(out->file, "%.10g", value);
    }
}

void sp_csv_end_row(sp_csv_out *out)
{
    putc_unlocked('\n', out->file);
    out->in_row = false;
}

const char *sp_csv_unguarded(const char *cell)
{
    return cell + (*cell == '\'' && needs_guard(cell + 1));
}
