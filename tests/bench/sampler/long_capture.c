/*
 * sampler-long-capture SECONDS > FILE
 *
 * Writes the samples of two busy threads at 1000 Hz, with 5,000 functions and 150,000 call paths.
 */
#include <stdio.h>
#include <stdlib.h>

#include "common/capture/encode.h"
#include "common/capture/records_run.h"
#include "common/capture/records_sample.h"

enum {
    THREADS = 2,
    FUNCTIONS = 5000,
    LOCATIONS = 200 * SAMPLE_BATCH_SIZE,
    CALLS = 586 * SAMPLE_BATCH_SIZE,
};

static void emit(uint32_t kind, record_coder *coder, const void *record)
{
    uint8_t bytes[CAPTURE_MAX_ENCODED_SIZE];
    fwrite(bytes, 1, capture_encode(bytes, sizeof bytes, kind, coder, record), stdout);
}

/* From 0 to below `limit`. As in a real program, a few values take most of the turns. */
static uint32_t skewed(uint32_t limit)
{
    double share = drand48();
    return (uint32_t)(share * share * share * share * share * share * limit);
}

static void emit_definitions(void)
{
    emit(RECORD_MODULE, module_record_code, &(struct module_record){1, "emulator", ""});
    for (uint32_t id = 1; id <= THREADS; id++)
        emit(RECORD_SAMPLED_THREAD, sampled_thread_record_code,
             &(struct sampled_thread_record){id, id, "busy", true});
    for (uint32_t id = 1; id <= FUNCTIONS; id++) {
        char name[64];
        snprintf(name, sizeof name, "_ZN5Video12TextureCache8Load%04uEPKhm", id);
        emit(RECORD_FUNCTION, function_record_code,
             &(struct function_record){id, 1, id << 12, name});
    }
    for (uint32_t first = 1; first < LOCATIONS; first += SAMPLE_BATCH_SIZE) {
        struct locations_record batch = {first, SAMPLE_BATCH_SIZE};
        for (uint32_t i = 0; i < batch.count; i++)
            batch.locations[i] = (struct sample_location){1 + (first + i) % FUNCTIONS, i};
        emit(RECORD_LOCATIONS, locations_record_code, &batch);
    }
    for (uint32_t first = 1; first < CALLS; first += SAMPLE_BATCH_SIZE) {
        struct calls_record batch = {first, SAMPLE_BATCH_SIZE};
        for (uint32_t i = 0; i < batch.count; i++)
            batch.calls[i] = (struct sample_call){(first + i) * 2 / 3, 1 + skewed(LOCATIONS)};
        emit(RECORD_CALLS, calls_record_code, &batch);
    }
}

int main(int argc, char **argv)
{
    uint64_t end_us = argc == 2 ? strtoull(argv[1], NULL, 10) * 1000000 : 0;
    uint8_t header[CAPTURE_HEADER_SIZE];
    capture_encode_header(header);
    fwrite(header, 1, sizeof header, stdout);
    emit(RECORD_PROCESS, process_record_code,
         &(struct process_record){"emulator", DRAWPROF_VERSION, "", .interval_ns = NS_PER_S});
    emit(RECORD_SAMPLER, sampler_record_code, &(struct sampler_record){SOURCE_PERF, NS_PER_MS});
    emit_definitions();

    struct samples_record batch = {0};
    for (uint64_t time_us = 1000; time_us <= end_us; time_us += 1000 / THREADS) {
        uint32_t call = skewed(CALLS);
        batch.samples[batch.count++] = (struct sample){.thread = 1 + call % THREADS,
                                                       .weight_us = 1000,
                                                       .time_us = time_us,
                                                       .frame = time_us / 16667,
                                                       .caller = call + 1,
                                                       .leaf = 1 + (call + skewed(3)) % LOCATIONS};
        if (batch.count == 50) {
            emit(RECORD_SAMPLES, samples_record_code, &batch);
            batch.count = 0;
        }
    }
    emit(RECORD_END, end_record_code, &(struct end_record){end_us * NS_PER_US, END_EXIT});
    return fflush(stdout) != 0;
}
