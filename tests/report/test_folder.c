/* A run's folder keeps what it is given, wherever the run is cut off. */
#include "unit.h"

#include "base/alloc.h"
#include "base/files.h"
#include "base/hash.h"
#include "experiment/scratch.h"
#include "results/folder.h"
#include "results/saved.h"

#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CASES = 3, ROWS_PER_CASE = 2 };

static struct error error;

static struct folder *open_folder(const char *name, bool resume, uint64_t fingerprint)
{
    return folder_open(&(struct folder_request){"x.ini", scratch_path(name), resume, "[x]\n",
                                                fingerprint, (size_t)CASES * ROWS_PER_CASE, CASES,
                                                1, 1, NULL},
                       &error);
}

static bool add_case(struct folder *folder, size_t number, const char *detail)
{
    struct row rows[ROWS_PER_CASE];
    struct sample samples[ROWS_PER_CASE];
    for (size_t i = 0; i < ROWS_PER_CASE; i++) {
        rows[i] = row_empty();
        rows[i].row = (double)((number - 1) * ROWS_PER_CASE + i + 1);
        rows[i].case_number = rows[i].n = (double)number;
        rows[i].backend = rows[i].primitive = rows[i].type = "x";
        rows[i].detail = detail;
        samples[i] = (struct sample){rows[i].row, 1, 1, "kernel", 2.5, "no"};
    }
    return folder_add_case(folder, rows, ROWS_PER_CASE, samples, ROWS_PER_CASE, &error);
}

/* Resumes the run, and adds its cases until one fails. */
static bool finish_run(const char *name)
{
    struct folder *folder = open_folder(name, true, 1);
    bool fine = folder;
    for (size_t number = 1; fine && number <= CASES; number++)
        fine = folder_has_case(folder, number) || add_case(folder, number, "a, \"b\"\nc");
    folder_close(folder);
    return fine;
}

static struct buffer contents(const char *folder, const char *file)
{
    struct buffer text;
    assert_true(files_read(scratch_path(folder), file, &text));
    return text;
}

static void expect_same_run(const char *a, const char *b)
{
    static const char *const files[] = {"results.csv", "samples.csv"};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        const struct buffer left = contents(a, files[i]), right = contents(b, files[i]);
        assert_string_equal(left.text, right.text);
        free(left.text);
        free(right.text);
    }
}

static void a_kill_at_any_byte_is_resumed(void **state)
{
    (void)state;
    assert_true(finish_run("whole") && finish_run("cut"));
    const struct buffer whole = contents("whole", "results.csv");
    for (size_t length = strcspn(whole.text, "\n") + 1; length <= whole.length; length++) {
        assert_int_equal(truncate(scratch_path("cut/results.csv"), (off_t)length), 0);
        assert_true(finish_run("cut"));
        expect_same_run("whole", "cut");
    }
    free(whole.text);
}

static void a_full_disk_leaves_whole_cases(void **state)
{
    (void)state;
    assert_true(finish_run("roomy"));
    const struct buffer whole = contents("roomy", "results.csv");
    struct rlimit before;
    getrlimit(RLIMIT_FSIZE, &before);
    signal(SIGXFSZ, SIG_IGN);
    for (size_t room = 0; room < whole.length; room += 37) {
        char *name = alloc_format("full-%zu", room);
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){room, before.rlim_max});
        const bool finished = finish_run(name);
        setrlimit(RLIMIT_FSIZE, &before);
        assert_false(finished);
        assert_non_null(strstr(error.message, "File too large"));
        struct saved_run run;
        if (saved_load(&run, scratch_path(name), &error))
            assert_int_equal(run.row_count % ROWS_PER_CASE, 0);
        saved_free(&run);
        assert_true(finish_run(name));
        expect_same_run("roomy", name);
        free(name);
    }
    free(whole.text);
}

/* SIGXFSZ kills the child at whichever write first passes `room` bytes. */
static void a_kill_during_the_first_writes_is_recovered(void **state)
{
    (void)state;
    assert_true(finish_run("unharmed"));
    for (rlim_t room = 0; room < 800; room += room < 8 ? 1 : 33) {
        char *name = alloc_format("killed-%d", (int)room);
        const pid_t child = fork();
        if (child == 0) {
            signal(SIGXFSZ, SIG_DFL);
            setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
            setrlimit(RLIMIT_FSIZE, &(struct rlimit){room, room});
            _exit(finish_run(name));
        }
        int status;
        waitpid(child, &status, 0);
        assert_true(WIFSIGNALED(status));
        if (room < 8 && room % 2) { /* a new run may take the folder too */
            struct folder *fresh = open_folder(name, false, 1);
            assert_non_null(fresh);
            folder_close(fresh);
        }
        assert_true(finish_run(name));
        expect_same_run("unharmed", name);
        free(name);
    }
}

static void a_deleted_file_stops_the_run(void **state)
{
    (void)state;
    struct folder *folder = open_folder("deleted", false, 1);
    assert_int_equal(unlink(scratch_path("deleted/results.csv")), 0);
    assert_false(add_case(folder, 1, ""));
    assert_non_null(strstr(error.message, "results.csv was deleted"));
    folder_close(folder);
}

static void expect_refusal(const struct folder *folder, const char *cause)
{
    assert_null(folder);
    assert_non_null(strstr(error.message, cause));
}

static void nothing_is_overwritten_or_mixed(void **state)
{
    (void)state;
    struct folder *first = open_folder("taken", false, 1);
    assert_true(first && folder_add_fact(first, "backend.x.hash", "1", &error));
    expect_refusal(open_folder("taken", true, 1), "another harness");
    folder_close(first);
    expect_refusal(open_folder("taken", false, 1), "not empty");
    expect_refusal(open_folder("taken", true, 2), "have changed");
    struct folder *again = open_folder("taken", true, 1);
    assert_true(folder_add_fact(again, "backend.x.hash", "1", &error));
    assert_false(folder_add_fact(again, "backend.x.hash", "2", &error));
    folder_close(again);
}

static void any_text_reads_back(void **state)
{
    (void)state;
    static const char letters[] = "='\"+-@,; \t\r\na";
    enum { COUNT = 500, LENGTH = 5 };
    char texts[COUNT][LENGTH + 1];
    struct folder *folder = open_folder("texts", false, 1);
    for (size_t i = 0; i < COUNT; i++) {
        for (size_t at = 0; at < LENGTH; at++)
            texts[i][at] = letters[hash_below(hash_at(i, at), sizeof letters)];
        texts[i][LENGTH] = '\0';
        assert_true(add_case(folder, i + 1, texts[i]));
    }
    folder_close(folder);
    struct saved_run run;
    assert_true(saved_load(&run, scratch_path("texts"), &error));
    assert_int_equal(run.row_count, COUNT * ROWS_PER_CASE);
    for (size_t i = 0; i < run.row_count; i++)
        assert_string_equal(run.rows[i].detail, texts[i / ROWS_PER_CASE]);
    saved_free(&run);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_kill_at_any_byte_is_resumed),
        cmocka_unit_test(a_full_disk_leaves_whole_cases),
        cmocka_unit_test(a_kill_during_the_first_writes_is_recovered),
        cmocka_unit_test(a_deleted_file_stops_the_run),
        cmocka_unit_test(nothing_is_overwritten_or_mixed),
        cmocka_unit_test(any_text_reads_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
