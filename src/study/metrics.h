/* A metric is one row of this table, for the CSV files, `slo` lines and the manual alike. */
#ifndef SP_STUDY_METRICS_H
#define SP_STUDY_METRICS_H

#include "study/evidence.h"

enum sp_metric_flags {
    SP_BY_QUERY = 1 << 0, /* given for each query as well as for the whole mix */
    SP_LATENCY = 1 << 1,  /* grows without bound under overload */
    SP_HEADLINE = 1 << 2, /* a column of variants.csv */
    SP_BY_EVENT = 1 << 3, /* can be asked for `during` an event */
    SP_OF_BYSTANDERS = 1 << 4,
    SP_OF_RESHARD = 1 << 5, /* of the requests that arrive while it lasts */
};

/* One figure to work out. */
typedef struct sp_question {
    sp_evidence *evidence;
    uint32_t query;            /* 0 for the whole mix, or its number plus 1 */
    const sp_incident *during; /* or NULL */
    /* Set by sp_measure: */
    const sp_sample_set *set;
    double parameter;
    bool strict; /* a request that failed counts as infinitely slow, as in an `slo` line */
} sp_question;

typedef struct sp_metric {
    const char *name;
    const char *unit_name; /* in summary.csv */
    sp_unit unit;
    unsigned flags;
    sp_figure (*measure)(const sp_question *question);
    double parameter;
    /* What the variant lacks for this metric to apply, or NULL. Optional. */
    const char *(*lacks)(const sp_model *model);
    sp_series lag; /* that it is a percentile of, if not of latency */
    double scale;  /* of its values, in the program's units, where that is not 1 */
    const char *help;
} sp_metric;

extern const sp_metric sp_metrics[];
extern const size_t sp_metric_count;

const sp_metric *sp_find_metric(const char *name);
sp_figure sp_measure(const sp_metric *metric, sp_question question);
/* The slice that it is measured on, which is all requests if this returns false. */
bool sp_slice_of_metric(const sp_metric *metric, const sp_model *model, const sp_incident *during,
                        sp_slice *slice);
sp_shown sp_show_metric(const sp_metric *metric, double value);

/* In request_metrics.c: */
sp_figure sp_measure_requests(const sp_question *question);
sp_figure sp_measure_calls(const sp_question *question);
sp_figure sp_measure_throughput(const sp_question *question);
sp_figure sp_measure_error_rate(const sp_question *question);
sp_figure sp_measure_fanout(const sp_question *question);
sp_figure sp_measure_amplification(const sp_question *question);
/* In latency_metrics.c: */
sp_figure sp_measure_mean(const sp_question *question);
sp_figure sp_measure_percentile(const sp_question *question);
sp_figure sp_measure_slow_share(const sp_question *question);
double sp_cell_quantile(const sp_cell *cell, double fraction);
/* In load_metrics.c: */
sp_figure sp_measure_hot_shard(const sp_question *question);
sp_figure sp_measure_hot_share(const sp_question *question);
sp_figure sp_measure_drawn_hot_share(const sp_question *question);
sp_figure sp_measure_imbalance(const sp_question *question);
sp_figure sp_measure_utilization(const sp_question *question);
sp_figure sp_measure_busiest_shard(const sp_question *question);
sp_figure sp_measure_overloaded(const sp_question *question);
/* In change_metrics.c: */
sp_figure sp_measure_moved_share(const sp_question *question);
sp_figure sp_measure_moved_buckets(const sp_question *question);
sp_figure sp_measure_reshard_time(const sp_question *question);
sp_figure sp_measure_extra_disk(const sp_question *question);
sp_figure sp_measure_write_pause(const sp_question *question);
sp_figure sp_measure_schema_change(const sp_question *question);
/* In failure_metrics.c: */
sp_figure sp_measure_availability(const sp_question *question);
sp_figure sp_measure_downtime(const sp_question *question);
sp_figure sp_measure_blast_radius(const sp_question *question);
sp_figure sp_measure_partial_blast_radius(const sp_question *question);
sp_figure sp_availability_figure(sp_evidence *evidence, const sp_loss *loss);

#endif
