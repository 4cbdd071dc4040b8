/* What is said of stage rules: which were chosen, and why some claim nothing. */
#pragma once

#include "analysis/model/samples.h"

/* Only of rules that the user gave. */
void warnings_about_rules(struct string_set *warnings, struct samples *samples);

/* Appends a sentence if a preset was chosen by the program's name, and there are samples. */
void say_chosen_preset(struct text *text, const struct samples *samples);

/* Whether those words say that a stage may hold the time of others. */
bool chosen_preset_lacks_symbols(const struct samples *samples);
