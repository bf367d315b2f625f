#include "workload/daily.h"

#include <math.h>

sp_daily_curve sp_daily_curve_of(const sp_list *factors)
{
    sp_daily_curve curve = {.mean = 1};
    if (!factors || !factors->count) return curve;
    double peak = 0;
    for (size_t h = 0; h < SP_HOURS; h++) peak = fmax(peak, SP_ITEM(*factors, sp_value, h)->number);
    for (size_t h = 0; h < SP_HOURS; h++) {
        curve.factor[h] = peak > 0 ? SP_ITEM(*factors, sp_value, h)->number / peak : 0;
        curve.before[h + 1] = curve.before[h] + curve.factor[h] * SP_HOUR;
        curve.varies |= curve.factor[h] < 1;
    }
    curve.mean = curve.before[SP_HOURS] / SP_DAY;
    return curve;
}

static size_t hour_of(double time)
{
    return (size_t)fmin(fmax(time - floor(time / SP_DAY) * SP_DAY, 0) / SP_HOUR, SP_HOURS - 1);
}

double sp_daily_factor(const sp_daily_curve *curve, double time)
{
    return curve->varies ? curve->factor[hour_of(time)] : 1;
}

double sp_peak_time(const sp_daily_curve *curve, double time)
{
    if (!curve->varies || isinf(time)) return time;
    const double days = floor(time / SP_DAY);
    const size_t hour = hour_of(time);
    return days * curve->before[SP_HOURS] + curve->before[hour] +
           (time - days * SP_DAY - (double)hour * SP_HOUR) * curve->factor[hour];
}

double sp_real_time(const sp_daily_curve *curve, double peak_time)
{
    if (!curve->varies || isinf(peak_time)) return peak_time;
    const double days = floor(peak_time / curve->before[SP_HOURS]);
    const double today = fmax(peak_time - days * curve->before[SP_HOURS], 0);
    size_t hour = SP_HOURS - 1;
    while (curve->before[hour] > today || curve->factor[hour] == 0) hour--;
    /* Rounding must not carry a request past one in the next hour. */
    const double into = fmin((today - curve->before[hour]) / curve->factor[hour], SP_HOUR);
    return days * SP_DAY + (double)hour * SP_HOUR + into;
}
