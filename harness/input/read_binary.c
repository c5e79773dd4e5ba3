/* Reads .npy and raw files. */
#include "input/reading.h"

#include "input/npy.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <sys/param.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "files are taken to match the host");

struct array {
    const char *data;
    harness_type type;
    bool big_endian;
    uint64_t columns; /* above 1 if it is stored column by column */
};

static void gather_rows(const struct array *array, uint64_t total, uint64_t first, size_t count,
                        char *block)
{
    const size_t bytes = element_types[array->type].bytes;
    const uint64_t rows = total / array->columns;
    uint64_t row = first / array->columns, column = first % array->columns;
    for (size_t i = 0; i < count; i++) {
        element_copy(block + i * bytes, array->data + (column * rows + row) * bytes, bytes);
        if (++column == array->columns) {
            column = 0;
            row++;
        }
    }
}

static void swap_bytes(void *block, size_t count, unsigned bytes)
{
    for (size_t i = 0; bytes == 2 && i < count; i++)
        ((uint16_t *)block)[i] = __builtin_bswap16(((uint16_t *)block)[i]);
    for (size_t i = 0; bytes == 4 && i < count; i++)
        ((uint32_t *)block)[i] = __builtin_bswap32(((uint32_t *)block)[i]);
    for (size_t i = 0; bytes == 8 && i < count; i++)
        ((uint64_t *)block)[i] = __builtin_bswap64(((uint64_t *)block)[i]);
}

/* From f32 to bf16, in place, as long as that loses nothing. */
static bool narrow(char *block, uint64_t first, size_t count, struct error *error)
{
    for (size_t i = 0; i < count; i++) {
        uint16_t halves[2];
        memcpy(halves, block + i * sizeof halves, sizeof halves);
        if (halves[0])
            return error_set(
                error,
                "it holds f32 values, and bf16 cannot hold value %" PRIu64
                " exactly (%s); set `type = f32`, or round the array",
                first + i + 1,
                element_format(HARNESS_F32, element_load(HARNESS_F32, halves, 0)).text);
        memcpy(block + i * sizeof *halves, &halves[1], sizeof *halves);
    }
    return true;
}

static bool deliver_array(const struct read_request *request, const struct array *array,
                          struct error *error)
{
    if (request->pairs && request->total % 2)
        return error_set(error, "it holds %" PRIu64 " values, an odd number, but pairs are needed",
                         request->total);
    const unsigned bytes = element_types[array->type].bytes;
    const uint64_t end = MIN(request->wanted, request->total);
    for (uint64_t first = 0; first < end; first += READING_BLOCK) {
        harness_value block[READING_BLOCK];
        const size_t count = MIN(READING_BLOCK, end - first);
        if (array->columns > 1)
            gather_rows(array, request->total, first, count, (char *)block);
        else
            memcpy(block, array->data + first * bytes, count * bytes);
        if (array->big_endian)
            swap_bytes(block, count, bytes);
        if (array->type != request->type && !narrow((char *)block, first, count, error))
            return false;
        request->deliver(request->argument, block, first, count);
    }
    return true;
}

static bool check_type(const struct read_request *request, const char *descr, struct error *error)
{
    const int type = npy_type(descr);
    const char *wanted = element_types[request->type].name;
    if (type < 0)
        return error_set(error, "it holds NumPy's `%s`, but `type` is %s; convert it with astype()",
                         descr, wanted);
    if (type == (int)request->type || (type == HARNESS_F32 && request->type == HARNESS_BF16))
        return true;
    const char *held = element_types[type].name;
    return error_set(error,
                     "it holds %s values (`%s`), but `type` is %s; set `type = %s`, or "
                     "convert it with astype()",
                     held, descr, wanted, held);
}

