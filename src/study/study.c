#include "study/study.h"

#include "base/checksum.h"
#include "base/room.h"
#include "base/text.h"
#include "model/uses.h"
#include "scenario/yaml.h"
#include "study/schema.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

bool sp_name_the_variant(const sp_study *study, const sp_case *at, sp_error *error)
{
    const size_t used = strlen(error->message);
    if (study->count > 1)
        snprintf(error->message + used, sizeof error->message - used, " (in variant %s)",
                 at->variant->name);
    sp_make_printable(error->message);
    return false;
}

static bool add_inputs(sp_study *study, const sp_binding_note *files, sp_error *error)
{
    for (; files; files = files->next) {
        size_t at = 0;
        while (at < study->input_count && !sp_equal(study->inputs[at].path, files->value)) at++;
        if (at < study->input_count) continue;
        study->inputs = sp_reallocate(study->inputs, ++study->input_count, sizeof *study->inputs);
        study->inputs[at].path = files->value;
        if (!sp_file_checksum(files->value, &study->inputs[at].checksum, error)) return false;
    }
    return true;
}

/* A change that is always replaced has no effect, and a variant named for it would mislead. */
static bool check_changes_took(const sp_node *scenario, sp_error *error)
{
    for (size_t i = 0; i < scenario->count; i++) {
        const sp_entry *const entry = &scenario->entries[i];
        const bool makes_variants =
            sp_equal(entry->key, "compare") || sp_equal(entry->key, "sweep");
        const sp_node *const unused = sp_first_unused(entry->node, !makes_variants);
        if (!unused) continue;
        return sp_fail(error, unused->pos, "'%.80s' would have no effect: %s", unused->text,
                       makes_variants
                           ? "a later change, such as a sweep, replaces it; keep one of the two"
                           : "every variant sets this itself; change it under compare or sweep, "
                             "or drop those with --set compare=null or --set sweep=null");
    }
    return true;
}

static bool bind_cases(sp_study *study, const char *folder, sp_error *error)
{
    sp_arena *const arena = &study->arena;
    const sp_node **const defaults = SP_NEW(arena, const sp_node *, study->count);
    const sp_loaded *loaded = NULL;
    for (size_t i = 0; i < study->count; i++) {
        sp_case *const at = &study->cases[i];
        sp_binding binding = {.arena = arena, .folder = folder, .loaded = loaded};
        at->variant = &study->variants.items[i];
        at->spec = sp_bind(&binding, &sp_scenario_block, at->variant->tree, error);
        at->slos = at->spec ? sp_parse_slos(arena, at->spec, error) : NULL;
        if (!at->slos) return i > 0 && sp_name_the_variant(study, at, error);
        at->assumptions = binding.assumptions;
        loaded = binding.loaded;
        defaults[i] = binding.defaults;
        if (!add_inputs(study, binding.files, error)) return false;
    }
    if (!check_changes_took(study->variants.scenario, error)) return false;
    sp_builder text;
    sp_yaml_write(sp_builder_open(&text), sp_fill_defaults(arena, &study->variants, defaults));
    study->scenario_text = sp_builder_close(&text, arena);
    study->name = study->cases[0].spec->name.present ? study->cases[0].spec->name.text : "scenario";
    return true;
}

/* For each value: of any key, of the tenants once placed, and of a replication's counters. */
enum { KEY_BYTES = 24, TENANT_BYTES = 32, COUNTER_BYTES = 16 };

static double model_bytes(const sp_model *model)
{
    enum { TABLES = 400000 };
    return TABLES +
           model->traffic->tenants->count * (TENANT_BYTES + 4.0 * model->main.placement.width) +
           48.0 * model->cluster.machines + 16.0 * model->cluster.shards * model->query_count;
}

static sp_size size_of(const sp_model *model)
{
    return (sp_size){
        .shards = model->cluster.shards,
        .machines = model->cluster.machines,
        .tenants = model->traffic->tenants->count,
        .replications = model->replications,
        .duration = model->duration,
        .warmup = model->warmup,
        .requests = sp_model_requests(model) * model->replications,
        .calls = sp_model_calls(model) * model->replications,
        .shared_bytes = model_bytes(model) + sp_totals_bytes(model),
        .bytes_a_thread = sp_replication_bytes(model),
        .untouched_bytes = sp_untouched_bytes(model),
        .has_outages = model->failures.simulated,
    };
}

