/* The cells of the CSV formats. Each but the first of a row writes its comma. */
#pragma once

#include <stdio.h>

#include "common/util/text.h"

/* Whatever the string holds, it stays one cell of text. This one has no comma. */
void csv_append_text(struct text *cell, const char *string);

void csv_write_text(FILE *out, const char *string);

/* NAN gives NA. */
void csv_write_figure(FILE *out, double value);
void csv_write_count(FILE *out, double count);
