#include "scenario/node.h"

#include "base/text.h"

#include <string.h>

sp_node *sp_node_new(sp_arena *arena, sp_node_kind kind, sp_pos pos)
{
    sp_node *const node = SP_NEW(arena, sp_node, 1);
    node->kind = kind;
    node->pos = pos;
    return node;
}

const sp_node *sp_node_scalar(sp_arena *arena, const char *text, sp_pos pos)
{
    sp_node *const node = sp_node_new(arena, SP_NODE_SCALAR, pos);
    node->text = text;
    node->use = SP_NEW(arena, sp_node_use, 1);
    return node;
}

static void move_entries(sp_arena *arena, sp_node *node, size_t capacity)
{
    sp_entry *const entries = SP_NEW(arena, sp_entry, capacity);
    for (size_t i = 0; i < node->count; i++) entries[i] = node->entries[i];
    node->entries = entries;
    node->capacity = capacity;
}

sp_node *sp_node_copy(sp_arena *arena, const sp_node *node)
{
    sp_node *const copy = SP_NEW(arena, sp_node, 1);
    *copy = *node;
    move_entries(arena, copy, node->count + 1);
    return copy;
}

static const char *clone_text(sp_arena *arena, const char *text)
{
    return text ? sp_copy(arena, text, strlen(text)) : NULL;
}

const sp_node *sp_node_clone(sp_arena *arena, const sp_node *node)
{
    sp_pos pos = node->pos;
    pos.file = clone_text(arena, pos.file);
    if (node->kind == SP_NODE_SCALAR)
        return sp_node_scalar(arena, clone_text(arena, node->text), pos);
    sp_node *const clone = sp_node_copy(arena, node);
    clone->pos = pos;
    for (sp_entry *entry = clone->entries; entry < clone->entries + clone->count; entry++) {
        entry->key = clone_text(arena, entry->key);
        entry->key_pos.file = clone_text(arena, entry->key_pos.file);
        entry->node = sp_node_clone(arena, entry->node);
    }
    return clone;
}

void sp_node_append(sp_arena *arena, sp_node *parent, sp_entry entry)
{
    if (parent->count == parent->capacity) move_entries(arena, parent, 2 * parent->count + 2);
    parent->entries[parent->count++] = entry;
}

void sp_node_put(sp_arena *arena, sp_node *map, sp_entry entry)
{
    const sp_entry *const old = sp_node_entry(map, entry.key);
    if (!old) {
        if (entry.node) sp_node_append(arena, map, entry);
        return;
    }
    const size_t index = (size_t)(old - map->entries);
    if (entry.node) {
        map->entries[index] = entry;
    } else {
        map->count--;
        memmove(&map->entries[index], old + 1, (map->count - index) * sizeof entry);
    }
}

const sp_entry *sp_node_entry(const sp_node *map, const char *key)
{
    if (!map || map->kind != SP_NODE_MAP) return NULL;
    for (size_t i = 0; i < map->count; i++)
        if (sp_equal(map->entries[i].key, key)) return &map->entries[i];
    return NULL;
}

const sp_node *sp_node_get(const sp_node *map, const char *key)
{
    const sp_entry *const entry = sp_node_entry(map, key);
    return entry ? entry->node : NULL;
}

bool sp_node_equal(const sp_node *a, const sp_node *b)
{
    if (a == b) return true;
    if (!a || !b || a->kind != b->kind || a->count != b->count) return false;
    if (a->kind == SP_NODE_SCALAR) return sp_equal(a->text, b->text);
    for (size_t i = 0; i < a->count; i++) {
        if (a->kind == SP_NODE_MAP && !sp_equal(a->entries[i].key, b->entries[i].key)) return false;
        if (!sp_node_equal(a->entries[i].node, b->entries[i].node)) return false;
    }
    return true;
}
