/* What the verdict says of placement: whether it was lucky, and what its remedies cost. */
#include "report/findings.h"

#include <math.h>

/* Enough to compare every kind: a pin, a dedicated shard, both salts and a copy. */
enum { MOST_REMEDIES = 5 };

static void tell_luck(sp_findings *findings)
{
    const sp_study *const study = findings->study;
    for (const sp_case *at = study->cases; at < study->cases + study->count; at++) {
        const sp_figure *const seen = sp_headline(at, "hot_share");
        const sp_figure *const median = sp_headline(at, "hot_share_median");
        const double unlucky = sp_headline(at, "hot_share_p95")->value;
        const double placed = isnan(seen->theory) ? seen->value : seen->theory;
        if (!median->applies || median->exact || at->result.event_count ||
            (unlucky < 1.15 * placed && placed < 1.15 * median->value))
            continue;
        sp_add_finding(findings, at, "luck",
                       sp_within(findings, at,
                                 SAY("the hottest shard's %s is one draw of the placement. Over "
                                     "many draws it typically takes %s, and one time in 20 over "
                                     "%s: plan for that unless these are your real keys and hash.",
                                     SAID(at, "hot_share"), SAID(at, "hot_share_median"),
                                     SAID(at, "hot_share_p95"))));
        return;
    }
}

static const char *cost_of_spreading(const sp_findings *findings, const sp_case *at)
{
    const sp_remedies *const remedies = &at->result.remedies;
    if (remedies->spread_keys == 0) return NULL;
    const char *cost = "The client must know which part holds a row";
    if (remedies->copied) {
        cost = SAY("A write reaches every copy, so a request asks %s shards on average, and the "
                   "data is %s times its size",
                   SAID(at, "fanout"), sp_show(remedies->stored, SP_UNIT_NUMBER).text);
    } else if (!remedies->known_part) {
        cost = SAY("A read asks every part, so a request asks %s shards on average",
                   SAID(at, "fanout"));
    }
    return SAY("%s %s key%s leaves the hottest shard with %s of the calls. %s.",
               remedies->copied ? "copying" : "salting",
               sp_show(remedies->spread_keys, SP_UNIT_COUNT).text,
               remedies->spread_keys == 1 ? "" : "s", SAID(at, "hot_share"), cost);
}

static const char *cost_of_setting_apart(const sp_findings *findings, const sp_case *at)
{
    const sp_remedies *const remedies = &at->result.remedies;
    if (isnan(remedies->apart_load) || isnan(remedies->rest_load)) return NULL;
    return SAY("the shards of the pinned or dedicated keys run at %s on average, and the other "
               "shards at %s.",
               sp_show(remedies->apart_load, SP_UNIT_SHARE).text,
               sp_show(remedies->rest_load, SP_UNIT_SHARE).text);
}

void sp_tell_placement(sp_findings *findings)
{
    const sp_study *const study = findings->study;
    size_t told = 0;
    tell_luck(findings);
    for (const sp_case *at = study->cases; at < study->cases + study->count && told < MOST_REMEDIES;
         at++) {
        const char *const costs[] = {cost_of_spreading(findings, at),
                                     cost_of_setting_apart(findings, at)};
        for (size_t i = 0; i < SP_COUNT(costs); i++)
            if (costs[i]) sp_add_finding(findings, at, "remedy", sp_within(findings, at, costs[i]));
        told += costs[0] || costs[1];
    }
}
