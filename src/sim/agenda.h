/* The events still to come, and the records that they refer to. */
#ifndef SP_SIM_AGENDA_H
#define SP_SIM_AGENDA_H

#include <stddef.h>
#include <stdint.h>

typedef struct sp_event {
    double time;
    uint64_t order; /* breaks a tie in time */
    uint32_t kind, id;
} sp_event;

/* A binary heap. */
typedef struct sp_agenda {
    sp_event *events;
    size_t count, capacity;
    double next; /* the time of the first event, or infinity */
} sp_agenda;

void sp_agenda_add(sp_agenda *agenda, sp_event event);
sp_event sp_agenda_take(sp_agenda *agenda);

/* Records of one size that go by number and never move. */
typedef struct sp_records {
    size_t size;
    char **pages;
    uint32_t *spare;
    size_t made, live, page_capacity;
} sp_records;

enum { SP_PAGE_BITS = 10 };

static inline void *sp_record(const sp_records *records, uint32_t id)
{
    return records->pages[id >> SP_PAGE_BITS] + (id & ((1U << SP_PAGE_BITS) - 1)) * records->size;
}

void sp_records_grow(sp_records *records);
void sp_records_free(sp_records *records);

static inline uint32_t sp_record_take(sp_records *records)
{
    if (records->live == records->made) sp_records_grow(records);
    return records->spare[records->live++];
}

static inline void sp_record_give(sp_records *records, uint32_t id)
{
    records->spare[--records->live] = id;
}

#endif
