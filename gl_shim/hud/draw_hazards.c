#include "gl_shim/hud/draw_hazards.h"

#include "common/util/macros.h"

static bool query_is_active(const struct gl_driver *driver, GLenum target)
{
    GLint query = 0;
    PFNGLGETQUERYIVPROC get_query =
        driver->version >= 30 ? driver->calls.GetQueryiv : driver->calls.GetQueryivEXT;
    get_query(target, GL_CURRENT_QUERY, &query);
    return query;
}

static bool counts_statistics(const struct gl_driver *driver)
{
    static const GLenum targets[] = {
        GL_VERTICES_SUBMITTED,        GL_PRIMITIVES_SUBMITTED,       GL_VERTEX_SHADER_INVOCATIONS,
        GL_CLIPPING_INPUT_PRIMITIVES, GL_CLIPPING_OUTPUT_PRIMITIVES, GL_FRAGMENT_SHADER_INVOCATIONS,
    };
    for (size_t i = 0; driver->has_statistics && i < COUNT_OF(targets); i++) {
        if (query_is_active(driver, targets[i]))
            return true;
    }
    return false;
}

bool gl_hud_draw_would_be_counted(const struct gl_driver *driver)
{
    if (driver->version >= 30 && gl_driver_integer(driver, GL_TRANSFORM_FEEDBACK_ACTIVE) &&
        !gl_driver_integer(driver, GL_TRANSFORM_FEEDBACK_PAUSED))
        return true;
    if (driver->version >= 32 && query_is_active(driver, GL_PRIMITIVES_GENERATED))
        return true;
    if (!driver->es && (query_is_active(driver, GL_SAMPLES_PASSED) || counts_statistics(driver)))
        return true;
    return (driver->version >= 30 || driver->calls.EXT_occlusion_query_boolean) &&
           (query_is_active(driver, GL_ANY_SAMPLES_PASSED) ||
            query_is_active(driver, GL_ANY_SAMPLES_PASSED_CONSERVATIVE));
}

bool gl_hud_draw_would_reset_subroutines(const struct gl_driver *driver)
{
    static const GLenum stages[] = {GL_VERTEX_SHADER,          GL_TESS_CONTROL_SHADER,
                                    GL_TESS_EVALUATION_SHADER, GL_GEOMETRY_SHADER,
                                    GL_FRAGMENT_SHADER,        GL_COMPUTE_SHADER};
    if (driver->es)
        return false;
    GLint current = gl_driver_integer(driver, GL_CURRENT_PROGRAM);
    GLuint pipeline = current ? 0 : gl_driver_integer(driver, GL_PROGRAM_PIPELINE_BINDING);
    for (size_t i = 0; i < COUNT_OF(stages); i++) {
        GLint program = current, count = 0;
        if (pipeline)
            driver->calls.GetProgramPipelineiv(pipeline, stages[i], &program);
        if (program)
            driver->calls.GetProgramStageiv(program, stages[i], GL_ACTIVE_SUBROUTINE_UNIFORMS,
                                            &count);
        if (count)
            return true;
    }
    return false;
}
