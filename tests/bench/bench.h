/* The parts of the benchmark. Every figure comes from a process of its own, which runs in a scratch
 * folder. Anything that fails ends the benchmark with a message. */
#ifndef BENCH_H
#define BENCH_H

#include "base/text.h"

typedef struct usage {
    double cpu, wall, mib;
} usage;

/* `words` are separated by spaces. `settings` are for --set, and separated by semicolons. */
typedef struct command {
    const char *program, *words, *settings;
} command;

/* Where a command's standard output goes, and the flags that every timed simulation takes. */
#define OUTPUT "output.csv"
#define RESULTS "results"
#define ONE_THREAD " --threads 1 --no-plots --quiet --out " RESULTS

_Noreturn void give_up(const char *what, const char *why);
usage time_once(command timed);
/* Lowers each figure of `least` to that of one more run. It starts as {0}. */
void keep_least(usage *least, command timed);
/* A metric of the whole mix in RESULTS, summed over the variants. */
double last_result(const char *metric);

/* Makes the folder, and in it plain.yaml with about `rows` requests and files of that many rows. */
void write_inputs(const char *folder, unsigned rows);
void enter(const char *folder);
enum { SMALL_ROWS = 1000, LARGE_ROWS = 1000000 };

/* Each of these times the groups that are wanted, and tells the hint of all that it has. */
typedef struct choice {
    sp_hint hint; /* .typed is NULL for every group */
    bool found;
} choice;

bool is_wanted(choice *chosen, const char *group);
void time_models(choice *chosen);
void time_features(choice *chosen);
void time_targets(choice *chosen);

#endif
