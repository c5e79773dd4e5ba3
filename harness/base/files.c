#include "base/files.h"

#include "base/text.h"

#include <dirent.h>
#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool files_make_folders(const char *path, struct error *error)
{
    char *partial = alloc_format("%s/", path);
    bool fine = *path || error_set(error, "the output folder's name is empty");
    for (size_t end = 1; fine && partial[end]; end++) {
        if (partial[end] != '/')
            continue;
        partial[end] = '\0';
        struct stat status;
        if (mkdir(partial, 0777) != 0) {
            const int cause = errno;
            const bool is_in_deleted = *path != '/' && stat(".", &status) == 0 && !status.st_nlink;
            if (stat(partial, &status) != 0 || !S_ISDIR(status.st_mode))
                fine = error_set(error, "cannot make the folder %s: %s", partial,
                                 is_in_deleted ? "the current folder has been deleted"
                                               : strerror(cause));
        }
        partial[end] = '/';
    }
    free(partial);
    return fine;
}

bool files_exist_in(const char *path)
{
    DIR *listing = opendir(path);
    if (!listing)
        return false;
    bool found = false;
    for (const struct dirent *entry; !found && (entry = readdir(listing));)
        found = strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0;
    closedir(listing);
    return found;
}

bool files_are_same(const char *a, const char *b)
{
    struct stat left, right;
    return stat(a, &left) == 0 && stat(b, &right) == 0 && left.st_dev == right.st_dev &&
           left.st_ino == right.st_ino;
}

FILE *files_create(const char *path, struct error *error)
{
    FILE *stream = fopen(path, "wxe");
    if (!stream)
        error_set(error, "cannot write %s: %s", path, strerror(errno));
    return stream;
}

bool files_finish(FILE *stream, const char *path, bool whole, struct error *error)
{
    const bool failed = ferror(stream);
    if ((fclose(stream) != 0 || failed) && whole)
        whole = error_set(error, "cannot write %s: %s", path, strerror(errno));
    if (!whole)
        unlink(path);
    return whole;
}

bool files_write(const char *path, const char *text, struct error *error)
{
    FILE *stream = files_create(path, error);
    if (stream)
        fputs(text, stream);
    return stream && files_finish(stream, path, true, error);
}

bool files_read(const char *folder, const char *name, struct buffer *contents)
{
    char *path = alloc_format("%s/%s", folder, name);
    struct stat status;
    FILE *file = lstat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "re") : NULL;
    free(path);
    if (!file)
        return false;
    FILE *stream = buffer_open(contents);
    char block[1 << 14];
    for (size_t size; (size = fread(block, 1, sizeof block, file));)
        fwrite(block, 1, size, stream);
    fclose(file);
    buffer_close(contents);
    return true;
}

bool files_read_line(const char *folder, const char *file, const char *key, char value[static 256])
{
    char *path = alloc_format("%s/%s", folder, file);
    FILE *stream = fopen(path, "re");
    free(path);
    if (!stream)
        return false;
    char line[256];
    bool found = false;
    while (!found && fgets(line, sizeof line, stream))
        found = strncmp(line, key, strlen(key)) == 0;
    fclose(stream);
    if (found) {
        line[strcspn(line, "\n")] = '\0';
        const char *rest = line + strlen(key);
        text_copy(value, 256, rest + strspn(rest, " \t:"));
    }
    return found;
}

void files_cap_log(int fd)
{
    enum { LIMIT = 1 << 20, HEAD = LIMIT / 2, TAIL = 64 << 10 };
    struct stat status;
    if (fstat(fd, &status) != 0 || status.st_size <= LIMIT)
        return;
    char tail[TAIL];
    const ssize_t length = pread(fd, tail, TAIL, status.st_size - TAIL);
    if (length > 0 && ftruncate(fd, HEAD) == 0)
        dprintf(fd, "\n[harness: the log passed 1 MiB, and its middle was cut out]\n%.*s",
                (int)length, tail);
}
