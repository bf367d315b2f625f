#include "sim/agenda.h"

#include "base/memory.h"

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>

static bool is_before(const sp_event *a, const sp_event *b)
{
    if (__builtin_expect(a->time == b->time, 0)) return a->order < b->order;
    return a->time < b->time;
}

void sp_agenda_add(sp_agenda *agenda, sp_event event)
{
    SP_RESERVE(agenda->events, agenda->count, agenda->capacity);
    sp_event *const events = agenda->events;
    size_t at = agenda->count++;
    for (; at && is_before(&event, &events[(at - 1) / 2]); at = (at - 1) / 2)
        events[at] = events[(at - 1) / 2];
    events[at] = event;
    agenda->next = events[0].time;
}

sp_event sp_agenda_take(sp_agenda *agenda)
{
    sp_event *const events = agenda->events;
    const sp_event first = events[0];
    const size_t count = --agenda->count;
    size_t at = 0;
    /* The last event stays where it is meanwhile, so a missing right child reads as it. */
    for (size_t child = 1; child < count; child = 2 * at + 1) {
        child += is_before(&events[child + 1], &events[child]);
        if (!is_before(&events[child], &events[count])) break;
        events[at] = events[child];
        at = child;
    }
    events[at] = events[count];
    agenda->next = count ? events[0].time : INFINITY;
    return first;
}

void sp_records_grow(sp_records *records)
{
    const size_t page = records->made >> SP_PAGE_BITS;
    const size_t made = records->made + ((size_t)1 << SP_PAGE_BITS);
    if (page == records->page_capacity) {
        SP_RESERVE(records->pages, page, records->page_capacity);
        records->spare = sp_reallocate(records->spare, records->page_capacity << SP_PAGE_BITS,
                                       sizeof *records->spare);
    }
    records->pages[page] = sp_allocate((size_t)1 << SP_PAGE_BITS, records->size);
    for (; records->made < made; records->made++)
        records->spare[records->made] = (uint32_t)records->made;
}

void sp_records_free(sp_records *records)
{
    for (size_t page = 0; page < records->made >> SP_PAGE_BITS; page++) free(records->pages[page]);
    free(records->pages);
    free(records->spare);
}
