/* Tables as programs export them: which cells are data, and the keys `column` and `skip`. */
#include "filling.h"

#include "base/buffer.h"

#define COLUMN(...)                                                                                \
    {                                                                                              \
        .columns = { __VA_ARGS__ }                                                                 \
    }
#define SKIP(lines)                                                                                \
    {                                                                                              \
        .skip = (lines), .has_skip = true                                                          \
    }
#define NO_KEYS                                                                                    \
    {                                                                                              \
        .skip = 0                                                                                  \
    }

static const char *write_text(const char *text, struct text_options options)
{
    text_options = options;
    scratch_write("d.csv", text, strlen(text));
    return "d.csv";
}

static const double levels[] = {0.5, -7.25, 12};

static void one_column_of_data_is_found(void **state)
{
    (void)state;
    static const struct {
        const char *text;
        struct text_options options;
    } files[] = {
        {"When,Flow\n2023-05-01,0.5\n2023-05-02,-7.25\n2023-05-03,12\n", NO_KEYS},
        {"2023-05-01 08:00,0.5\n2023-05-01 09:00,-7.25\n2023-05-01 10:00,12\n", NO_KEYS},
        {"Datum;Fluss\r\n01.05.2023;0,5\r\n02.05.2023;-7,25\r\n03.05.2023;12\r\n;\r\n", NO_KEYS},
        {"Lieu\tD\u00e9bit\nLe Mans\t0,5\nParis, Nord\t-7,25\nLyon\t12\n", NO_KEYS},
        {",flow\n3,0.5\n8,-7.25\n9,12.0\n", NO_KEYS},
        {",0\n0,0.5\n1,-7.25\n2,12.0\n", NO_KEYS},
        {",Unnamed: 0,flow\n0,3,0.5\n1,8,-7.25\n2,9,12.0\n", NO_KEYS},
        {"\"\",\"flow\"\n\"1\",0.5\n\"2\",-7.25\n\"3\",12\n", NO_KEYS},
        {"\"flow\"\n\"2\" 0.5\n\"5\" -7.25\n\"11\" 12\n", NO_KEYS},
        {"#,flow\n1,0.5\n2,-7.25\n3,12\n", NO_KEYS},
        {"Gauge 7 in May,,\n,,\nSite,Flow,Note\n\"Mill, east\",0.5,\"two\nlines\"\nFlat "
         "#5,-7.25\nWeir,12,ok\n",
         NO_KEYS},
        {"Station,4711\nWhen,Flow\n1/5/23,0.5\n2/5/23,-7.25\n3/5/23,12\n", NO_KEYS},
        {"Readings of 3 May\n0.5\n-7.25\n12\n", NO_KEYS},
        {"Gauge\n\"\"\nflow\n0.5\n-7.25\n12\n", NO_KEYS},
        {"id,flow\nA1,0.5\nB2,-7.25\n3C,12\n", NO_KEYS},
        {"Mill 0.5 m\nWeir -7.25 m\nFord 12 m\n", NO_KEYS},
        {"%%MatrixMarket matrix array real general\n% made up\n3 1\n0.5\n-7.25\n12\n", NO_KEYS},
        {"%%MatrixMarket matrix coordinate real general\n2 2 3\n1 1 0.5\n2 1 -7.25\n2 2 12\n",
         COLUMN("3")},
        {"day,flow\n20230501,0.5\n20230502,-7.25\n20230503,12\n", COLUMN("FLOW")},
        {"day,flow\n20230501,0.5\n20230502,-7.25\n20230503,12\n", COLUMN("2")},
        {"t,flow\ns,m/s\n4,0.5\n6,-7.25\n9,12\n", COLUMN("flow")},
        {"# t flow\n4 0.5\n6 -7.25\n9 12\n", COLUMN("flow")},
        {"4 0.5\n6 -7.25\n9 12\n", COLUMN("2")},
        {"a,b\n0.5,NA\n-7.25,\n12,3\n", COLUMN("a")},
        {"3\n0.5\n-7.25\n12\n", SKIP(1)},
        {"2023 in 3 numbers\n\n17\nflow\n0.5\n-7.25\n12\n", SKIP(3)},
    };
    for (size_t i = 0; i < COUNT_OF(files); i++)
        expect_values(write_text(files[i].text, files[i].options), singles_of(HARNESS_F64), levels,
                      sizeof levels);
}

