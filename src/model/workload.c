#include "model/workload.h"

#include "base/text.h"
#include "model/cluster.h"

static const sp_field fanout_fields[] = {
    {SP_FIELD(sp_fanout_spec, keys), .unit = SP_UNIT_COUNT, .min = 1, .max = 10000,
     .flags = SP_REQUIRED,
     .help = "Asks the owners of the request's key and of others drawn by load, this many in all."},
    {0},
};
static const sp_block fanout_block = {.size = sizeof(sp_fanout_spec), .fields = fanout_fields};

static const char *work_default(const void *query)
{
    const sp_query_spec *const spec = query;
    const bool may_fan_out = spec->fanout.self.present
                                 ? spec->fanout.self.number != 1
                                 : spec->by.self.present || spec->scan.present;
    return may_fan_out ? "full" : NULL;
}

static const sp_field query_fields[] = {
    {SP_FIELD(sp_query_spec, share), .unit = SP_UNIT_SHARE,
     .help = "Its share of the requests. The shares add up to 100%; a lone query needs none."},
    {SP_FIELD(sp_query_spec, kind), SP_WORDS("read", "write", "insert"), .fallback = "read",
     .help = "A write reaches every replica. An insert is a write that carries every key, and "
             "takes a new value of those that grow."},
    {SP_FIELD(sp_query_spec, by), .flags = SP_TEXT | SP_LIST,
     .help = "The keys in its WHERE clause. A query that lacks the shard key asks all shards. Once "
             "`keys` exist, each read and write needs `by`, `scan` or `fanout`."},
    {SP_FIELD(sp_query_spec, scan), .unit = SP_UNIT_SHARE, .flags = SP_ABOVE_MIN,
     .help = "Reads that share of the shard key's values, ending at the request's own: under "
             "`range` it asks the shards that overlap them, and otherwise all."},
    {SP_FIELD(sp_query_spec, key), .flags = SP_TEXT,
     .help = "Its table is sharded by this other key, with the same strategy and without pins or "
             "salts."},
    {SP_FIELD(sp_query_spec, pool), .flags = SP_TEXT,
     .help = "It is served by this pool, over which its table is hashed."},
    {SP_FIELD(sp_query_spec, service), SP_DISTRIBUTION, .help = "In place of the cluster's."},
    {SP_FIELD(sp_query_spec, fanout), .unit = SP_UNIT_COUNT, .min = 1, .max = SP_MOST_SHARDS,
     SP_WORDS("all"), .block = &fanout_block,
     .help = "Overrides `by`. 1 asks the shard that owns the key, as a query does by default; more "
             "asks that many distinct shards drawn uniformly. The request waits for the slowest."},
    {SP_FIELD(sp_query_spec, work), SP_WORDS("full", "split"), .fallback_for = work_default,
     .help = "Each call of a fan-out costs a full draw of `service` (the default), or its share of "
             "one."},
    {SP_FIELD(sp_query_spec, read_from), .words = sp_read_from_words,
     .help = "In place of the cluster's."},
    {0},
};

static bool check_query(const void *query, sp_error *error)
{
    const sp_query_spec *const spec = query;
    const char *const name = spec->self.name;
    if (!*name || !sp_is_printable(name) || sp_equal(name, "all"))
        return sp_fail(error, spec->self.pos,
                       "a query cannot be named '%.80s'; use one line of printable text other than "
                       "'all', which stands for the whole mix",
                       name);
    const sp_value *const lookup = spec->scan.present ? &spec->scan : &spec->by.self;
    if (spec->kind.word == SP_KIND_INSERT && lookup->present)
        return sp_fail(error, lookup->pos,
                       "query '%.80s' is an insert, which carries every key and looks nothing up; "
                       "remove its %s",
                       name, lookup->name);
    if (spec->scan.present && spec->fanout.self.present)
        return sp_fail(
            error, spec->scan.pos,
            "query '%.80s' has both scan and fanout, and each says which shards it asks; keep one",
            name);
    if (spec->kind.word != SP_KIND_READ && spec->read_from.written)
        return sp_fail(error, spec->read_from.pos,
                       "query '%.80s' is not a read; remove its read_from", name);
    return true;
}

static const sp_block query_block = {
    .size = sizeof(sp_query_spec), .fields = query_fields, .check = check_query};

static const char *arrivals_default(const void *workload)
{
    const sp_workload_spec *const spec = workload;
    return spec->trace.self.present ? NULL : "poisson";
}

static const sp_field workload_fields[] = {
    {SP_FIELD(sp_workload_spec, rate), .unit = SP_UNIT_RATE, .flags = SP_ABOVE_MIN,
     .help = "Requests a second, open loop: arrivals never wait for answers."},
    {SP_FIELD(sp_workload_spec, trace), .block = &sp_trace_block,
     .help = "Recorded requests, in place of `rate`."},
    {SP_FIELD(sp_workload_spec, arrivals), .words = sp_arrivals_words, .block = &sp_bursts_block,
     .fallback_for = arrivals_default,
     .help = "`poisson` by default. Bursts keep the same mean rate."},
    {SP_FIELD(sp_workload_spec, queries), .block = &query_block, .flags = SP_NAMED,
     .fallback = "{read: {share: 100%}}", .help = "The mix."},
    {0},
};

static double total_share(const sp_workload_spec *spec)
{
    double total = 0;
    for (size_t i = 0; i < spec->queries.count; i++)
        total += SP_ITEM(spec->queries, sp_query_spec, i)->share.number;
    return total;
}

static bool check_mix(const sp_workload_spec *spec, sp_error *error)
{
    const sp_list *const queries = &spec->queries;
    if (!queries->count || queries->count > SP_MOST_QUERIES)
        return sp_fail(error, queries->self.pos,
                       "workload.queries has %zu queries; give it 1 to 1,000", queries->count);
    const bool trace_names_them = spec->trace.columns.query.present;
    if (trace_names_them && total_share(spec) == 0) return true;
    for (size_t i = 0; i < queries->count && !trace_names_them; i++) {
        const sp_query_spec *const query = SP_ITEM(*queries, sp_query_spec, i);
        if (query->share.present) continue;
        if (queries->count == 1) return true;
        return sp_fail(error, query->self.pos,
                       "query '%.80s' has no share; give it one, such as share: 20%%",
                       query->self.name);
    }
    return sp_check_whole(total_share(spec), "queries", queries->self.pos, error);
}

static bool check_workload(const void *workload, sp_error *error)
{
    const sp_workload_spec *const spec = workload;
    if (!spec->trace.self.present && !spec->rate.present)
        return sp_fail(error, spec->self.pos,
                       "workload.rate is missing; write a rate such as 2000/s, or a trace");
    const sp_value *const timing = spec->rate.present ? &spec->rate : &spec->arrivals.self;
    if (spec->trace.self.present && timing->present)
        return sp_fail(error, timing->pos,
                       "a trace brings its own arrival times; remove workload.%s, and use "
                       "trace.speedup to scale the load",
                       timing->name);
    return check_mix(spec, error);
}

const sp_block sp_workload_block = {
    .size = sizeof(sp_workload_spec), .fields = workload_fields, .check = check_workload};

double *sp_query_shares(sp_arena *arena, const sp_workload_spec *spec)
{
    double *const shares = SP_NEW(arena, double, spec->queries.count);
    const double total = total_share(spec);
    for (size_t i = 0; i < spec->queries.count && total > 0; i++)
        shares[i] = SP_ITEM(spec->queries, sp_query_spec, i)->share.number / total;
    if (spec->queries.count == 1) shares[0] = 1;
    return shares;
}
