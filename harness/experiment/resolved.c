#include "experiment/expand.h"

#include "base/alloc.h"
#include "experiment/entry.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

static void write_quoted(struct resolved_file *resolved, const char *text)
{
    const char *quote = !strpbrk(text, ",;#=:'\"") ? "" : strchr(text, '"') ? "'" : "\"";
    fprintf(resolved->buffer.stream, "%s%s%s", quote, text, quote);
    resolved->quoted_comma |= strchr(text, ',') != NULL;
}

static void write_path(struct resolved_file *resolved, const char *name, const char *folder)
{
    char *base = *name == '/' || strncmp(name, "~/", 2) == 0 ? NULL : realpath(folder, NULL);
    char *path = base ? alloc_format("%s/%s", base, name + (strncmp(name, "./", 2) ? 0 : 2))
                      : alloc_format("%s", name);
    resolved->changed_path |= base != NULL;
    write_quoted(resolved, path);
    free(path);
    free(base);
}

static void write_entry(struct resolved_file *resolved, const char *item, const char *folder)
{
    struct entry entry;
    /* A setting that is overridden everywhere has not been checked. */
    if (!entry_parse(&entry, item, &(struct error){""})) {
        write_quoted(resolved, item);
    } else {
        if (entry.label) {
            write_quoted(resolved, entry.label);
            fputc('=', resolved->buffer.stream);
        }
        if (entry_is_path(&entry))
            write_path(resolved, entry.name, folder);
        else
            write_quoted(resolved, entry.name);
        if (entry.variant) {
            fputc(':', resolved->buffer.stream);
            write_quoted(resolved, entry.variant);
        }
    }
    free(entry.storage);
}

static void write_items(struct resolved_file *resolved, const struct setting *setting,
                        const struct list *list)
{
    long line_start = ftell(resolved->buffer.stream);
    for (size_t i = 0; i < list->count; i++) {
        const char *text = list->items[i].text;
        /* At the start of a line, an item such as `size=cuda` would be read as a key. */
        if (i && ftell(resolved->buffer.stream) - line_start > (strpbrk(text, "=:") ? 2048 : 72)) {
            fputs(",\n    ", resolved->buffer.stream);
            line_start = ftell(resolved->buffer.stream);
        } else if (i) {
            fputs(", ", resolved->buffer.stream);
        }
        if (setting->key == KEY_BACKENDS || setting->key == KEY_BASELINE)
            write_entry(resolved, text, setting->folder);
        else if (setting->key == KEY_COLUMN)
            write_quoted(resolved, text);
        else if (key_is_path(setting->key))
            write_path(resolved, text, setting->folder);
        else
            for (; *text; text++)
                fputc(*text == '\n' ? ' ' : *text, resolved->buffer.stream);
    }
}

static void write_setting(struct resolved_file *resolved, const struct setting *setting)
{
    struct list entries = {.count = 0};
    const bool is_best = setting->key == KEY_BASELINE &&
                         entry_list(setting, &entries, &(struct error){""}) &&
                         strcmp(entries.items[0].text, setting->list.items[0].text) != 0;
    resolved->quoted_comma = false;
    fprintf(resolved->buffer.stream, "%s = %s", setting->name, is_best ? "best(" : "");
    write_items(resolved, setting, is_best ? &entries : &setting->list);
    /* Without a comma outside them, quotes would be taken to hold a whole list. */
    if (resolved->quoted_comma && setting->list.count == 1 && !key_is_path(setting->key))
        fputc(',', resolved->buffer.stream);
    fputs(is_best ? ")\n" : "\n", resolved->buffer.stream);
    list_free(&entries);
}

void resolved_add(struct resolved_file *resolved, const struct scope *scope)
{
    fprintf(resolved->buffer.stream, "%s[%s]\n", ftell(resolved->buffer.stream) ? "\n" : "",
            scope->section->name);
    for (int layer = LAYER_DEFAULTS; layer < LAYER_COUNT; layer++) {
        for (size_t i = 0; scope->layers[layer] && i < scope->layers[layer]->count; i++) {
            const struct setting *setting = &scope->layers[layer]->settings[i];
            if (setting->key == KEY_PARAM ? setting->swept_in == scope->section
                                          : setting == scope->settings[setting->key])
                write_setting(resolved, setting);
        }
    }
}

char *resolved_close(struct resolved_file *resolved, const struct experiment *experiment)
{
    char *text = buffer_close(&resolved->buffer);
    if (resolved->changed_path || experiment->request->only_count ||
        experiment->request->override_count)
        return text;
    free(text);
    return alloc_format("%s", experiment->file.text);
}
