#include "experiment/keys.h"

#include "base/alloc.h"
#include "input/grouping.h"
#include "input/literal.h"
#include "input/save.h"
#include "model/timing.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/param.h>

static const char *const save_names[] = {
    [SAVES_NOTHING] = "nothing", [SAVES_INPUT] = "input", [SAVES_OUTPUT] = "output"};

#define WORDS(table)                                                                               \
    .parse = value_word, .names = (table), .count = COUNT_OF(table), .stride = sizeof(char *)
#define NAMES(table) .names = &(table)[0].name, .count = COUNT_OF(table), .stride = sizeof *(table)

static const struct key_info keys[KEY_COUNT] = {
    [KEY_PRIMITIVE] = {"primitive", NULL, NAMES(primitives), .parse = value_word, .list = true},
    [KEY_SIZE] = {"size", NULL, .parse = value_size, .most = JOB_MAX_ELEMENTS, .list = true},
    [KEY_SHAPE] = {"shape", NULL, .parse = value_shape, .most = JOB_MAX_ELEMENTS, .list = true},
    [KEY_AXIS] = {"axis", NULL, .parse = value_range, .least = -99, .most = 99, .list = true},
    [KEY_SEGMENT_LENGTH] = {"segment_length", NULL, .parse = value_segment_length, .least = 1,
                            .most = JOB_MAX_ELEMENTS, .list = true},
    [KEY_SEGMENTS_FILE] = {.name = "segments_file"},
    [KEY_BACKENDS] = {"backends", "cpu_openmp, cuda", .list = true},
    [KEY_BASELINE] = {.name = "baseline"},
    [KEY_OP] = {"op", "sum", WORDS(op_names), .list = true},
    [KEY_TYPE] = {"type", "f32", NAMES(element_types), .parse = value_word,
                  .aliases = &element_types[0].alias, .list = true},
    [KEY_OUT_TYPE] = {"out_type", "type", NAMES(element_types), .parse = value_out_type,
                      .aliases = &element_types[0].alias, .list = true},
    [KEY_DIRECTION] = {"direction", "forward", WORDS(direction_names), .list = true},
    [KEY_PAIRS] = {"pairs", "interleaved", WORDS(pairs_names), .list = true},
    [KEY_SCAN] = {"scan", "exclusive", WORDS(scan_kind_names), .list = true},
    [KEY_IN_PLACE] = {"in_place", "no", WORDS(no_yes_names),
                      .aliases = (const char *const[]){"false", "true"}, .list = true},
    [KEY_INIT] = {"init", NULL, .parse = value_number},
    [KEY_ALPHA] = {"alpha", "2.5", .parse = value_number},
    [KEY_OFFSET] = {"offset", "0", .parse = value_range, .most = JOB_MAX_ELEMENTS, .list = true},
    [KEY_OUT_OFFSET] = {"out_offset", NULL, .parse = value_range, .most = JOB_MAX_ELEMENTS,
                        .list = true},
    [KEY_B_OFFSET] = {"b_offset", NULL, .parse = value_range, .most = JOB_MAX_ELEMENTS,
                      .list = true},
    [KEY_INPUT] = {"input", "random", .parse = value_distribution},
    [KEY_INPUT_FILE] = {.name = "input_file"},
    [KEY_COLUMN] = {.name = "column", .list = true},
    [KEY_SKIP] = {"skip", NULL, .parse = value_whole, .most = INT64_MAX},
    [KEY_SEED] = {"seed", "1", .parse = value_whole, .most = UINT64_MAX},
    [KEY_SAVE] = {"save", "nothing", WORDS(save_names),
                  .aliases = (const char *const[]){"none", "", ""}, .list = true},
    [KEY_SAVE_FORMAT] = {"save_format", "npy", WORDS(save_format_names),
                         .aliases = (const char *const[]){"numpy", "text"}},
    [KEY_TIMING] = {"timing", "kernel", WORDS(timing_names), .list = true},
    [KEY_CACHE] = {"cache", "cold", WORDS(cache_names), .list = true},
    [KEY_PRECISION] = {"precision", "1%", .parse = value_percentage},
    [KEY_MAX_TIME] = {"max_time", "1s", .parse = value_duration},
    [KEY_WARM_UP] = {"warm_up", "200ms", .parse = value_duration},
    [KEY_SAMPLES] = {"samples", NULL, .parse = value_whole, .least = 1, .most = 1000000},
    [KEY_LAUNCHES] = {"launches", "1", .parse = value_whole, .least = 1, .most = 1000},
    [KEY_TIMEOUT] = {"timeout", NULL, .parse = value_duration},
};

/* A parameter's values are parsed later, when its backend is known. */
static const struct key_info parameter = {"NAME.PARAM", .list = true};

int keys_find(const char *name)
{
    const char *dot = strrchr(name, '.');
    if (dot && dot > name && dot[1])
        return KEY_PARAM;
    return text_find(name, &keys[0].name, KEY_COUNT, sizeof *keys);
}

/* Ignores commas inside brackets, which belong to best(...) or to a distribution. */
static bool has_comma(const char *text)
{
    const char *close = strrchr(text, ')');
    return strcspn(text, ",\n") < strcspn(text, "(") || (close && strpbrk(close, ",\n"));
}