static void several_columns_are_read_when_asked_for(void **state)
{
    (void)state;
    static const int32_t rows[] = {1, 5, 2, 6, 3, 7}, swapped[] = {5, 1, 6, 2, 7, 3};
    static const char named[] = ",when,a,b\n9,May,1,5\n4,June,2,6\n0,July,3,7\n";
    expect_values(write_text(named, (struct text_options)NO_KEYS), pairs_of(HARNESS_I32), rows,
                  sizeof rows);
    expect_values(write_text(named, (struct text_options)COLUMN("b", "3")), pairs_of(HARNESS_I32),
                  swapped, sizeof rows);
    expect_fault("d.csv", singles_of(HARNESS_I32), "d.csv", "names two columns");
    expect_fault(write_text(named, (struct text_options)COLUMN("a")), pairs_of(HARNESS_I32),
                 "d.csv", "must name two");
    expect_values(write_text("1 2\n3 4\n", (struct text_options)NO_KEYS), singles_of(HARNESS_I32),
                  (int32_t[]){1, 2, 3, 4}, 16);
    static const char *const all[] = {named, "1,5\n2,6\n3,7\n", "Some numbers\n1 5 2 6\n3 7\n"};
    for (size_t i = 0; i < COUNT_OF(all); i++)
        expect_values(write_text(all[i], (struct text_options)COLUMN("all")),
                      singles_of(HARNESS_I32), rows, sizeof rows);
    expect_values(write_text("2\n8\n9\n", (struct text_options)SKIP(0)), singles_of(HARNESS_I32),
                  (int32_t[]){2, 8, 9}, 12);
    expect_values(write_text("1,5;2,25\n3,5;4\n", (struct text_options)NO_KEYS),
                  singles_of(HARNESS_F32), (float[]){1.5F, 2.25F, 3.5F, 4}, 16);
}

