#include "common/offers/gl_offer.h"

#include <stdlib.h>
#include <string.h>

#include "common/counters/vendors.h"
#include "common/util/macros.h"

enum {
    NAME_SIZE = 256,
    MEANING_SIZE = 512
};

static enum counter_storage intel_storage(GLuint type)
{
    switch (type) {
    case GL_PERFQUERY_COUNTER_DATA_UINT64_INTEL:
        return STORAGE_UINT64;
    case GL_PERFQUERY_COUNTER_DATA_FLOAT_INTEL:
        return STORAGE_FLOAT;
    case GL_PERFQUERY_COUNTER_DATA_DOUBLE_INTEL:
        return STORAGE_DOUBLE;
    default:
        return STORAGE_UINT32;
    }
}

/* The extension has no units, but Mesa ends each description with one. */
static const char *intel_unit(const char *meaning, GLuint type, enum counter_storage storage)
{
    static const char *const units[][2] = {{"Unit: percent", "percent"},
                                           {"Unit: bytes", "bytes"},
                                           {"Unit: cycles", "cycles"},
                                           {"Unit: Hz", "hertz"},
                                           {"Unit: ns", "nanoseconds"}};
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        if (strstr(meaning, units[i][0]))
            return units[i][1];
    }
    if (storage != STORAGE_FLOAT && storage != STORAGE_DOUBLE)
        return "count";
    return type == GL_PERFQUERY_COUNTER_DURATION_NORM_INTEL ? "percent" : "ratio";
}

static void add_intel_query(struct counter_offer *offer, const GladGLContext *calls, GLuint query)
{
    char name[NAME_SIZE] = "", meaning[MEANING_SIZE] = "";
    GLuint data_size = 0, count = 0, instances, abilities;
    calls->GetPerfQueryInfoINTEL(query, sizeof name - 1, name, &data_size, &count, &instances,
                                 &abilities);
    /* Mesa has these for Intel's own library, which must set them up. */
    if (strncmp(name, "Intel_Raw_", strlen("Intel_Raw_")) == 0)
        return;
    for (GLuint id = 1; id <= count; id++) {
        GLuint offset = 0, size, type = 0, data_type = 0;
        GLuint64 maximum;
        calls->GetPerfCounterInfoINTEL(query, id, sizeof name - 1, name, sizeof meaning - 1,
                                       meaning, &offset, &size, &type, &data_type, &maximum);
        struct counter_address address = {query, data_size, offset, intel_storage(data_type)};
        if (offset + counter_storage_size(address.storage) <= data_size)
            counter_offer_add(
                offer, (struct offered_counter){name, intel_unit(meaning, type, address.storage),
                                                meaning, address});
    }
}

static void add_amd_group(struct counter_offer *offer, const GladGLContext *calls, GLuint group)
{
    char group_name[NAME_SIZE] = "";
    GLint count = 0, most = 0;
    calls->GetPerfMonitorGroupStringAMD(group, sizeof group_name - 1, NULL, group_name);
    calls->GetPerfMonitorCountersAMD(group, &count, &most, 0, NULL);
    GLuint *ids = count > 0 && most > 0 ? calloc((size_t)count, sizeof *ids) : NULL;
    if (!ids)
        return;
    calls->GetPerfMonitorCountersAMD(group, NULL, NULL, count, ids);
    for (GLint i = 0; i < count; i++) {
        char name[NAME_SIZE] = "";
        GLuint type = 0;
        calls->GetPerfMonitorCounterStringAMD(group, ids[i], sizeof name - 1, NULL, name);
        calls->GetPerfMonitorCounterInfoAMD(group, ids[i], GL_COUNTER_TYPE_AMD, &type);
        enum counter_storage storage = type == GL_UNSIGNED_INT64_AMD ? STORAGE_UINT64
                                       : type == GL_UNSIGNED_INT     ? STORAGE_UINT32
                                                                     : STORAGE_FLOAT;
        const char *unit = type == GL_PERCENTAGE_AMD ? "percent"
                           : type == GL_FLOAT        ? "ratio"
                                                     : "count";
        counter_offer_add(offer,
                          (struct offered_counter){
                              name, unit, group_name, {group, (uint32_t)most, ids[i], storage}});
    }
    free(ids);
}

static void add_amd_groups(struct counter_offer *offer, const GladGLContext *calls)
{
    GLint count = 0;
    calls->GetPerfMonitorGroupsAMD(&count, 0, NULL);
    GLuint *groups = count > 0 ? calloc((size_t)count, sizeof *groups) : NULL;
    if (!groups)
        return;
    calls->GetPerfMonitorGroupsAMD(NULL, count, groups);
    for (GLint i = 0; i < count; i++)
        add_amd_group(offer, calls, groups[i]);
    free(groups);
}

enum gl_counter_api gl_offer_add(struct counter_offer *offer, const GladGLContext *calls)
{
    /* Intel's drivers have both, but the other cannot say that groups exclude each other. */
    if (calls->INTEL_performance_query) {
        GLuint query = 0;
        for (calls->GetFirstPerfQueryIdINTEL(&query); query;) {
            add_intel_query(offer, calls, query);
            GLuint next = 0;
            calls->GetNextPerfQueryIdINTEL(query, &next);
            query = next;
        }
        return GL_COUNTERS_INTEL;
    }
    if (!calls->AMD_performance_monitor)
        return GL_COUNTERS_NONE;
    add_amd_groups(offer, calls);
    return GL_COUNTERS_AMD;
}

uint32_t gl_renderer_vendor(const char *renderer)
{
    if (strstr(renderer, "AMD") || strstr(renderer, "Radeon"))
        return VENDOR_AMD;
    if (strstr(renderer, "Intel"))
        return VENDOR_INTEL;
    bool is_nvidia = strncmp(renderer, "NV", 2) == 0 || strstr(renderer, "GeForce") ||
                     strstr(renderer, "Quadro");
    return is_nvidia ? VENDOR_NVIDIA : VENDOR_UNKNOWN;
}

bool gl_renderer_is_software(const char *renderer)
{
    return strstr(renderer, "llvmpipe") || strstr(renderer, "softpipe") ||
           strstr(renderer, "SWR") || strstr(renderer, "SwiftShader");
}

const char *gl_offer_explain_lack(const char *renderer)
{
    if (gl_renderer_is_software(renderer))
        return LACK_IN_SOFTWARE;
    if (gl_renderer_vendor(renderer) == VENDOR_INTEL)
        return LACK_ON_INTEL;
    if (gl_renderer_vendor(renderer) == VENDOR_NVIDIA)
        return LACK_ON_NVIDIA;
    return "Its driver lists none in GL_AMD_performance_monitor or GL_INTEL_performance_query.";
}
