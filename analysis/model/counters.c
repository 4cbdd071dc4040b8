#include "analysis/model/counters.h"

#include <string.h>

#include "analysis/model/units.h"
#include "common/util/checked_alloc.h"
#include "common/util/search.h"

enum {
    ROW_BYTES = 500
};

static bool add_definition(struct counters *counters, const struct collector_context *context,
                           const struct record *record)
{
    struct counter_record counter;
    if (!record_decode(record, counter_record_code, &counter))
        return false;
    counter.name = keep_string(context->strings, counter.name);
    counter.unit = keep_string(context->strings, counter.unit);
    counter.meaning = keep_string(context->strings, counter.meaning);
    counters->tables[counter.source].counters[counter.id] = counter;
    return true;
}

void counter_sums_join(struct counter_sums *sums, const struct counter_sums *part)
{
    sums->passes += part->passes;
    sums->pixels += part->pixels;
    sums->culled += part->culled;
    for (size_t id = part->totals.count; id-- > 0;) {
        struct counter_total *total = CHECK_ALLOC(ARRAY_AT(&sums->totals, id));
        total->passes += part->totals.items[id].passes;
        total->ns += part->totals.items[id].ns;
        total->total += part->totals.items[id].total;
    }
}

void counter_sums_finish(struct counter_sums *sums)
{
    ARRAY_FINISH(&sums->totals);
}

static void join_and_charge(struct counter_sums *sums, const struct counter_sums *part,
                            const struct collector_context *context)
{
    size_t before = sums->totals.capacity;
    counter_sums_join(sums, part);
    budget_take_memory(context->budget,
                       (sums->totals.capacity - before) * sizeof(struct counter_total));
    budget_take_steps(context->budget, part->totals.count);
}

static void add_to_scopes(struct scoped_counters *scoped, const struct counter_sums *part,
                          const struct collector_context *context)
{
    join_and_charge(&scoped->sums[SCOPE_ALL], part, context);
    if (context->is_steady_slice)
        join_and_charge(&scoped->sums[SCOPE_STEADY], part, context);
}

/* What a view makes of one value. */
static uint64_t row_bytes(const struct counter_record *counter)
{
    return counter->name ? ROW_BYTES + strlen(counter->name) + strlen(counter->unit) : 0;
}

static size_t open_window(const struct cpu_profile *cpu)
{
    return cpu->windows.count - cpu->window_is_open;
}

static void add_to_steps(struct step_sums *steps, const struct counter_table *table, uint32_t label,
                         const struct counter_sums *part)
{
    double fragments = statistic_value(table, part, STATISTIC_FRAGMENT_INVOCATIONS);
    STEP_SUMS_ADD(steps, SUM_STATISTICS, label, cell_within(steps->slice, ~CELL_ORDINARY),
                  whole_number_of(part->passes), whole_number_of(fmax(fragments, 0)),
                  whole_number_of(fmax(part->pixels, 0)), isnan(fragments) != 0,
                  isnan(part->pixels) != 0);
}

static bool add_sums(struct counters *counters, const struct cpu_profile *cpu,
                     const struct collector_context *context,
                     const struct counter_sums_record *record)
{
    struct counter_table *table = &counters->tables[record->source];
    struct counter_total totals[COUNTER_LIMIT] = {0};
    struct counter_sums part = {(double)record->passes,
                                record->pixels == NOT_MEASURED ? NAN : (double)record->pixels,
                                NAN,
                                {totals}};
    for (const struct counter_sum *sum = record->sums; sum < record->sums + record->count; sum++) {
        if (!table->counters[sum->counter].name || sum->passes > record->passes)
            return false;
        totals[sum->counter] =
            (struct counter_total){(double)sum->passes, (double)sum->ns, sum->total};
        part.totals.count = MAX(part.totals.count, sum->counter + 1);
    }
    if (record->source == SOURCE_STATISTICS) {
        /* Clipping can split a primitive, so more may leave than came. */
        double culled = statistic_value(table, &part, STATISTIC_CLIPPING_IN) -
                        statistic_value(table, &part, STATISTIC_CLIPPING_OUT);
        part.culled = culled < 0 ? 0 : culled;
        if (context->steps && record->passes && record->label < CAPTURE_LABEL_LIMIT)
            add_to_steps(context->steps, table, record->label, &part);
    }

    size_t lists = table->passes.count + table->windows.count;
    add_to_scopes(&table->all, &part, context);
    add_to_scopes(FIND_OR_ADD(&table->passes_by_label, record->label, &table->passes,
                              (struct scoped_counters){0}),
                  &part, context);
    size_t count = table->windows.count;
    if (count == 0 || table->windows.items[count - 1].window != open_window(cpu))
        CHECK_ALLOC(ARRAY_PUSH(&table->windows, (struct window_counters){open_window(cpu)}));
    join_and_charge(&table->windows.items[table->windows.count - 1].sums, &part, context);
    /* Each window and each pass gets a row for every hardware counter. */
    lists =
        record->source == SOURCE_HARDWARE ? table->passes.count + table->windows.count - lists : 0;
    for (uint32_t id = 0; lists && id < COUNTER_LIMIT; id++)
        budget_take_memory(context->budget, lists * row_bytes(&table->counters[id]));
    return true;
}

