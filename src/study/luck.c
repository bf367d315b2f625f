/* The hottest shard's share over other draws of the hash or the ids. Calls that do not follow the
 * main table's strategy stay where they are, and the rest are drawn again. */
#include "model/demand.h"
#include "study/evidence.h"

#include <gsl/gsl_sort_double.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

enum { DRAWS = 200 };

/* Calls for each request that go to a key's primary shard, and to each of its shards. */
typedef struct pull {
    double primary, member;
} pull;

static pull pull_of(const sp_model *model)
{
    const sp_placement *const placement = &model->main.placement;
    const sp_pool *const pool = model->cluster.pools;
    pull total = {0};
    for (const sp_query *query = model->queries; query < model->queries + model->query_count;
         query++) {
        for (const sp_step *step = query->steps; step < query->steps + query->step_count; step++) {
            if (step->target != SP_TO_OWNERS || step->dataset != &model->main ||
                step->key_from == SP_KEY_IS_NEW)
                continue;
            const bool to_all = step->write && placement->consistency != SP_CONSISTENCY_NONE;
            const double keys = fmin(step->count, step->legs);
            const double calls = query->share * step->weight * keys *
                                 (!step->write                ? pool->read_quorum
                                  : model->cluster.leaderless ? pool->replicas
                                                              : 1);
            if (to_all || placement->read_from != SP_READ_PRIMARY) {
                total.member += to_all ? calls : calls / placement->width;
            } else {
                total.primary += calls;
            }
        }
    }
    return total;
}

void sp_draw_hot_shares(sp_evidence *evidence)
{
    const sp_model *const model = evidence->model;
    const size_t shards = model->cluster.shards;
    sp_luck *const luck =
        sp_luck_new(&evidence->scratch, &model->main.placement, &model->main.layout);
    const pull calls = pull_of(model);
    double *const fixed = SP_NEW(&evidence->scratch, double, shards);
    double *const hottest = SP_NEW(&evidence->scratch, double, DRAWS);
    const sp_key_load placed = luck ? sp_luck_as_placed(luck) : (sp_key_load){0};
    for (size_t s = 0; s < shards; s++)
        fixed[s] = model->demand.shard_calls[s] -
                   (luck ? calls.primary * placed.primary[s] + calls.member * placed.member[s] : 0);
    evidence->hot_share_draws = luck ? DRAWS : 1;
    for (size_t draw = 0; draw < evidence->hot_share_draws; draw++) {
        const sp_key_load load =
            luck ? sp_luck_redraw(luck, sp_draw(sp_stream(model->seed, "luck"), draw)) : placed;
        for (size_t s = 0; s < shards; s++) {
            const double drawn =
                luck ? calls.primary * load.primary[s] + calls.member * load.member[s] : 0;
            hottest[draw] = fmax(hottest[draw], (fixed[s] + drawn) / model->demand.calls);
        }
    }
    gsl_sort(hottest, 1, evidence->hot_share_draws);
    evidence->hot_shares = hottest;
}

/* The interval lies between the order statistics that a binomial count allows. */
sp_figure sp_hot_share_quantile(const sp_evidence *evidence, double fraction)
{
    const size_t draws = evidence->hot_share_draws;
    const double margin = 1.96 * sqrt(fraction * (1 - fraction) / (double)draws);
    sp_figure figure = sp_exact_figure(
        gsl_stats_quantile_from_sorted_data(evidence->hot_shares, 1, draws, fraction));
    if (draws == 1) return figure;
    figure.exact = false;
    figure.low =
        gsl_stats_quantile_from_sorted_data(evidence->hot_shares, 1, draws, fraction - margin);
    figure.high =
        gsl_stats_quantile_from_sorted_data(evidence->hot_shares, 1, draws, fraction + margin);
    return figure;
}
