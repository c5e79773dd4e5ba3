/* harness plot and harness table: one figure or table from saved runs. */
#include "cli/commands.h"

#include "report/single.h"

static struct word_list words_of(struct arguments arguments)
{
    return (struct word_list){arguments.items, arguments.count};
}

static int run(const struct command *command, int argc, char **argv)
{
    const bool is_table = command == &table_command;
    struct single_request request = {is_table, .x = "size", .y = "throughput"};
    struct arguments where = {0}, labels = {0}, best = {0};
    const struct command_option table[] = {
        {"x", "KEY",
         "size (the default), another key such as type, or a parameter such as mine.block",
         .text = &request.x},
        {"y", "METRIC", "throughput (the default), time, speedup, ceiling, error or scaling",
         .text = &request.y},
        {"out", "FILE",
         is_table ? "a .tex, .md or .csv file; without one, the table is printed"
                  : "a .pdf, .svg or .png file, or .gp for the gnuplot script",
         .text = &request.out},
        {"where", "KEY=VALUE", "keep only such rows; VALUE may be a list; may be repeated",
         .list = &where},
        {"label", "OLD=NEW", "rename a backend or a whole label; may be repeated", .list = &labels},
        {"baseline", "ENTRY", "take speed-ups over this backend's fastest row in each case",
         .text = &request.baseline},
        {"best", "NAME.PARAM", "take the parameter's fastest value at each x; may be repeated",
         .list = &best},
        {"title", "TEXT", is_table ? "the caption" : "the title; '' for none",
         .text = &request.title},
        {"width", "column|page", "fit one column of a two-column paper, or both",
         .text = &request.width},
        {0}};
    request.runs = words_of(command_parse(command, table, argc, argv));
    request.where = words_of(where);
    request.labels = words_of(labels);
    request.best = words_of(best);
    if (request.runs.count == 0)
        return command_fail(EXIT_USAGE, "name the folder of a run; see `harness %s --help`",
                            command->name);
    struct error error;
    return single_write(&request, &error) ? EXIT_FINE
                                          : command_fail(EXIT_USAGE, "%s", error.message);
}

static int run_plot(int argc, char **argv)
{
    return run(&plot_command, argc, argv);
}

static int run_table(int argc, char **argv)
{
    return run(&table_command, argc, argv);
}

const struct command plot_command = {
    .name = "plot",
    .operands = "RUN... --out FILE",
    .summary = "one figure from saved runs",
    .description = "Draws a metric against a key or a parameter, with a line for each backend. "
                   "A key whose values are words gets bars.",
    .run = run_plot,
};

const struct command table_command = {
    .name = "table",
    .operands = "RUN...",
    .summary = "one table from saved runs",
    .description = "Lists a metric against a key or a parameter, with a column for each backend.",
    .run = run_table,
};
