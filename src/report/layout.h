/* Fitting text to a terminal. */
#ifndef SP_REPORT_LAYOUT_H
#define SP_REPORT_LAYOUT_H

#include "report/table.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

typedef struct sp_screen {
    FILE *out;
    size_t width;
    bool colour;
} sp_screen;

/* What is not a terminal gets 100 columns and no colour. */
sp_screen sp_screen_of(FILE *out);
/* The columns taken by the first `length` bytes of some UTF-8, or by all of it if shorter. */
size_t sp_text_width(const char *text, size_t length);
void sp_print_heading(const sp_screen *screen, const char *text);
/* Wraps at spaces. `lead` starts the first line, and the others are indented as far. */
void sp_print_wrapped(const sp_screen *screen, const char *lead, const char *text);
/* Wrapped for a terminal, or else as Markdown. */
void sp_print_paragraph(const sp_screen *screen, sp_output format, const char *lead,
                        const char *text);

#endif
