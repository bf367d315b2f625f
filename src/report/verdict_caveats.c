/* The verdict on how far the figures can be trusted. */
#include "report/findings.h"

#include <math.h>

static bool ties_with(const sp_case *at, const void *other)
{
    return sp_tie_by_construction(at, other);
}

static bool has_caveat(const sp_case *at, const void *caveat)
{
    return at->result.placement_caveat && sp_equal(at->result.placement_caveat, caveat);
}

static bool is_unsettled(const sp_case *at, const void *unused)
{
    (void)unused;
    return at->result.settling_time > at->result.warmup + at->result.duration / 2;
}

static bool has_few_samples(const sp_case *at, const void *unused)
{
    (void)unused;
    const sp_figure *const p99 = sp_headline(at, "p99");
    return p99->note == SP_NOTE_FEW_SAMPLES && !isnan(p99->value);
}

void sp_tell_caveats(sp_findings *findings)
{
    const sp_study *const study = findings->study;
    bool told_tie = false;
    for (const sp_case *at = study->cases;
         at < study->cases + study->count && at < study->cases + 100; at++) {
        const char *const caveat = at->result.placement_caveat;
        const sp_group same = caveat ? sp_group_where(findings, has_caveat, caveat) : (sp_group){0};
        if (same.count && same.cases[0] == at)
            sp_add_finding(findings, at, "caveat",
                           study->count > 1 ? SAY("%s: %s", sp_group_names(findings, same), caveat)
                                            : caveat);
        const sp_group tied = told_tie ? (sp_group){0} : sp_group_where(findings, ties_with, at);
        if (tied.count < 2) continue;
        told_tie = true;
        sp_add_finding(findings, NULL, "caveat",
                       SAY("%s tie by construction: each puts a key on a shard that is as good as "
                           "random, so any gap between them is the luck of one draw.",
                           sp_group_names(findings, tied)));
    }
    const sp_group unsettled = sp_group_where(findings, is_unsettled, NULL);
    if (unsettled.count) {
        sp_add_finding(
            findings, NULL, "caveat",
            sp_within(findings, unsettled.cases[0],
                      SAY("the busiest queue takes about %s to settle, which is long for this run, "
                          "so latency may be understated. Lengthen duration and warmup.",
                          sp_show(unsettled.cases[0]->result.settling_time, SP_UNIT_TIME).text)));
    }
    const sp_group few = sp_group_where(findings, has_few_samples, NULL);
    if (few.count)
        sp_add_finding(findings, NULL, "caveat",
                       sp_within(findings, few.cases[0],
                                 "the requests above p99 are too few, or come in too few bursts, "
                                 "to trust it. Lengthen duration, or add replications."));
}
