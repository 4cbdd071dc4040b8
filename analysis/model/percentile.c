#include "analysis/model/percentile.h"

#include <stdint.h>

/* Quickselect with a pseudo-random pivot, since frame times are often sorted or periodic. */
float percentile_select(float *values, size_t count, size_t rank)
{
    uint64_t random = 1;
    for (size_t low = 0, high = count - 1; low < high;) {
        random = random * UINT64_C(6364136223846793005) + 1;
        size_t chosen = low + (size_t)(random >> 33) % (high - low + 1);
        float pivot = values[chosen];
        values[chosen] = values[low];
        values[low] = pivot;

        size_t left = low, right = high;
        for (;; left++, right--) {
            while (values[left] < pivot)
                left++;
            while (values[right] > pivot)
                right--;
            if (left >= right)
                break;
            float swapped = values[left];
            values[left] = values[right];
            values[right] = swapped;
        }
        if (rank <= right)
            high = right;
        else
            low = right + 1;
    }
    return values[rank];
}