static void ambiguous_tables_name_the_key_that_settles_them(void **state)
{
    (void)state;
    static const struct {
        const char *text, *place, *advice;
        struct text_options options;
    } files[] = {
        {"4\n8\n1\n5\n5\n", "d.csv:1:", "`skip = 1`", NO_KEYS},
        {"# sizes\n3\n8 1 5\n", "d.csv:2:", "`skip = 2`", NO_KEYS},
        {"2 2\n8 1\n5 5\n", "d.csv:1:", "`skip = 1`", NO_KEYS},
        {"7 9\n8\n1\n5\n", "d.csv:1:", "another number of cells", NO_KEYS},
        {"0\n0.5\n2.0\n", "d.csv:1:", "pandas", NO_KEYS},
        {"0,1\n0.5,7\n2.0,3\n", "d.csv:1:", "pandas", COLUMN("2")},
        {"key,0\nleft,0.5\nright,2.0\n", "d.csv:1:", "pandas", NO_KEYS},
        {"flow\nabout 7\n0.5\n2\n", "d.csv:2:", "`skip = 2`", NO_KEYS},
        {"% change,day\n0.5,7\n2.5,3\n", "2 \"day\"", "`column`", NO_KEYS},
        {"When,Flow\n1/5/23,\n2/5/23,\n", "d.csv: ", "none of its columns", NO_KEYS},
        {"When,2023\n1/5/23,0.5\n2/5/23,7\n", "d.csv:1:", "`skip = 1`", NO_KEYS},
        {"Land,2022,2023\nChad,0.5,7\nPeru,2,3\n", "d.csv:1:", "`skip = 1`", COLUMN("2")},
        {",2022,2023\n4,0.5,7\n9,2,3\n", "d.csv:1:", "`skip = 1`", COLUMN("2")},
        {"day,flow\n20230501,0.5\n20230502,7\n", "1 \"day\", 2 \"flow\"", "`column`", NO_KEYS},
        {"# t flow\n4 0.5\n6 7\n", "1 \"t\", 2 \"flow\"", "`column`", NO_KEYS},
        {"Time (s) Flow (m/s)\n4 0.5\n6 7\n", "are 1, 2", "`column`", NO_KEYS},
        {"1 6 1\n2 8 4\n3 5 4\n", "counts the rows", "`column`", NO_KEYS},
        {"id,mass\n1,5 kg\n2,7 kg\n3,2 kg\n", "counts the rows", "`column`", NO_KEYS},
        {"id,price\n7,\"$1,200.50\"\n4,$3.00\n", "2 \"price\"", "`column`", NO_KEYS},
        {"[1, 2, 3]\n", "d.csv:1:", "symbol", NO_KEYS},
        {"a,b\n1,2\n", "no column `c`", "1 \"a\", 2 \"b\"", COLUMN("c")},
        {"a,a\n1,2\n", "several columns named `a`", "`column`", COLUMN("a")},
        {"a,b\n1,2\n", "no column `3`", "`column`", COLUMN("3")},
        {"Fluss\n0,5\n7,25\n", "d.csv:2:", "decimal comma", NO_KEYS},
        {"1,000, 2,500\n", "d.csv:1:", "thousands", NO_KEYS},
        {"a;1.200\nb;2,5\n", "d.csv:2:", "thousands", NO_KEYS},
        {"a\t1,200\nb\t950\n", "d.csv: ", "thousands", NO_KEYS},
        {"When,Flow\n1/5/23,NA\n2/5/23,7\n", "d.csv:2:", "missing value", NO_KEYS},
        {"Site,Flow\nMill,\nWeir,7\n", "d.csv:2:", "missing value", NO_KEYS},
        {"When,Flow\n1/5/23,7\n2/5/23,0,5\n3/5/23,2\n", "d.csv", "2 \"Flow\", 3", NO_KEYS},
        {"Le Mans 5\nParis 3\nLyon 2\n", "are 2, 3", "`column`", NO_KEYS},
        {"Site,Flow\nMill,2\nWeir,7\nTotal,9\n", "d.csv:4:", "`size = 2`", NO_KEYS},
        {"Site,Flow\nWeir,2\n\"Mill,2\n\"Ford\",7\n", "d.csv:3:", "quotation mark", NO_KEYS},
        {"%%MatrixMarket matrix coordinate real general\n1 1 1\n1 1 5\n", "d.csv", "`column = 3`",
         NO_KEYS},
        {"%%MatrixMarket matrix array real symmetric\n2 2\n1\n2\n3\n", "promises 4", "`skip = 2`",
         NO_KEYS},
        {"1\n2\n", "no line of numbers", "`skip`", SKIP(2)},
    };
    for (size_t i = 0; i < COUNT_OF(files); i++)
        expect_fault(write_text(files[i].text, files[i].options), singles_of(HARNESS_F64),
                     files[i].place, files[i].advice);
}

static void a_line_of_any_length_is_read(void **state)
{
    (void)state;
    enum { COUNT = 170000 };
    static int32_t values[COUNT];
    for (const char *separator = ", ;\t"; *separator; separator++) {
        struct buffer text;
        FILE *stream = buffer_open(&text);
        fprintf(stream, "%d\n", COUNT);
        for (int i = 0; i < COUNT; i++)
            fprintf(stream, "%d%c", values[i] = i * 7, i + 1 < COUNT ? *separator : '\n');
        expect_values(write_text(buffer_close(&text), (struct text_options)SKIP(1)),
                      singles_of(HARNESS_I32), values, sizeof values);
        text_options = (struct text_options)NO_KEYS;
        expect_fault("d.csv", singles_of(HARNESS_I32), "d.csv:1:", "a count");
        free(text.text);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_column_of_data_is_found),
        cmocka_unit_test(several_columns_are_read_when_asked_for),
        cmocka_unit_test(ambiguous_tables_name_the_key_that_settles_them),
        cmocka_unit_test(a_line_of_any_length_is_read),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
