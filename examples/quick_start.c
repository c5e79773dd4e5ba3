#include <harness/primitives.h>

int main(void)
{
    float x[] = {3, 1, 4, 1.5f, 5}, least;
    if (harness_reduce(&(harness_job){.in = x, .out = &least, .n = 5, .op = HARNESS_MIN}))
        return fprintf(stderr, "%s\n", harness_error()), 1;
    printf("%g\n", least);
}
