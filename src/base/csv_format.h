/* How messages about a CSV file name its settings. */
#ifndef SP_BASE_CSV_FORMAT_H
#define SP_BASE_CSV_FORMAT_H

#include "base/csv_in.h"

/* `decimal: comma`, or `--decimal comma`. */
sp_shown sp_csv_setting(const sp_csv_format *format, const char *key, const char *value);
const char *sp_csv_separator_name(char separator);

#endif
