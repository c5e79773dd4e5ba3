#include "experiment/list.h"

#include "base/alloc.h"
#include "base/span.h"
#include "input/literal.h"

#include <stdlib.h>
#include <string.h>

/* The last two are the curly quotes that word processors substitute. */
static const struct quotes {
    const char *open, *close;
} quotes[] = {{"\"", "\""}, {"'", "'"}, {"\u201c", "\u201d"}, {"\u2018", "\u2019"}};

static const struct quotes *quotes_at(const char *at)
{
    for (size_t i = 0; i < COUNT_OF(quotes); i++)
        if (strncmp(at, quotes[i].open, strlen(quotes[i].open)) == 0)
            return &quotes[i];
    return NULL;
}

const char *list_step(const char *start, const char *at)
{
    const struct quotes *pair = at == start || strchr(" \t\n=:,([", at[-1]) ? quotes_at(at) : NULL;
    if (!pair)
        return at + 1;
    const char *inside = at + strlen(pair->open);
    const char *close = memmem(inside, strcspn(inside, "\n"), pair->close, strlen(pair->close));
    return close ? close + strlen(pair->close) : at + 1;
}

char *list_unquote(char *text)
{
    text = literal_trim(text);
    const struct quotes *pair = quotes_at(text);
    const size_t length = strlen(text);
    if (!pair || length < 2 || list_step(text, text) != text + length)
        return text;
    text[length - strlen(pair->close)] = '\0';
    return literal_trim(text + strlen(pair->open));
}

/* Takes off quotes around the whole list, or the brackets of Python and TOML. */
static char *unwrap(char *text)
{
    text = list_unquote(text);
    const size_t length = strlen(text);
    if (*text != '[' || text[length - 1] != ']')
        return text;
    text[length - 1] = '\0';
    return text + 1;
}

/* Commas inside brackets that close on their line belong to one item: `integers(0, 16)`. */
static ptrdiff_t bracket_length(const char *open)
{
    const size_t inside = strcspn(open + 1, "()\n");
    return open[1 + inside] == ')' ? (ptrdiff_t)inside + 2 : 1;
}

bool list_split(struct list *list, const char *text, struct error *error)
{
    *list = (struct list){.storage = alloc_format("%s", text)};
    unsigned line = (unsigned)strspn(text, "\n"), commas = 0;
    for (char *at = unwrap(list->storage); *at;) {
        char *const begin = at;
        while (*at && *at != ',' && *at != '\n')
            at += *at == '(' ? bracket_length(at) : list_step(begin, at) - at;
        const char separator = *at;
        if (separator)
            *at++ = '\0';
        char *item = list_unquote(begin);
        if (*item && commas > 1)
            return error_set(error, "a value is missing between two commas");
        if (*item) {
            list->items = alloc_grow(list->items, list->count, sizeof *list->items);
            list->items[list->count++] = (struct list_item){item, line};
            commas = 0;
        }
        line += separator == '\n';
        commas += separator == ',';
    }
    return list->count || error_set(error, "the value is missing");
}

void list_free(struct list *list)
{
    free(list->items);
    free(list->storage);
    *list = (struct list){.count = 0};
}

bool list_fail_unknown(const char *what, const char *word, const char *const *names, size_t count,
                       size_t stride, struct error *error)
{
    const struct label shown = excerpt_of(word);
    const char *near = text_nearest(word, names, count, stride);
    if (near)
        return error_set(error, "unknown %s `%s`; did you mean `%s`?", what, shown.text, near);
    error_set(error, "%s", count ? "" : "there are none");
    for (size_t i = count; i-- > 0;)
        error_prefix(error, "%s%s", i ? ", " : "choose from ",
                     *(const char *const *)((const char *)names + i * stride));
    return error_prefix(error, "unknown %s `%s`; ", what, shown.text);
}
