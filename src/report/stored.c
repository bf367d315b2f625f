#include "report/stored.h"

#include "base/csv_out.h"
#include "base/text.h"

#include <assert.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

sp_stored_rows sp_stored_open(sp_stored *stored, const char *file, const char *const *columns)
{
    sp_stored_rows rows = {.stored = stored, .columns = columns};
    const char *const path = sp_format(stored->arena, "%s/%s", stored->folder, file);
    if (stored->error.status != SP_OK || access(path, F_OK) != 0) return rows;
    size_t count = 0;
    while (columns[count]) count++;
    sp_csv_column *const wanted = SP_NEW(stored->arena, sp_csv_column, count);
    for (size_t i = 0; i < count; i++)
        wanted[i] = (sp_csv_column){.name = columns[i], .optional = i > 0};
    sp_csv_request *const request = SP_NEW(stored->arena, sp_csv_request, 1);
    *request = (sp_csv_request){
        .path = path,
        .format = {.separator = ',', .decimal = '.', .header = SP_HEADER_PRESENT},
        .columns = wanted,
        .column_count = count,
    };
    rows.in = sp_csv_in_open(request, &stored->error);
    return rows;
}

static bool next_of_any_variant(sp_stored_rows *rows)
{
    if (!rows->in) return false;
    sp_error *const error = &rows->stored->error;
    if (error->status == SP_OK && sp_csv_in_next(rows->in, error)) return true;
    sp_csv_in_close(rows->in);
    rows->in = NULL;
    return false;
}

bool sp_stored_next(sp_stored_rows *rows)
{
    while (next_of_any_variant(rows)) {
        const char *const name = sp_stored_text(rows, "variant");
        for (rows->variant = 0; rows->variant < rows->stored->variant_count; rows->variant++)
            if (sp_equal(name, rows->stored->variants[rows->variant])) return true;
    }
    return false;
}

/* A variant's rows stand together. */
sp_stored sp_stored_at(sp_arena *arena, const char *folder)
{
    sp_stored stored = {.arena = arena, .folder = folder};
    sp_stored_rows rows = sp_stored_open(&stored, "summary.csv", SP_COLUMNS(NULL));
    for (const char *previous = NULL; next_of_any_variant(&rows);) {
        const char *const name = sp_stored_text(&rows, "variant");
        if (previous && sp_equal(name, previous)) continue;
        previous = sp_copy(arena, name, strlen(name));
        stored.variants_in_all++;
        if (stored.variant_count < SP_STORED_VARIANTS)
            stored.variants[stored.variant_count++] = previous;
    }
    return stored;
}

static size_t place_of(const sp_stored_rows *rows, const char *column)
{
    size_t place = 0;
    while (rows->columns[place] && !sp_equal(rows->columns[place], column)) place++;
    assert(rows->columns[place]);
    return place;
}

const char *sp_stored_text(const sp_stored_rows *rows, const char *column)
{
    return sp_csv_unguarded(sp_csv_in_text(rows->in, place_of(rows, column)));
}

bool sp_stored_is(const sp_stored_rows *rows, const char *column, const char *text)
{
    return sp_equal(sp_stored_text(rows, column), text);
}

double sp_stored_number(const sp_stored_rows *rows, const char *column)
{
    if (sp_stored_is(rows, column, "inf")) return INFINITY;
    const size_t place = place_of(rows, column);
    double value = NAN;
    if (sp_csv_in_length(rows->in, place) == 0) return NAN;
    return sp_csv_in_number(rows->in, place, &value, &rows->stored->error) ? value : NAN;
}