static bool check_shape(const struct read_request *request, const struct npy_header *header,
                        struct error *error)
{
    if (request->pairs && header->rank > 1 && header->last_dimension != 2)
        return error_set(error,
                         "its shape is %s, but pairs need (n, 2); numpy.column_stack makes "
                         "that from two arrays",
                         header->shape.text);
    if (header->fortran_order && header->rank > 2)
        return error_set(error,
                         "its shape is %s in Fortran order; save it through "
                         "numpy.ascontiguousarray",
                         header->shape.text);
    const uint64_t size = request->file_bytes - header->data_offset;
    const unsigned bytes = element_types[npy_type(header->descr.text)].bytes;
    if (size / bytes < header->count)
        return error_set(
            error, "it is cut short: its header promises %" PRIu64 " values, and it holds %" PRIu64,
            header->count, size / bytes);
    return size == header->count * bytes ||
           error_set(error,
                     "it has %" PRIu64 " bytes after the %" PRIu64 " values that its header "
                     "promises; save one array to a file",
                     size - header->count * bytes, header->count);
}

static bool deliver_npy(struct read_request *request, struct error *error)
{
    struct npy_header header;
    if (!npy_parse_header(request->bytes, &header, error) ||
        !check_type(request, header.descr.text, error) || !check_shape(request, &header, error))
        return false;
    request->total = header.count;
    const struct array array = {
        .data = request->bytes.begin + header.data_offset,
        .type = (harness_type)npy_type(header.descr.text),
        .big_endian = header.descr.text[0] == '>',
        .columns = header.fortran_order && header.rank == 2 ? header.last_dimension : 1,
    };
    return deliver_array(request, &array, error);
}

static bool looks_like_text(struct span bytes)
{
    const ptrdiff_t size = MIN(bytes.end - bytes.begin, 4096);
    bool has_digit = false, has_gap = false;
    for (ptrdiff_t i = 0; i < size; i++) {
        if (!bytes.begin[i] || !strchr("0123456789+-.eE,; \t\r\n", bytes.begin[i]))
            return false;
        has_digit |= is_digit(bytes.begin[i]);
        has_gap |= strchr(", \n", bytes.begin[i]) != NULL;
    }
    return size >= 8 && has_digit && has_gap;
}

int read_type_in_name(const char *name)
{
    const char *dot = strrchr(name, '.');
    return dot ? text_find(dot + 1, &element_types->name, ELEMENT_TYPE_COUNT, sizeof *element_types)
               : -1;
}

static bool deliver_raw(struct read_request *request, struct error *error)
{
    const struct element_type *info = &element_types[request->type];
    const uint64_t size = request->file_bytes;
    const int named = read_type_in_name(request->name);
    if (named >= 0 && named != (int)request->type)
        return error_set(error,
                         "its name says that it holds %s values, but `type` is %s; set `type = %s`",
                         element_types[named].name, info->name, element_types[named].name);
    if (looks_like_text(request->bytes))
        return error_set(error, "it holds text, but its name says raw values; rename it to .txt");
    if (size % info->bytes)
        return error_set(error,
                         "its %" PRIu64 " bytes are not a whole number of %s values, which "
                         "take %u each",
                         size, info->name, info->bytes);
    request->total = size / info->bytes;
    return deliver_array(request, &(struct array){request->bytes.begin, request->type, false, 1},
                         error);
}

uint64_t read_binary_bytes(const struct read_request *request)
{
    struct npy_header header = {.data_offset = 0};
    const bool is_npy = npy_parse_header(request->bytes, &header, &(struct error){""});
    const unsigned bytes = element_types[element_types[request->type].accumulator].bytes;
    if ((is_npy && header.fortran_order) || request->wanted >= request->file_bytes)
        return request->file_bytes;
    return MIN(request->file_bytes, header.data_offset + request->wanted * bytes);
}

bool read_npy(struct read_request *request, struct error *error)
{
    return deliver_npy(request, error) || error_prefix(error, "%s: ", request->name);
}

bool read_raw(struct read_request *request, struct error *error)
{
    return deliver_raw(request, error) || error_prefix(error, "%s: ", request->name);
}
