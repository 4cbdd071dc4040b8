#include "common/counters/drivers.h"

#include "common/util/macros.h"

const struct counter_driver counter_drivers[] = {
    /* RADV. With "VRAM read size" these would take two passes. */
    {"GPU active cycles,VALU Busy,SALU Busy,L? cache hit ratio,Waves,*Instructions,VRAM write size",
     {{"L? cache hit ratio", "percent"}},
     {
         {FIGURE_SHADERS_BUSY, {"VALU Busy"}},
         {FIGURE_TEXTURE_CACHE_HITS, {"L0 cache hit ratio"}},
         {FIGURE_LAST_CACHE_HITS, {"L2 cache hit ratio"}},
         {FIGURE_READ_RATE, {"VRAM read size"}, {TERM_GPU_SECONDS}},
         {FIGURE_WRITE_RATE, {"VRAM write size"}, {TERM_GPU_SECONDS}},
         {FIGURE_INSTRUCTIONS_PER_WAVE, {"Instructions"}, {"Waves"}},
     }},

    /* Intel up to Meteor Lake, in ANV, iris and crocus: from the set "Render Metrics Basic". */
    {"GTI Read Throughput,GTI Write Throughput,Sampler Texels,Sampler Texels Misses,"
     "Rasterized Pixels,Early*Depth Test Fails,EU Active,EU Stall,XVE Active,XVE Stall,"
     "Samplers Busy,GPU Busy,GPU Core Clocks",
     {{"GPU Core Clocks", "cycles"}},
     {
         {FIGURE_GPU_BUSY, {"GPU Busy"}},
         {FIGURE_SHADERS_BUSY, {"EU Active"}},
         {FIGURE_SHADERS_BUSY, {"XVE Active"}},
         {FIGURE_SHADERS_STALLED, {"EU Stall"}},
         {FIGURE_SHADERS_STALLED, {"XVE Stall"}},
         {FIGURE_SAMPLERS_BUSY, {"Samplers Busy"}},
         {FIGURE_TEXTURE_CACHE_HITS,
          {"Sampler Texels", "-Sampler Texels Misses"},
          {"Sampler Texels"}},
         {FIGURE_READ_RATE, {"GTI Read Throughput"}, {TERM_GPU_SECONDS}},
         {FIGURE_WRITE_RATE, {"GTI Write Throughput"}, {TERM_GPU_SECONDS}},
         {FIGURE_OVERDRAW,
          {"Rasterized Pixels", "-Early Hi-Depth Test Fails", "-Early Depth Test Fails"},
          {TERM_PIXELS}},
     }},

    /* Intel from Lunar Lake on. The formulas above serve for the names that it has kept. */
    {"GPU Memory Byte Read,GPU Memory Byte Write,Sampler Texture Cache *,Clipper Primitive Cull,"
     "IA Primitive,XVE Active,XVE Stall,GPU Busy,GPU Core Clocks",
     {{"GPU Memory Byte * Rate", "gigabytes per second"}},
     {
         {FIGURE_TEXTURE_CACHE_HITS,
          {"Sampler Texture Cache Access", "-Sampler Texture Cache Miss"},
          {"Sampler Texture Cache Access"}},
         {FIGURE_READ_RATE, {"GPU Memory Byte Read"}, {TERM_GPU_SECONDS}},
         {FIGURE_WRITE_RATE, {"GPU Memory Byte Write"}, {TERM_GPU_SECONDS}},
         {FIGURE_CULLED, {"Clipper Primitive Cull"}, {"IA Primitive"}},
     }},

    /* etnaviv */
    {"hi-total-cycles,hi-idle-cycles,hi-total-*-bytes,hi-axi-cycles-read-*,sh-?s-inst-counter,"
     "sh-rendered-*,pa-*-prim-counter,tx-cache-*-texel-count",
     {{"*-bytes", "bytes"}, {"*-cycles*", "cycles"}},
     {
         {FIGURE_GPU_BUSY, {"hi-total-cycles", "-hi-idle-cycles"}, {"hi-total-cycles"}},
         {FIGURE_MEMORY_STALLED, {"hi-axi-cycles-read-request-stalled"}, {"hi-total-cycles"}},
         {FIGURE_TEXTURE_CACHE_HITS,
          {"tx-cache-hit-texel-count"},
          {"tx-cache-hit-texel-count", "tx-cache-miss-texel-count"}},
         {FIGURE_READ_RATE, {"hi-total-read-bytes"}, {TERM_GPU_SECONDS}},
         {FIGURE_WRITE_RATE, {"hi-total-write-bytes"}, {TERM_GPU_SECONDS}},
         {FIGURE_INSTRUCTIONS_PER_PIXEL, {"sh-ps-inst-counter"}, {"sh-rendered-pixel-counter"}},
         {FIGURE_INSTRUCTIONS_PER_VERTEX, {"sh-vs-inst-counter"}, {"sh-rendered-vertice-counter"}},
         {FIGURE_CULLED,
          {"pa-input-prim-counter", "-pa-output-prim-counter"},
          {"pa-input-prim-counter"}},
         {FIGURE_OVERDRAW, {"sh-rendered-pixel-counter"}, {TERM_PIXELS}},
     }},

    /* radeonsi has only numbers. These are RADV's active cycles and waves, spelt two ways. */
    {"GRBM_0002,SQ_0004", {{"GRBM_0002", "cycles"}}},
    {"GRBM_002,SQ_004", {{"GRBM_002", "cycles"}}},
};
const size_t counter_driver_count = COUNT_OF(counter_drivers);