static bool check_case(sp_case *at, double result_bytes, sp_error *error)
{
    for (size_t i = 0; i < at->spec->slo.count; i++)
        if (!sp_check_slo(&at->slos[i], at->model, error)) return false;
    const sp_size *const size = &at->size;
    const double bytes = result_bytes + size->shared_bytes + size->bytes_a_thread;
    const double untouched = size->untouched_bytes * (size->replications > 1 ? 2 : 1);
    const sp_pos pos = at->spec->cluster.self.pos;
    const char *const what =
        "these shards, workers, queries, tenants, replications and variants together";
    return sp_check_room(bytes, sp_memory_available(), pos, what, error) &&
           sp_check_room(bytes + untouched, sp_address_space(), pos, what, error);
}

/* Generated keys are the first large allocation, so they are checked before any model is built. */
static bool check_keys_fit(const sp_scenario_spec *spec, sp_error *error)
{
    const double each_tenant = TENANT_BYTES + COUNTER_BYTES * fmin(spec->replications.number, 2);
    const sp_value *largest = &spec->tenants.count;
    double bytes = each_tenant * largest->number;
    for (size_t i = 0; i < spec->keys.count; i++) {
        const sp_value *const count = &SP_ITEM(spec->keys, sp_tenants_spec, i)->count;
        bytes += KEY_BYTES * count->number;
        if (count->number > largest->number) largest = count;
    }
    return sp_check_room(bytes, sp_memory_available(), largest->pos, "these tenants and keys",
                         error);
}

static void drop_tenants_defaults(sp_binding_note **notes)
{
    static const char block[] = "tenants.";
    while (*notes) {
        if (strncmp((*notes)->path, block, sizeof block - 1) == 0) {
            *notes = (*notes)->next;
        } else {
            notes = &(*notes)->next;
        }
    }
}

static bool build_cases(sp_study *study, sp_error *error)
{
    static const double most_kept_bytes = 128e6;
    double kept_bytes = 0;
    sp_use *uses = NULL;
    for (const sp_case *at = study->cases; at < study->cases + study->count; at++)
        if (!check_keys_fit(at->spec, error)) return sp_name_the_variant(study, at, error);
    for (sp_case *at = study->cases; at < study->cases + study->count; at++) {
        at->model = sp_model_take(study->traffic, at->spec, error);
        if (!at->model) return sp_name_the_variant(study, at, error);
        sp_note_uses(&study->arena, at->model, &uses);
        if (!sp_uses_tenants(at->model)) drop_tenants_defaults(&at->assumptions);
        at->size = size_of(at->model);
        const double result_bytes =
            (double)study->count * (double)sizeof(sp_shard_row) * at->size.shards;
        if (!check_case(at, result_bytes, error)) return sp_name_the_variant(study, at, error);
        kept_bytes += model_bytes(at->model);
        if (study->count == 1 || kept_bytes <= most_kept_bytes) continue;
        sp_model_give(study->traffic, at->model);
        at->model = NULL;
    }
    return sp_check_uses(uses, error);
}

sp_study *sp_study_prepare(const sp_scenario *scenario, sp_error *error)
{
    sp_study *const study = SP_ALLOCATE(sp_study, 1);
    sp_arena *const arena = &study->arena;
    study->traffic = sp_traffic_cache_new();
    if (scenario->path) {
        study->inputs = SP_ALLOCATE(sp_input, ++study->input_count);
        study->inputs[0] = (sp_input){sp_format(arena, "%s", scenario->path), scenario->checksum};
    }
    if (sp_expand_variants(arena, &sp_scenario_block, sp_node_clone(arena, scenario->tree),
                           SP_COMPARE_PATH, &study->variants, error)) {
        study->count = study->variants.count;
        study->cases = SP_NEW(arena, sp_case, study->count);
        if (bind_cases(study, scenario->folder, error) && build_cases(study, error)) return study;
    }
    sp_study_free(study);
    return NULL;
}

void sp_study_free(sp_study *study)
{
    if (!study) return;
    for (size_t i = 0; i < study->count; i++) {
        sp_model_give(study->traffic, study->cases[i].model);
        sp_arena_free(&study->cases[i].result.arena);
    }
    sp_traffic_cache_free(study->traffic);
    free(study->inputs);
    sp_arena_free(&study->arena);
    free(study);
}

bool sp_study_meets_slo(const sp_study *study)
{
    for (size_t i = 0; i < study->count; i++)
        if (sp_result_judgement(&study->cases[i].result) == SP_PASS) return true;
    return false;
}

const sp_case *sp_find_case(const sp_study *study, const char *name, sp_error *error)
{
    sp_hint hint = {.typed = name};
    for (const sp_case *at = study->cases; at < study->cases + study->count; at++) {
        if (!name || sp_equal(at->variant->name, name)) return at;
        sp_hint_offer(&hint, at->variant->name);
    }
    sp_error_set(error, SP_BAD_INPUT, SP_NOWHERE, "there is no variant '%.80s'; %s", name,
                 sp_hint_text(&hint));
    return NULL;
}
