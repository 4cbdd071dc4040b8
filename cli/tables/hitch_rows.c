#include "cli/tables/hitch_rows.h"

#include "common/os/clock.h"

ranking rank_hitches(const struct hitches *hitches, size_t count, size_t room)
{
    ranking order = {0};
    for (size_t i = 0; i < count; i++)
        ranking_add(&order, i, hitch_weight(&hitches->all.items[i]));
    ranking_sort(&order);
    order.count = MIN(order.count, room);
    return order;
}

void order_hitches_by_time(ranking *chosen)
{
    ARRAY_FOR_EACH (ranked, chosen)
        ranked->figure = -(double)ranked->index;
    ranking_sort(chosen);
}

struct formatted time_of_day(const struct profile *profile, uint64_t time_ns)
{
    struct formatted time = {""};
    uint64_t start_ns = profile->run.process.start_unix_ns;
    if (start_ns)
        os_format_local_time(time.text, sizeof time.text, "%H:%M:%S", start_ns + time_ns);
    return time;
}

struct formatted hitch_time_of_day(const struct profile *profile, const struct hitch *hitch)
{
    return time_of_day(profile, hitch_time_ns(hitch));
}