static bool migrate_fixed_statistics(struct counter_table *table, const struct record *record,
                                     struct counter_sums_record *sums)
{
    struct fixed_statistics_record fixed;
    if (!record_decode(record, fixed_statistics_record_code, &fixed))
        return false;
    *sums =
        (struct counter_sums_record){SOURCE_STATISTICS, fixed.label, fixed.passes, fixed.pixels};
    for (uint32_t id = 0; id < FIXED_STATISTICS_COUNT; id++) {
        table->counters[id] = statistic_describe(id);
        if (fixed.values[id] != NOT_MEASURED)
            sums->sums[sums->count++] =
                (struct counter_sum){id, fixed.passes, 0, (double)fixed.values[id]};
    }
    return true;
}

static bool add_readings(struct counters *counters, const struct cpu_profile *cpu,
                         const struct collector_context *context, const struct record *record)
{
    struct sensors_record sensors;
    if (!record_decode(record, sensors_record_code, &sensors))
        return false;
    for (uint32_t i = 0; i < sensors.count; i++) {
        const struct sensor_reading *reading = &sensors.readings[i];
        const struct counter_record *sensor =
            &counters->tables[SOURCE_SENSORS].counters[reading->counter];
        if (!sensor->name)
            return false;
        budget_take_memory(context->budget, row_bytes(sensor));
        spread_add(&counters->sensors[reading->counter], reading->value);
        CHECK_ALLOC(
            ARRAY_PUSH(&counters->readings,
                       (struct sensor_value){open_window(cpu), reading->counter, reading->value}));
    }
    return true;
}

bool counters_collect(struct counters *counters, const struct cpu_profile *cpu,
                      const struct collector_context *context, const struct record *record)
{
    if (record->kind == RECORD_COUNTER)
        return add_definition(counters, context, record);
    if (!context->includes_slice)
        return true;
    if (record->kind == RECORD_SENSORS)
        return add_readings(counters, cpu, context, record);
    struct counter_sums_record sums;
    bool is_sound =
        record->kind == RECORD_COUNTER_SUMS
            ? record_decode(record, counter_sums_record_code, &sums)
            : migrate_fixed_statistics(&counters->tables[SOURCE_STATISTICS], record, &sums);
    return is_sound && add_sums(counters, cpu, context, &sums);
}

static void finish_scopes(struct scoped_counters *scoped)
{
    for (int scope = 0; scope < SCOPE_COUNT; scope++)
        counter_sums_finish(&scoped->sums[scope]);
}

void counters_finish(struct counters *counters)
{
    for (int source = 0; source < COUNTER_SOURCE_COUNT; source++) {
        struct counter_table *table = &counters->tables[source];
        finish_scopes(&table->all);
        ARRAY_FOR_EACH (pass, &table->passes)
            finish_scopes(pass);
        ARRAY_FOR_EACH (window, &table->windows)
            counter_sums_finish(&window->sums);
        ARRAY_FINISH(&table->passes);
        ARRAY_FINISH(&table->windows);
        map_finish(&table->passes_by_label);
    }
    ARRAY_FINISH(&counters->readings);
}

const struct counter_sums *counters_of_pass(const struct counter_table *table, uint32_t label,
                                            enum scope scope)
{
    const uint64_t *index = map_find(&table->passes_by_label, label);
    const struct counter_sums *sums = index ? &table->passes.items[*index - 1].sums[scope] : NULL;
    return sums && sums->passes > 0 ? sums : NULL;
}

const struct counter_sums *counters_of_window(const struct counter_table *table, size_t window)
{
    size_t count = SEARCH_COUNT_UP_TO(&table->windows, window);
    const struct window_counters *last = count ? &table->windows.items[count - 1] : NULL;
    return last && last->window == window ? &last->sums : NULL;
}

uint32_t counter_find(const struct counter_table *table, const char *name)
{
    uint32_t id = 0;
    while (id < COUNTER_LIMIT &&
           !(table->counters[id].name && strcmp(table->counters[id].name, name) == 0))
        id++;
    return id;
}

struct counter_value counter_value_of(const struct counter_table *table,
                                      const struct counter_sums *sums, uint32_t id)
{
    const struct counter_total *total =
        sums && id < sums->totals.count ? &sums->totals.items[id] : NULL;
    if (!total || total->passes == 0)
        return (struct counter_value){NAN, 0, NAN};
    double share = total->passes / sums->passes;
    if (table->counters[id].is_level)
        return (struct counter_value){total->ns > 0 ? total->total / total->ns : NAN, share, NAN};
    /* A pass that was not timed counts as 1 ns. */
    return (struct counter_value){total->total / share, share,
                                  total->ns > total->passes ? total->total / total->ns * NS_PER_S
                                                            : NAN};
}

double statistic_value(const struct counter_table *table, const struct counter_sums *sums,
                       enum statistic statistic)
{
    struct counter_value found =
        counter_value_of(table, sums, counter_find(table, statistic_describe(statistic).name));
    return found.measured_share == 1 ? found.value : NAN;
}

struct spread sensor_spread(const struct counters *counters, uint32_t id, size_t first, size_t end)
{
    struct spread spread = {0};
    for (size_t i = first ? SEARCH_COUNT_UP_TO(&counters->readings, first - 1) : 0;
         i < counters->readings.count && counters->readings.items[i].window < end; i++) {
        if (counters->readings.items[i].sensor == id)
            spread_add(&spread, counters->readings.items[i].value);
    }
    return spread;
}

double sensor_in_window(const struct counters *counters, enum sensor sensor, size_t window)
{
    if (counters->readings.count == 0)
        return NAN;
    uint32_t id = counter_find(&counters->tables[SOURCE_SENSORS], sensor_describe(sensor).name);
    struct spread spread = sensor_spread(counters, id, window, window + 1);
    return spread_mean(&spread);
}
