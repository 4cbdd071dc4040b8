/* The numbers of the fields and values that are used, by their messages in Perfetto's protos. */
#pragma once

/* Trace, TracePacket and TracePacketDefaults */
enum {
    TRACE_PACKET = 1,

    PACKET_CLOCK_SNAPSHOT = 6,
    PACKET_TIMESTAMP = 8,
    PACKET_SEQUENCE_ID = 10,
    PACKET_TRACK_EVENT = 11,
    PACKET_INTERNED_DATA = 12,
    PACKET_SEQUENCE_FLAGS = 13,
    PACKET_COMPRESSED_PACKETS = 50,
    PACKET_CLOCK_ID = 58,
    PACKET_DEFAULTS = 59,
    PACKET_TRACK_DESCRIPTOR = 60,
    PACKET_PERF_SAMPLE = 66,

    SEQUENCE_STATE_CLEARED = 1,
    SEQUENCE_NEEDS_STATE = 2,

    DEFAULTS_TRACK_EVENT = 11,
    DEFAULTS_PERF_SAMPLE = 12,
    DEFAULTS_CLOCK_ID = 58,
};

/* ClockSnapshot and its Clock */
enum {
    SNAPSHOT_CLOCKS = 1,
    SNAPSHOT_PRIMARY_CLOCK = 2,

    SNAPSHOT_CLOCK_ID = 1,
    SNAPSHOT_CLOCK_TIMESTAMP = 2,
    SNAPSHOT_CLOCK_IS_INCREMENTAL = 3,
    SNAPSHOT_CLOCK_UNIT_NS = 4,

    BOOT_CLOCK = 6,
    SEQUENCE_CLOCK = 64, /* the first of those that each sequence may define for itself */
};

/* TrackDescriptor, and the ProcessDescriptor, ThreadDescriptor and CounterDescriptor in it */
enum {
    TRACK_UUID = 1,
    TRACK_NAME = 2,
    TRACK_PROCESS = 3,
    TRACK_THREAD = 4,
    TRACK_PARENT_UUID = 5,
    TRACK_COUNTER = 8,

    TRACK_PROCESS_PID = 1,
    TRACK_PROCESS_NAME = 6,

    TRACK_THREAD_PID = 1,
    TRACK_THREAD_TID = 2,
    TRACK_THREAD_NAME = 5,

    TRACK_COUNTER_UNIT_NAME = 6,
};

/* TrackEvent, TrackEventDefaults and DebugAnnotation */
enum {
    EVENT_CATEGORY_IIDS = 3,
    EVENT_ANNOTATIONS = 4,
    EVENT_TYPE = 9,
    EVENT_NAME_IID = 10,
    EVENT_COUNTER_VALUE = 30,
    EVENT_DOUBLE_COUNTER_VALUE = 44,

    EVENT_DEFAULTS_TRACK_UUID = 11,

    ANNOTATION_NAME_IID = 1,
    ANNOTATION_BOOL = 2,
    ANNOTATION_UINT = 3,
    ANNOTATION_STRING = 6,
};

enum event_type {
    EVENT_SLICE_BEGIN = 1,
    EVENT_SLICE_END = 2,
    EVENT_INSTANT = 3,
    EVENT_COUNTER = 4,
};

/* InternedData, and its entries: the strings, Mapping, Frame and Callstack */
enum {
    INTERNED_CATEGORIES = 1,
    INTERNED_EVENT_NAMES = 2,
    INTERNED_ANNOTATION_NAMES = 3,
    INTERNED_FUNCTION_NAMES = 5,
    INTERNED_FRAMES = 6,
    INTERNED_CALLSTACKS = 7,
    INTERNED_MAPPING_PATHS = 17,
    INTERNED_MAPPINGS = 19,

    ENTRY_IID = 1,
    ENTRY_TEXT = 2,
    ENTRY_MAPPING_PATH_IDS = 7,
    ENTRY_FRAME_FUNCTION_NAME_ID = 2,
    ENTRY_FRAME_MAPPING_ID = 3,
    ENTRY_CALLSTACK_FRAME_IDS = 2,
};

/* PerfSample, PerfSampleDefaults and PerfEvents.Timebase */
enum {
    PERF_SAMPLE_PID = 2,
    PERF_SAMPLE_TID = 3,
    PERF_SAMPLE_CALLSTACK_IID = 4,

    PERF_DEFAULTS_TIMEBASE = 1,
    TIMEBASE_NAME = 10,
};
