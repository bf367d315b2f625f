#include "model/data.h"

#include "model/spec.h"

#include <math.h>

enum { BY_LOAD, EVEN };

static const char *spread_default(const void *data)
{
    const sp_scenario_spec *const scenario = ((const sp_data_spec *)data)->self.parent;
    return scenario->tenants.file.present ? NULL : "load";
}

static const sp_field data_fields[] = {
    {SP_FIELD(sp_data_spec, size), .unit = SP_UNIT_BYTES, .flags = SP_ABOVE_MIN,
     .help = "Bytes today in one copy. Each replica and each shuffle member holds its own."},
    {SP_FIELD(sp_data_spec, spread), SP_WORDS("load", "even"), .fallback_for = spread_default,
     .help = "Whether a key's bytes follow its load (the default) or are the same for all. A "
             "tenant file's size column takes its place."},
    {0},
};

const sp_block sp_data_block = {.size = sizeof(sp_data_spec), .fields = data_fields};

bool sp_data_build(const sp_data_spec *spec, const sp_population *keys, sp_data *data,
                   sp_error *error)
{
    if (keys->size && spec->spread.written)
        return sp_fail(error, spec->spread.pos,
                       "the file's size column already says where the data is; remove data.spread");
    if (keys->bytes > 0 && spec->size.present)
        return sp_fail(error, spec->size.pos,
                       "the file's sizes already add up to %s; remove data.size, or remove "
                       "size_unit to scale them to it",
                       sp_show(keys->bytes, SP_UNIT_BYTES).text);
    data->bytes = keys->bytes > 0 ? keys->bytes : NAN;
    if (spec->size.present) data->bytes = spec->size.number;
    data->share = spec->spread.word == EVEN ? NULL : keys->share;
    if (keys->size) data->share = keys->size;
    return true;
}