/* Makes a list of the one value, which may hold commas of its own. */
static bool take_single(const struct key_info *key, struct setting *setting, struct error *error)
{
    struct list *list = &setting->list;
    list->storage = alloc_format("%s", setting->value);
    char *text = literal_trim(list->storage);
    if (*text && text[strlen(text) - 1] == ',')
        text[strlen(text) - 1] = '\0';
    text = list_unquote(text);
    list->items = alloc_zeroed(1, sizeof *list->items);
    list->items[list->count++].text = text;
    if (!*text)
        return error_set(error, "the value is missing");
    if (key_is_path(setting->key) || setting->key == KEY_COLUMN ? !strchr(text, '\n')
                                                                : !has_comma(text))
        return true;
    if (grouping_is_decimal_comma((struct span){text, text + strspn(text, "+-0123456789,")}))
        return error_set(error,
                         "`%s` takes one value: write `%s` with `.` as the decimal point and no "
                         "thousands separator",
                         key->name, excerpt_of(text).text);
    return error_set(error, "`%s` takes one value, not a list; %s", key->name,
                     setting->key == KEY_BASELINE ? "write best(A, B) for the fastest of several"
                                                  : "use a section for each");
}

static bool parse_value(const struct key_info *key, struct setting *setting, struct error *error)
{
    /* A column's name may have a comma inside its quotes, or be in brackets. */
    const char *start = setting->value + strspn(setting->value, " \t\n");
    const bool is_one_name =
        setting->key == KEY_COLUMN && (!strpbrk(start, ",\n") || !*list_step(start, start));
    if (!(key->list && !is_one_name ? list_split(&setting->list, setting->value, error)
                                    : take_single(key, setting, error)) ||
        (key->list && key->most &&
         !numbers_check_commas(setting->value, (int64_t)key->most, setting->key == KEY_SHAPE,
                               error)))
        return setting_locate(setting, 0, error);
    for (size_t i = 0; key->parse && i < setting->list.count; i++)
        if (!key->parse(key, setting->list.items[i].text, setting, error))
            return setting_locate(setting, setting->list.items[i].line, error);
    return true;
}

/* `op = sum; min` must not quietly run the sum alone. */
static bool comment_is_value(const struct key_info *key, const struct setting *setting)
{
    if (!setting->after_semicolon || !key->list || !key->parse)
        return false;
    struct ini_section scratch = {.count = 0};
    char *first = alloc_format("%.*s", (int)strcspn(setting->after_semicolon, ";#"),
                               setting->after_semicolon);
    const bool parses = parse_value(
        key, section_add(&scratch, alloc_format("%s", key->name), first), &(struct error){""});
    section_free(&scratch);
    return parses;
}

/* Keys that say the same thing in two ways. */
static bool are_alternatives(enum key a, enum key b)
{
    static const enum key pairs[][2] = {
        {KEY_INPUT, KEY_INPUT_FILE},
        {KEY_SIZE, KEY_SHAPE},
        {KEY_SHAPE, KEY_SEGMENT_LENGTH},
        {KEY_SHAPE, KEY_SEGMENTS_FILE},
        {KEY_AXIS, KEY_SEGMENT_LENGTH},
        {KEY_AXIS, KEY_SEGMENTS_FILE},
        {KEY_SEGMENT_LENGTH, KEY_SEGMENTS_FILE},
    };
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        if ((pairs[i][0] == a && pairs[i][1] == b) || (pairs[i][0] == b && pairs[i][1] == a))
            return true;
    return false;
}

bool keys_replaces(enum key key, enum key other)
{
    return are_alternatives(key, other) || (key == KEY_SEGMENTS_FILE && other == KEY_SIZE);
}

static bool check_name(const struct ini_section *section, struct setting *setting,
                       struct error *error)
{
    const int key = keys_find(setting->name);
    if (key < 0)
        return list_fail_unknown("key", setting->name, &keys[0].name, KEY_COUNT, sizeof *keys,
                                 error);
    setting->key = (enum key)key;
    for (const struct setting *other = section->settings; other < setting; other++) {
        const bool repeats = strcasecmp(other->name, setting->name) == 0;
        if (repeats && other->line)
            return error_set(error, "`%s` is repeated; line %u has set it",
                             excerpt_of(setting->name).text, other->line);
        if (repeats)
            return error_set(error, "it is repeated; give a list with commas");
        if (are_alternatives(other->key, setting->key))
            return error_set(error, "`%s` and `%s` are both set; keep one",
                             keys[MIN(other->key, setting->key)].name,
                             keys[MAX(other->key, setting->key)].name);
    }
    return true;
}

bool keys_parse(struct ini_section *section, struct error *error)
{
    for (size_t i = 0; i < section->count; i++) {
        struct setting *setting = &section->settings[i];
        if (!check_name(section, setting, error))
            return setting_locate(setting, 0, error);
        const struct key_info *key = setting->key == KEY_PARAM ? &parameter : &keys[setting->key];
        if (!parse_value(key, setting, error))
            return false;
        if (comment_is_value(key, setting))
            return setting_fail_semicolon(setting, error);
    }
    return true;
}

void keys_add_defaults(struct ini_section *section, const char *path)
{
    for (const struct key_info *key = keys; key < keys + KEY_COUNT; key++)
        if (key->default_text)
            section_add(section, alloc_format("%s", key->name),
                        alloc_format("%s", key->default_text))
                ->path = path;
}
