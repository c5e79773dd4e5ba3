#include "base/text.h"

#include "base/buffer.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <sys/param.h>

enum { LONGEST_WORD = 64 };

struct label text_label(const char *format, ...)
{
    struct label label;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(label.text, sizeof label.text, format, arguments);
    va_end(arguments);
    return label;
}

struct label text_bytes(uint64_t bytes)
{
    static const char *const units[] = {"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    double amount = (double)bytes;
    size_t unit = 0;
    for (; amount >= 1024; unit++)
        amount /= 1024;
    return text_label("%.*g %s", amount < 999.5 ? 3 : 4, amount, units[unit]);
}

struct label text_count(uint64_t count)
{
    const bool is_power = count >= 1024 && (count & (count - 1)) == 0;
    return is_power ? text_label("2^%d", __builtin_ctzll(count)) : text_label("%" PRIu64, count);
}

struct label text_duration(double seconds)
{
    const long whole = (long)MIN(seconds + 0.5, 1e15);
    if (whole < 60)
        return text_label("%.2g s", seconds);
    return whole < 3600 ? text_label("%ld min %02ld s", whole / 60, whole % 60)
                        : text_label("%ld h %02ld min", whole / 3600, whole / 60 % 60);
}

bool text_ends_with(const char *text, const char *end)
{
    return strlen(text) > strlen(end) && strcmp(text + strlen(text) - strlen(end), end) == 0;
}

void text_copy(char *to, size_t size, const char *from)
{
    const size_t length = strnlen(from, size - 1);
    memcpy(to, from, length);
    to[length] = '\0';
}

char *text_shell_command(char *const *arguments)
{
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
                                "0123456789_-+=.,/:@%";
    struct buffer line;
    FILE *stream = buffer_open(&line);
    for (size_t i = 0; arguments && arguments[i]; i++) {
        const char *word = arguments[i], *quote = *word && !word[strspn(word, plain)] ? "" : "'";
        fprintf(stream, "%s%s", i ? " " : "", quote);
        for (; *word; word++)
            fprintf(stream, *word == '\'' ? "'\\%c'" : "%c", *word);
        fputs(quote, stream);
    }
    return buffer_close(&line);
}

static int letter(const char *word, size_t index)
{
    return tolower((unsigned char)word[index]);
}

/* Insertions, deletions, changes and swaps of neighbours. */
static size_t edit_distance(const char *a, const char *b)
{
    const size_t a_length = strnlen(a, LONGEST_WORD), b_length = strnlen(b, LONGEST_WORD);
    size_t cost[LONGEST_WORD + 1][LONGEST_WORD + 1] = {{0}};
    for (size_t i = 0; i <= a_length; i++) {
        for (size_t j = 0; j <= b_length; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            const size_t change = cost[i - 1][j - 1] + (letter(a, i - 1) != letter(b, j - 1));
            cost[i][j] = MIN(change, MIN(cost[i - 1][j], cost[i][j - 1]) + 1);
            if (i > 1 && j > 1 && letter(a, i - 1) == letter(b, j - 2) &&
                letter(a, i - 2) == letter(b, j - 1))
                cost[i][j] = MIN(cost[i][j], cost[i - 2][j - 2] + 1);
        }
    }
    return cost[a_length][b_length];
}

static const char *candidate_at(const char *const *candidates, size_t index, size_t stride)
{
    return *(const char *const *)((const char *)candidates + index * stride);
}

const char *text_nearest(const char *word, const char *const *candidates, size_t count,
                         size_t stride)
{
    const char *nearest = NULL;
    size_t least = 2 + strlen(word) / 4;
    for (size_t i = 0; i < count; i++) {
        const char *candidate = candidate_at(candidates, i, stride);
        const size_t distance = edit_distance(word, candidate);
        if (distance < least) {
            least = distance;
            nearest = candidate;
        }
    }
    return nearest;
}

int text_find(const char *word, const char *const *candidates, size_t count, size_t stride)
{
    for (size_t i = 0; i < count; i++)
        if (strcasecmp(word, candidate_at(candidates, i, stride)) == 0)
            return (int)i;
    return -1;
}
