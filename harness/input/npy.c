#include "input/npy.h"

#include "input/number.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>
#include <sys/param.h>

#define MAGIC "\x93NUMPY"
enum { MAGIC_BYTES = sizeof MAGIC - 1 };

/* NumPy has no bf16. The ml_dtypes package saves its own as two opaque bytes. */
static struct label type_code(harness_type type)
{
    static const char letters[] = {
        [ELEMENT_FLOAT] = 'f', [ELEMENT_SIGNED] = 'i', [ELEMENT_UNSIGNED] = 'u'};
    return text_label("%c%u", type == HARNESS_BF16 ? 'V' : letters[element_types[type].kind],
                      element_types[type].bytes);
}

int npy_type(const char *descr)
{
    descr += *descr && strchr("<>|=", *descr);
    for (int type = 0; type < ELEMENT_TYPE_COUNT; type++)
        if (strcmp(descr, type_code((harness_type)type).text) == 0)
            return type;
    return -1;
}

bool npy_has_magic(struct span bytes)
{
    return bytes.end - bytes.begin >= MAGIC_BYTES && memcmp(bytes.begin, MAGIC, MAGIC_BYTES) == 0;
}

/* Steps over `word`, and over the white space on both sides of it. */
static bool take(struct span *text, const char *word)
{
    const size_t length = strlen(word);
    while (text->begin < text->end && isspace((unsigned char)*text->begin))
        text->begin++;
    if ((size_t)(text->end - text->begin) < length || memcmp(text->begin, word, length) != 0)
        return false;
    text->begin += length;
    return true;
}

static bool take_string(struct span *text, struct label *string)
{
    if (!take(text, "'") && !take(text, "\""))
        return false;
    const char *close = memchr(text->begin, text->begin[-1], (size_t)(text->end - text->begin));
    if (!close)
        return false;
    *string = span_excerpt((struct span){text->begin, close});
    text->begin = close + 1;
    return true;
}

static bool take_shape(struct span *text, struct npy_header *header)
{
    if (!take(text, "("))
        return false;
    const char *open = text->begin - 1;
    header->rank = header->dimension_count = 0;
    header->count = header->last_dimension = 1;
    while (!take(text, ")")) {
        const struct span digits = {text->begin, skip_digits(text->begin, text->end)};
        uint64_t dimension;
        if (number_parse(HARNESS_U64, digits, &dimension) != NUMBER_OK ||
            __builtin_mul_overflow(header->count, dimension, &header->count))
            return false;
        if (header->dimension_count++ <= SHAPE_MAX_RANK)
            header->dimensions[header->dimension_count - 1] = dimension;
        if (dimension != 1) {
            header->rank++;
            header->last_dimension = dimension;
        }
        text->begin = digits.end;
        take(text, "L"); /* Python 2's long integers */
        take(text, ",");
    }
    header->shape = span_excerpt((struct span){open, text->begin});
    return true;
}

static bool parse_dictionary(struct span text, struct npy_header *header, struct error *error)
{
    bool has_descr = false, has_order = false, has_shape = false, sound = take(&text, "{");
    while (sound && !take(&text, "}")) {
        struct label key = {""};
        sound = take_string(&text, &key) && take(&text, ":");
        if (sound && strcmp(key.text, "descr") == 0) {
            if (take(&text, "["))
                return error_set(error, "it holds records with named fields, not plain numbers");
            sound = has_descr = take_string(&text, &header->descr);
        } else if (sound && strcmp(key.text, "fortran_order") == 0) {
            header->fortran_order = take(&text, "True");
            sound = has_order = header->fortran_order || take(&text, "False");
        } else {
            sound = has_shape =
                sound && strcmp(key.text, "shape") == 0 && take_shape(&text, header);
        }
        take(&text, ",");
    }
    return (sound && has_descr && has_order && has_shape) ||
           error_set(error, "its .npy header is damaged");
}

bool npy_parse_header(struct span bytes, struct npy_header *header, struct error *error)
{
    *header = (struct npy_header){.rank = 0};
    const size_t size = (size_t)(bytes.end - bytes.begin);
    if (!npy_has_magic(bytes))
        return error_set(error, "it is not a .npy file: it does not start as numpy.save's do");
    const unsigned char *version = (const unsigned char *)bytes.begin + MAGIC_BYTES;
    if (size < MAGIC_BYTES + 6)
        return error_set(error, "it is cut short, inside its .npy header");
    if (version[0] < 1 || version[0] > 3)
        return error_set(error, "it has .npy version %d.%d, and only 1 to 3 are known", version[0],
                         version[1]);
    const size_t length_bytes = version[0] == 1 ? 2 : 4, start = MAGIC_BYTES + 2 + length_bytes;
    size_t length = 0;
    for (size_t i = 0; i < length_bytes; i++)
        length |= (size_t)version[2 + i] << 8 * i;
    header->data_offset = start + length;
    if (header->data_offset > size)
        return error_set(error, "it is cut short, inside its .npy header");
    return parse_dictionary((struct span){bytes.begin + start, bytes.begin + header->data_offset},
                            header, error);
}

void npy_write_header(FILE *stream, harness_type type, const struct shape *shape, bool pairs)
{
    char dictionary[512], *end = dictionary;
    end += sprintf(end, "{'descr': '%c%s', 'fortran_order': False, 'shape': (",
                   element_types[type].bytes > 1 ? '<' : '|', type_code(type).text);
    for (size_t i = 0; i < shape->rank + pairs; i++)
        end +=
            sprintf(end, "%s%" PRIu64, i ? ", " : "", i < shape->rank ? shape->dimensions[i] : 2);
    end = stpcpy(end, shape->rank + pairs == 1 ? ",), }" : "), }");
    /* The data start at a multiple of 64. */
    const int length =
        roundup(MAGIC_BYTES + 4 + (int)(end - dictionary) + 1, 128) - MAGIC_BYTES - 4;
    fprintf(stream, MAGIC "%c%c%c%c%-*s\n", 1, 0, length % 256, length / 256, length - 1,
            dictionary);
}
