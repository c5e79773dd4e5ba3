/* A saved run: results.csv, environment.csv and samples.csv, and the results.csv of a second run,
 * with a form feed between each and the next. */
#include "fuzz.h"

#include "base/alloc.h"
#include "base/buffer.h"
#include "compare/compare.h"
#include "report/content/content.h"
#include "report/plot/plot.h"

#include <string.h>
#include <sys/stat.h>

static void write_files(const uint8_t *data, size_t size)
{
    static const char *const names[] = {"old/results.csv", "old/environment.csv", "old/samples.csv",
                                        "new/results.csv"};
    mkdir(scratch_path("old"), 0777);
    mkdir(scratch_path("new"), 0777);
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const uint8_t *feed = memchr(data, '\f', size);
        const size_t length = feed ? (size_t)(feed - data) : size;
        remove(scratch_path(names[i]));
        if (length)
            scratch_write(names[i], data, length);
        if (length && i == 1)
            scratch_write("new/environment.csv", data, length);
        data += length + (feed != NULL);
        size -= length + (feed != NULL);
    }
}

static void require_without(struct buffer *text, const char *forbidden)
{
    FUZZ_REQUIRE(!strstr(buffer_close(text), forbidden) && !strchr(text->text, '\033'));
    free(text->text);
}

static void render(const struct report *data)
{
    struct document summary = {0}, page = {0};
    content_summary(&summary, data, 80);
    content_page(&page, data);
    struct buffer text;
    terminal_write(buffer_open(&text), &summary);
    require_without(&text, "\r");
    markdown_write(buffer_open(&text), &page);
    require_without(&text, "<");
    html_write(buffer_open(&text), &page);
    require_without(&text, "<script");
    for (size_t i = 0; i < page.item_count; i++) {
        const struct item *item = page.items[i];
        if (!item->name)
            continue;
        FUZZ_REQUIRE(!strchr(item->name, '.') && strlen(item->name) < 200);
        if (item->script)
            plot_write_script(buffer_open(&text), item, "figure", 1 << PLOT_PDF);
        else
            latex_write(buffer_open(&text), item, LATEX_ANY_WIDTH);
        require_without(&text, item->script ? "@" : "\\input");
    }
    document_free(&summary);
    document_free(&page);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    remove(scratch_path("new/environment.csv"));
    write_files(data, size);
    char *old = alloc_format("%s", scratch_path("old")),
         *new = alloc_format("%s", scratch_path("new"));
    struct stat status;
    const bool has_new = stat(scratch_path("new/results.csv"), &status) == 0;
    struct error error;
    struct report report;
    if (sections_load(&report, (const char *[]){old, new}, 1 + has_new, &error))
        render(&report);
    sections_free(&report);
    struct comparison comparison;
    if (compare_separate(&comparison, old, has_new ? new : old, 0.05, &error)) {
        struct buffer text;
        compare_print(&comparison, buffer_open(&text));
        require_without(&text, "\r");
        FUZZ_REQUIRE(has_new ||
                     !(comparison.counts[CHANGE_UNMATCHED] || comparison.counts[CHANGE_BROKEN]));
    }
    compare_free(&comparison);
    free(old);
    free(new);
    return 0;
}
