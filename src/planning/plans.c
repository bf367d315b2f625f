#include "planning/plans.h"

#include "base/text.h"

#include <stdlib.h>

static void assume(sp_arena *arena, sp_case *at, const sp_value *value)
{
    if (value->written) return;
    sp_binding_note *const note = SP_NEW(arena, sp_binding_note, 1);
    *note = (sp_binding_note){sp_format(arena, "plan.%s", value->name), value->text, NULL};
    sp_binding_note *last = note;
    for (const sp_binding_note *other = at->assumptions; other; other = other->next) {
        last = last->next = SP_NEW(arena, sp_binding_note, 1);
        *last = (sp_binding_note){other->path, other->value, NULL};
    }
    at->assumptions = note;
}

/* The plan still owns the result's memory. */
static void adopt(sp_case *at, sp_plan *plan)
{
    at->spec = plan->spec;
    at->result = plan->result;
    at->result.arena = (sp_arena){0};
    at->size.shards = (uint32_t)plan->result.shard_count;
    at->size.machines = plan->result.machines;
    if (plan->spec->cluster.disk.present) assume(&plan->arena, at, &plan->spec->plan.max_disk);
    assume(&plan->arena, at, &plan->spec->plan.max_utilization);
}

bool sp_plan_study(sp_study *study, const char *folder, const sp_plan_options *options,
                   sp_plans *plans, sp_error *error)
{
    *plans = (sp_plans){study, SP_ALLOCATE(sp_plan, study->count)};
    for (size_t i = 0; i < study->count; i++) {
        sp_case *const at = &study->cases[i];
        if (options->run.progress)
            options->run.progress(options->run.context, (double)i / (double)study->count);
        sp_model_give(study->traffic, at->model);
        at->model = NULL;
        if (!sp_plan_tree(at->variant->tree, folder, options, &plans->items[i], error))
            return sp_name_the_variant(study, at, error);
        adopt(at, &plans->items[i]);
    }
    return true;
}

void sp_plans_free(sp_plans *plans)
{
    for (size_t i = 0; plans->items && i < plans->study->count; i++) sp_plan_free(&plans->items[i]);
    free(plans->items);
    plans->items = NULL;
}

bool sp_some_plan_passes(const sp_plans *plans)
{
    for (size_t i = 0; i < plans->study->count; i++)
        if (plans->items[i].judgement == SP_PASS) return true;
    return false;
}
