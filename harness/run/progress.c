#include "run/progress.h"

#include "base/clock.h"

#include <math.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { BAR_WIDTH = 20 };

static double guess_seconds(const struct plan_case *planned)
{
    const struct plan_section *section = planned->section;
    const double passes_s = (double)job_moved_bytes(&planned->job) / 1e9;
    return (double)section->variant_count * (fmin(section->max_time_s, 0.5) + passes_s) + passes_s;
}

struct progress progress_make(bool wanted)
{
    return (struct progress){wanted && isatty(STDERR_FILENO), .start_ns = clock_now_ns()};
}

void progress_expect(struct progress *progress, const struct plan_case *planned)
{
    progress->cases++;
    progress->work += guess_seconds(planned);
}

static void draw(const struct progress *progress, const struct job *job)
{
    const double done = progress->work_done / progress->work;
    char bar[BAR_WIDTH + 1] = "", left[80] = "", line[320];
    for (int i = 0; i < BAR_WIDTH; i++)
        bar[i] = i < done * BAR_WIDTH - 0.5 ? '#' : '.';
    if (progress->cases_done)
        snprintf(left, sizeof left, ", %s left",
                 text_duration(clock_seconds_since(progress->start_ns) * (1 - done) / done).text);
    snprintf(line, sizeof line, "[%s] %zu/%zu%s  %s", bar, progress->cases_done, progress->cases,
             left, job_describe(job).text);
    struct winsize window = {0};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
    fprintf(stderr, "\r%.*s\033[K", window.ws_col ? window.ws_col - 1 : 79, line);
}

void progress_begin(struct progress *progress, const struct plan_case *planned)
{
    if (progress->shown)
        draw(progress, &planned->job);
    progress->cases_done++;
    progress->work_done += guess_seconds(planned);
}

void progress_clear(const struct progress *progress)
{
    if (progress->shown)
        fputs("\r\033[K", stderr);
}
