#include "model/dataset.h"

#include "base/text.h"
#include "model/model.h"

bool sp_find_key(const sp_model *model, const sp_value *name, uint32_t *key, sp_error *error)
{
    const sp_traffic *const traffic = model->traffic;
    sp_hint hint = {.typed = name->text};
    for (*key = 0; *key < traffic->key_count; ++*key) {
        if (sp_equal(traffic->keys[*key].name, name->text)) return true;
        sp_hint_offer(&hint, traffic->keys[*key].name);
    }
    return sp_fail(error, name->pos, "there is no key '%.80s' under keys; %s", name->text,
                   sp_hint_text(&hint));
}

bool sp_place_main_dataset(sp_model *model, sp_error *error)
{
    const sp_scenario_spec *const spec = model->spec;
    sp_dataset *const main = &model->main;
    if (!sp_find_key(model, &spec->placement.key, &main->key, error) ||
        !sp_data_build(&spec->data, model->traffic, main->key, &model->data, error))
        return false;
    main->layout = sp_cluster_layout(&model->arena, &model->cluster);
    main->layout.keys = model->traffic->keys[main->key].values;
    main->layout.size = model->data.share;
    main->layout.seed = model->seed;
    return sp_place(&model->arena, &spec->placement, &main->layout, &main->placement, error);
}

static const sp_shard_set *find_pool(const sp_layout *layout, const sp_value *name, sp_error *error)
{
    sp_hint hint = {.typed = name->text};
    for (const sp_shard_set *pool = layout->pools; pool < layout->pools + layout->pool_count;
         pool++) {
        if (sp_equal(pool->name, name->text)) return pool;
        sp_hint_offer(&hint, pool->name);
    }
    sp_error_set(error, SP_BAD_INPUT, name->pos, "there is no pool '%.80s' under cluster.pools; %s",
                 name->text, sp_hint_text(&hint));
    return NULL;
}

const sp_dataset *sp_dataset_for(sp_model *model, const sp_value *key, const sp_value *pool,
                                 sp_error *error)
{
    sp_dataset wanted = {.key = model->main.key, .layout = model->main.layout};
    if (key->present && !sp_find_key(model, key, &wanted.key, error)) return NULL;
    if (pool->present) {
        wanted.pool = find_pool(&wanted.layout, pool, error);
        if (!wanted.pool) return NULL;
    }
    sp_dataset *at = &model->main;
    for (; at->key != wanted.key || at->pool != wanted.pool; at = at->next) {
        if (at->next) continue;
        wanted.layout.keys = model->traffic->keys[wanted.key].values;
        wanted.layout.size = wanted.layout.keys->size;
        wanted.layout.second_table = true;
        sp_dataset *const added = at->next = SP_NEW(&model->arena, sp_dataset, 1);
        *added = wanted;
        if (wanted.pool) {
            sp_place_in_pool(&model->arena, &added->layout, wanted.pool, &added->placement);
        } else if (!sp_place(&model->arena, &model->spec->placement, &added->layout,
                             &added->placement, error)) {
            return NULL;
        }
    }
    return at;
}
