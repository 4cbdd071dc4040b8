/* What the encoder sends is read back, through the capture's bytes, by a second decoder. */
#include "tests/support/unit.h"

#include <stdio.h>

#include "common/capture/encode.h"
#include "common/capture/reader.h"
#include "sampler/output/stack_encoder.h"

static const struct stage_rules no_rules;
static struct call_tree mirror_tree, read_tree;
static struct stack_decoder mirror = {&mirror_tree}, reader = {&read_tree};
static struct stack_encoder encoder;
static uint64_t seed = 5, read_count;
static unsigned refusals_in_1000;

/* A sample's weight says which function must be its leaf. */
static void check_samples(const struct samples_record *batch)
{
    for (const struct sample *each = batch->samples; each < batch->samples + batch->count; each++) {
        char name[32];
        snprintf(name, sizeof name, "[unknown]+0x%x", each->weight_us);
        uint32_t node = stack_decoder_node(&reader, each);
        assert_int_not_equal(node, 0);
        assert_string_equal(call_tree_function_of(&read_tree, node)->name, name);
        read_count++;
    }
}

static bool receive(uint32_t kind, record_coder *coder, const void *sent)
{
    if (unit_random(&seed) % 1000 < refusals_in_1000)
        return false;
    static uint8_t bytes[CAPTURE_MAX_RECORD_SIZE];
    static union {
        struct module_record module;
        struct function_record function;
        struct locations_record locations;
        struct calls_record calls;
        struct sampled_thread_record thread;
        struct samples_record samples;
    } as;
    struct codec codec = {bytes, bytes + sizeof bytes, .writing = true};
    coder(&codec, (void *)sent);
    assert_false(codec.failed);
    assert_true(record_decode(&(struct record){kind, {bytes, codec.position}}, coder, &as));

    if (kind == RECORD_SAMPLES)
        check_samples(&as.samples);
    else
        assert_true(kind == RECORD_MODULE      ? stack_decoder_add_module(&reader, &as.module)
                    : kind == RECORD_FUNCTION  ? stack_decoder_add_function(&reader, &as.function)
                    : kind == RECORD_LOCATIONS ? stack_decoder_add_locations(&reader, &as.locations)
                    : kind == RECORD_CALLS     ? stack_decoder_add_calls(&reader, &as.calls)
                                               : call_tree_define_thread(&read_tree, &as.thread));
    return true;
}

static void ignore_sample(void *context, const struct sample *sample)
{
    (void)context, (void)sample;
}

static size_t write_random_stacks(int count)
{
    static const struct module module = {.kind = MODULE_UNKNOWN, .path = UNKNOWN_MODULE_NAME};
    size_t most_calls = 0;
    for (int i = 0; i < count; i++) {
        struct stack_frame frames[12];
        struct raw_sample raw = {{1 + (uint32_t)i % 3}, .depth = 1 + unit_random(&seed) % 12};
        for (size_t depth = 0; depth < raw.depth; depth++) {
            uintptr_t function = 256 * (1 + unit_random(&seed) % 50);
            frames[depth] =
                (struct stack_frame){&module, function + unit_random(&seed) % 200, function};
        }
        struct sample sample;
        assert_true(stack_encoder_describe(&encoder, &raw, frames, &sample));
        sample.weight_us = (uint32_t)frames[0].function_offset;
        stack_encoder_add(&encoder, &sample);
        most_calls = MAX(most_calls, encoder.calls.count);
        if (i % 20 == 0)
            stack_encoder_flush(&encoder);
    }
    stack_encoder_flush(&encoder);
    return most_calls;
}

static void endless_variety_is_written_in_bounded_memory(void **state)
{
    (void)state;
    assert_in_range(write_random_stacks(80000), 100000, 190000);
    assert_int_equal(read_count, 80000);
    assert_in_range(reader.calls.count, 1, 190000);
}

static void a_refused_record_costs_counted_samples_and_no_wrong_name(void **state)
{
    (void)state;
    read_count = 0;
    refusals_in_1000 = 10;
    write_random_stacks(10000);
    assert_in_range(encoder.lost, 1, 9000);
    assert_int_equal(read_count + encoder.lost, 10000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(endless_variety_is_written_in_bounded_memory),
        cmocka_unit_test(a_refused_record_costs_counted_samples_and_no_wrong_name),
    };
    static const struct sampler_host host = {.send = receive};
    encoder = (struct stack_encoder){&host, symbolizer_create(&host), &mirror, ignore_sample};
    call_tree_init(&mirror_tree, &no_rules, 1000);
    call_tree_init(&read_tree, &no_rules, 1000000);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
