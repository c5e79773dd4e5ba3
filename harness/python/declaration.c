#include "python/declaration.h"

#include "base/alloc.h"
#include "python/exports.h"

static struct declaration declared;

const struct declaration *declaration_get(void)
{
    return &declared;
}

static char *copy(const char *text)
{
    return text ? alloc_format("%s", text) : NULL;
}

void python_declare_backend(const char *help, bool on_gpu)
{
    declared.help = copy(help);
    declared.on_gpu = on_gpu;
}

void python_declare_primitive(const char *name)
{
    for (int primitive = 0; primitive < PRIMITIVE_COUNT; primitive++)
        declared.offers[primitive] |= strcmp(primitives[primitive].name, name) == 0;
}

void python_declare_variant(const char *name, const char *help)
{
    if (declared.variant_count <= HARNESS_MAX_VARIANTS)
        declared.variants[declared.variant_count++] = (harness_variant){copy(name), copy(help)};
}

void python_declare_param(const char *name, const char *help, int64_t default_value, int64_t min,
                          int64_t max, const char *choices, const char *variants)
{
    if (declared.param_count <= HARNESS_MAX_PARAMS)
        declared.params[declared.param_count++] = (harness_param){
            copy(name), copy(help), default_value, min, max, copy(choices), copy(variants)};
}

bool python_declare_feature(const char *name)
{
    for (uint32_t bit = 1; *features_text(bit).text; bit <<= 1) {
        if (strcmp(features_text(bit).text, name) == 0) {
            declared.features |= bit;
            return true;
        }
    }
    char message[400];
    snprintf(message, sizeof message, "there is no feature `%.40s`; the features are %s", name,
             features_text(UINT32_MAX).text);
    python_explain(message);
    return false;
}
