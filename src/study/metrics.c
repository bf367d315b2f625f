#include "study/metrics.h"

#include "base/text.h"

#include <math.h>

static const char *lacks_failures(const sp_model *model)
{
    return model->failures.simulated ? NULL : "a failures block";
}

static const char *lacks_tenant_key(const sp_model *model)
{
    return model->main.key ? "the tenant as the shard key" : NULL;
}

static const char *lacks_queues(const sp_model *model)
{
    for (uint32_t s = 0; s < model->cluster.shards; s++)
        if (model->cluster.shard[s].pool->workers != SP_UNLIMITED) return NULL;
    return "a number of workers";
}

#define COUNT "count", SP_UNIT_COUNT
#define SHARD "shard", SP_UNIT_COUNT
#define FRACTION "fraction", SP_UNIT_SHARE
#define RATIO "ratio", SP_UNIT_NUMBER
#define MS "ms", SP_UNIT_TIME
#define PERCENTILE(name, fraction, flags)                                              \
    {                                                                                  \
        name, MS, SP_BY_QUERY | SP_LATENCY | (flags), sp_measure_percentile, fraction, \
            .help = "That percentile of latency."                                      \
    }

const sp_metric sp_metrics[] = {
    {"requests", COUNT, SP_BY_QUERY, sp_measure_requests,
     .help = "Requests that arrive in measured time, in one replication. Each is followed to its "
             "end, however late."},
    {"calls", COUNT, SP_BY_QUERY, sp_measure_calls,
     .help = "The calls that those requests made. Followers' copies are not counted."},
    {"throughput", "1/s", SP_UNIT_RATE, SP_BY_QUERY | SP_HEADLINE, sp_measure_throughput,
     .help = "Requests answered successfully within measured time, a second."},
    {"mean", MS, SP_BY_QUERY | SP_LATENCY | SP_HEADLINE, sp_measure_mean,
     .help = "Mean latency, from arrival to answer."},
    PERCENTILE("p50", 0.5, SP_HEADLINE),
    PERCENTILE("p90", 0.9, 0),
    PERCENTILE("p95", 0.95, 0),
    PERCENTILE("p99", 0.99, SP_HEADLINE),
    PERCENTILE("p99.9", 0.999, SP_HEADLINE),
    {"error_rate", FRACTION, SP_BY_QUERY | SP_HEADLINE, sp_measure_error_rate,
     .help = "Requests that failed in the end."},
    {"fanout", RATIO, SP_BY_QUERY, sp_measure_fanout,
     .help = "The mean number of shards that a request asks."},
    {"slow_share", FRACTION, SP_BY_QUERY, sp_measure_slow_share,
     .help = "Requests slower than the p99 of their query's single calls. Empty where that p99 "
             "falls on a tie or a jump. Theory: 1 − 0.99^N."},
    {"hot_shard", SHARD, SP_HEADLINE, sp_measure_hot_shard,
     .help = "The shard that was sent the most calls."},
    {"hot_share", FRACTION, SP_HEADLINE, sp_measure_hot_share, .help = "Its share of all calls."},
    {"hot_share_median", FRACTION, 0, sp_measure_drawn_hot_share, 0.5,
     .help = "The hottest shard's expected share over 200 other draws of the hash or the ids: was "
             "this placement lucky? Where nothing is drawn, its expected share as placed."},
    {"hot_share_p95", FRACTION, 0, sp_measure_drawn_hot_share, 0.95,
     .help = "The share that one draw in 20 exceeds."},
    {"imbalance", RATIO, SP_HEADLINE, sp_measure_imbalance,
     .help = "That share times the number of shards: 1 is perfectly even."},
    {"utilization", FRACTION, SP_HEADLINE, sp_measure_utilization, .lacks = lacks_queues,
     .help = "Work offered to the busiest machine over its capacity. It can exceed 1."},
    {"busiest_shard", SHARD, 0, sp_measure_busiest_shard, .lacks = lacks_queues,
     .help = "That machine's shard."},
    {"overloaded", COUNT, SP_HEADLINE, sp_measure_overloaded,
     .help = "Shards with a machine that is offered more than it can serve, in the whole run or "
             "for a twentieth of it or more."},
    {"availability", FRACTION, SP_BY_QUERY | SP_HEADLINE, sp_measure_availability,
     .lacks = lacks_failures,
     .help = "The share of requests that would find every machine they need, over the `failures` "
             "horizon. Theory: the product, which ignores failover and takes every machine to fail "
             "on its own."},
    {"downtime", "h/y", SP_UNIT_TIME, SP_BY_QUERY | SP_HEADLINE, sp_measure_downtime,
     .lacks = lacks_failures, .scale = SP_HOUR, .help = "The rest, in hours a year."},
    {"blast_radius", FRACTION, SP_HEADLINE, sp_measure_blast_radius, .lacks = lacks_tenant_key,
     .help = "If one tenant takes down all its shards, the share of other tenants left with none, "
             "averaged over tenants. Theory: 1 / C(shards, size)."},
    {"blast_radius_partial", FRACTION, 0, sp_measure_partial_blast_radius,
     .lacks = lacks_tenant_key, .help = "The share that lose at least one."},
};
const size_t sp_metric_count = SP_COUNT(sp_metrics);

const sp_metric *sp_find_metric(const char *name)
{
    for (const sp_metric *metric = sp_metrics; metric < sp_metrics + sp_metric_count; metric++)
        if (sp_same_word(metric->name, name)) return metric;
    return NULL;
}

sp_figure sp_measure(const sp_metric *metric, sp_question question)
{
    const sp_evidence *const evidence = question.evidence;
    if ((metric->lacks && metric->lacks(evidence->model)) ||
        (question.set != evidence->sets && !(metric->flags & SP_BY_QUERY))) {
        sp_figure none = sp_no_figure();
        none.applies = false;
        return none;
    }
    question.parameter = metric->parameter;
    sp_figure figure = metric->measure(&question);
    if (metric->flags & SP_LATENCY && evidence->overloaded_shards) figure.note = SP_NOTE_OVERLOADED;
    return figure;
}

sp_shown sp_show_metric(const sp_metric *metric, double value)
{
    return sp_show(metric->scale > 0 ? value * metric->scale : value, metric->unit);
}
