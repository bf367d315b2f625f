/* What the verdict says of a reshard, a schema change and automatic splits. */
#include "report/findings.h"

#include <math.h>

static const char *course_of_reshard(const sp_findings *findings, const sp_case *at)
{
    const double time = sp_headline(at, "reshard_time")->value;
    if (isinf(time)) {
        return SAY("It never finishes: one bucket or key takes %s a second in writes, which outrun "
                   "the copy. Raise migration.copy_rate.",
                   sp_show(at->result.uncaught_writes, SP_UNIT_BYTES).text);
    }
    if (time == 0)
        return at->spec->data.self.present ? "" : "Without a data block it is taken to be instant.";
    return SAY("It takes %s%s, and up to %s of extra disk across the cluster, before replication. "
               "Meanwhile p99 is %s.",
               SAID(at, "reshard_time"),
               at->result.reshard_outlasts_run ? ", of which only the start is simulated" : "",
               SAID(at, "reshard_extra_disk"), SAID(at, "reshard_p99"));
}

static void tell_change(sp_findings *findings, const sp_case *at)
{
    const sp_figure *const moved = sp_headline(at, "moved_share");
    if (moved->applies) {
        const char *const buckets = sp_headline(at, "moved_buckets")->applies
                                        ? SAY(" in %s buckets", SAID(at, "moved_buckets"))
                                        : "";
        const char *const least =
            moved->value > 1.25 * moved->theory && moved->theory > 0
                ? SAY(", where %s would do", sp_show(moved->theory, SP_UNIT_SHARE).text)
                : "";
        sp_add_finding(
            findings, at, "reshard",
            sp_within(findings, at,
                      SAY("the reshard moves %s of the data%s%s. %s", SAID(at, "moved_share"),
                          buckets, least, course_of_reshard(findings, at))));
    }
    if (sp_headline(at, "schema_skew_time")->applies) {
        sp_add_finding(
            findings, at, "schema_change",
            sp_within(findings, at,
                      SAY("the schema change takes %s, and for %s of that the shards disagree on "
                          "the schema, so the application must work with both.",
                          SAID(at, "schema_change_time"), SAID(at, "schema_skew_time"))));
    }
    const sp_value *const above = &at->spec->placement.auto_split.above;
    if (above->present && sp_headline(at, "utilization")->value > 1.1 * above->number) {
        sp_add_finding(findings, at, "auto_split",
                       sp_within(findings, at,
                                 SAY("the busiest machine still runs at %s with auto_split. "
                                     "Splitting cures a hot range, but not one hot key, a key that "
                                     "only grows, or a cluster that is too small.",
                                     SAID(at, "utilization"))));
    }
}

void sp_tell_changes(sp_findings *findings)
{
    const sp_study *const study = findings->study;
    const size_t most = findings->table.count + 2 * (size_t)SP_MOST_TOLD * findings->table.columns;
    for (const sp_case *at = study->cases;
         at < study->cases + study->count && findings->table.count < most; at++)
        tell_change(findings, at);
}
