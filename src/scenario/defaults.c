/* Writes the defaults that the variants used back into their scenario. */
#include "scenario/variants.h"

#include <stdlib.h>

/* The entries of `a` that `b` has too, or else those that it lacks. NULL if there are none. */
static const sp_node *sift(sp_arena *arena, const sp_node *a, const sp_node *b, bool shared)
{
    if (!a || !b) return shared ? NULL : a;
    if (a->kind != SP_NODE_MAP) return sp_node_equal(a, b) == shared ? a : NULL;
    sp_node *const kept = sp_node_new(arena, SP_NODE_MAP, a->pos);
    for (size_t i = 0; i < a->count; i++) {
        sp_entry entry = a->entries[i];
        entry.node = sift(arena, entry.node, sp_node_get(b, entry.key), shared);
        if (entry.node) sp_node_append(arena, kept, entry);
    }
    return kept->count ? kept : NULL;
}

static const sp_node *common(sp_arena *arena, const sp_node *const *trees, size_t count)
{
    const sp_node *shared = trees[0];
    for (size_t i = 1; i < count; i++) shared = sift(arena, shared, trees[i], true);
    return shared;
}

/* Among a variant's changes a null is a deletion, and stays. */
static const sp_node *lay_under(sp_arena *arena, const sp_node *tree, const sp_node *defaults,
                                bool keep_nulls)
{
    if (!defaults) return tree;
    if (!tree || (tree->kind == SP_NODE_NULL && !keep_nulls)) return defaults;
    if (tree->kind != SP_NODE_MAP && tree->kind != SP_NODE_LIST) return tree;
    sp_node *const filled = sp_node_copy(arena, tree);
    for (size_t i = 0; defaults->kind == SP_NODE_MAP && i < defaults->count; i++) {
        sp_entry entry = defaults->entries[i];
        const size_t index = strtoul(entry.key, NULL, 10);
        if (tree->kind == SP_NODE_MAP) {
            entry.node = lay_under(arena, sp_node_get(tree, entry.key), entry.node, keep_nulls);
            sp_node_put(arena, filled, entry);
        } else if (index < tree->count) {
            filled->entries[index].node =
                lay_under(arena, tree->entries[index].node, entry.node, false);
        }
    }
    return filled;
}

const sp_node *sp_fill_defaults(sp_arena *arena, const sp_variants *variants,
                                const sp_node *const *defaults)
{
    const sp_node *const everywhere = common(arena, defaults, variants->count);
    sp_node *const filled =
        sp_node_copy(arena, lay_under(arena, variants->scenario, everywhere, false));
    const sp_node *const compare = sp_node_get(filled, "compare");
    if (!compare || compare->kind != SP_NODE_MAP) return filled;
    sp_node *const filled_compare = sp_node_copy(arena, compare);
    for (size_t i = 0; i < compare->count; i++) {
        const sp_node *const here =
            common(arena, defaults + i * variants->per_comparison, variants->per_comparison);
        const sp_node **const changes = &filled_compare->entries[i].node;
        *changes = lay_under(arena, *changes, sift(arena, here, everywhere, false),
                             (*changes)->kind != SP_NODE_NULL);
    }
    sp_node_put(arena, filled, (sp_entry){"compare", SP_NOWHERE, NULL});
    sp_node_put(arena, filled, (sp_entry){"compare", SP_NOWHERE, filled_compare});
    return filled;
}
