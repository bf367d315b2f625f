/* Root finding. */
#ifndef SP_STATS_ROOT_H
#define SP_STATS_ROOT_H

/* Where a rising function crosses 0, searching outward from a guess; NaN if it never does within
 * 512 of it. Meant for a logarithm, so the tolerance is absolute. */
double sp_solve_rising(double (*function)(double x, void *context), void *context, double guess);

#endif
