#include "experiment/selection.h"

#include "base/alloc.h"
#include "base/span.h"
#include "experiment/keys.h"
#include "input/literal.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const char *const defaults_name = "defaults";

static bool blame_block(const struct selection *selection, const struct block *block,
                        struct error *error)
{
    return error_prefix(error, "%s:%u: section `[%s]` ", selection->source.path, block->line,
                        excerpt_of(block->name).text);
}

static int by_name_then_line(const void *a, const void *b)
{
    const struct block *left = a, *right = b;
    const int order = strcasecmp(left->name, right->name);
    return order ? order : (int)left->line - (int)right->line;
}

static bool check_repeats(const struct selection *selection, struct error *error)
{
    const size_t count = selection->source.count;
    struct block *sorted = alloc_zeroed(count, sizeof *sorted);
    for (size_t i = 0; i < count; i++)
        sorted[i] = selection->source.blocks[i];
    qsort(sorted, count, sizeof *sorted, by_name_then_line);
    size_t i = 1;
    while (i < count && strcasecmp(sorted[i - 1].name, sorted[i].name) != 0)
        i++;
    if (i < count) {
        error_set(error, "is repeated; it began on line %u", sorted[i - 1].line);
        blame_block(selection, &sorted[i], error);
    }
    free(sorted);
    return i >= count;
}

/* Run as an experiment, `[DEFAULT]` would quietly leave the other sections without its settings. */
static bool is_slip_for_defaults(const struct selection *selection, const struct block *block)
{
    return !selection->defaults && selection->source.count > 1 &&
           tolower((unsigned char)*block->name) == 'd' && !strpbrk(block->name, "0123456789_") &&
           text_nearest(block->name, &defaults_name, 1, 0);
}

static bool parse_blocks(struct selection *selection, struct error *error)
{
    struct block *const blocks = selection->source.blocks;
    for (size_t i = 0; i < selection->source.count; i++)
        if (strcasecmp(blocks[i].name, defaults_name) == 0)
            selection->defaults = &blocks[i];
    for (size_t i = 0; i < selection->source.count; i++) {
        if (!blocks[i].count || is_slip_for_defaults(selection, &blocks[i])) {
            error_set(error, blocks[i].count ? "would run as an experiment of its own; did you "
                                               "mean `[defaults]`?"
                                             : "is empty");
            return blame_block(selection, &blocks[i], error);
        }
        if (!keys_parse(&blocks[i], error))
            return false;
    }
    return true;
}

static bool parse_overrides(struct selection *selection, struct error *error)
{
    for (size_t i = 0; i < selection->request->override_count; i++) {
        char *copy = alloc_format("%s", selection->request->overrides[i]), *value = copy;
        const char *name = literal_trim(strsep(&value, "="));
        if (value)
            block_add(&selection->command_line, alloc_format("%s", name),
                      alloc_format("%s", literal_trim(value)));
        free(copy);
        if (!value)
            return error_set(error, "--set needs KEY=VALUE, not `%s`",
                             excerpt_of(selection->request->overrides[i]).text);
    }
    return keys_parse(&selection->command_line, error);
}

static bool select_sections(struct selection *selection, struct error *error)
{
    const struct plan_request *request = selection->request;
    const char **names = alloc_zeroed(selection->source.count, sizeof *names);
    selection->sections = alloc_zeroed(selection->source.count, sizeof(struct block *));
    size_t count = 0;
    for (size_t i = 0; i < selection->source.count; i++) {
        struct block *block = &selection->source.blocks[i];
        if (block == selection->defaults)
            continue;
        names[count++] = block->name;
        if (!request->only_count ||
            text_find(block->name, request->only, request->only_count, sizeof(char *)) >= 0)
            selection->sections[selection->section_count++] = block;
    }
    bool sound = count || error_set(error,
                                    "%s:1: there is no experiment here; add a section such as "
                                    "`[sums]`, with `primitive` and `size`",
                                    request->path);
    for (size_t i = 0; sound && i < request->only_count; i++) {
        sound =
            text_find(request->only[i], names, count, sizeof *names) >= 0 ||
            list_fail_unknown("section", request->only[i], names, count, sizeof *names, error) ||
            error_prefix(error, "%s: --only: ", request->path);
    }
    free(names);
    return sound;
}

bool selection_load(struct selection *selection, const struct plan_request *request,
                    struct error *error)
{
    *selection = (struct selection){.request = request};
    keys_add_defaults(&selection->built_in, request->path);
    return keys_parse(&selection->built_in, error) &&
           source_read(&selection->source, request->path, error) &&
           check_repeats(selection, error) && parse_blocks(selection, error) &&
           parse_overrides(selection, error) && select_sections(selection, error);
}

void selection_free(struct selection *selection)
{
    source_free(&selection->source);
    block_free(&selection->built_in);
    block_free(&selection->command_line);
    free(selection->sections);
}

struct scope selection_scope(const struct selection *selection, size_t section)
{
    struct scope scope = {
        .selection = selection,
        .section = selection->sections[section],
        .layers = {&selection->built_in, selection->defaults, selection->sections[section],
                   &selection->command_line},
    };
    for (int layer = 0; layer < LAYER_COUNT; layer++) {
        for (size_t i = 0; scope.layers[layer] && i < scope.layers[layer]->count; i++) {
            struct setting *setting = &scope.layers[layer]->settings[i];
            if (setting->key == KEY_INPUT || setting->key == KEY_INPUT_FILE)
                scope.settings[KEY_INPUT] = scope.settings[KEY_INPUT_FILE] = NULL;
            if (setting->key != KEY_PARAM)
                scope.settings[setting->key] = setting;
        }
    }
    for (int key = 0; key < KEY_COUNT; key++)
        if (scope.settings[key] && scope.settings[key]->sweep.written)
            sweep_expand(&scope.settings[key]->sweep);
    return scope;
}

bool scope_blame(const struct scope *scope, struct error *error)
{
    return blame_block(scope->selection, scope->section, error);
}
