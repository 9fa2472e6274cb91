
#include "base/text.h"
#include "io/array.h"
#include "io/file.h"

static bool write_doubles(FILE *stream, const void *content) {
  const Array *array = content;
  size_t count = extent_area(array->size);
  if (array->type == ELEMENT_F64)
    return fwrite(array->values, sizeof(double), count, stream) == count;
  double chunk[4096];
  for (size_t done = 0; done < count; done += COUNT_OF(chunk)) {
    size_t filled = (size_t)min_int64((int64_t)(count - done), COUNT_OF(chunk));
    array_copy_doubles(array, done, filled, chunk);
    if (fwrite(chunk, sizeof(double), filled, stream) != filled) return false;
  }
  return true;
}

bool bin_write(const char *path, const Array *array, Error *error) {
  return file_write(path, write_doubles, array, error);
}

static size_t ringed_area(Extent size) {
  return ((size_t)size.width + 2) * ((size_t)size.height + 2);
}

bool bin_has_ring(size_t cells, Extent size) {
  return cells == ringed_area(size) || (size.height == 1 && cells == (size_t)size.width + 2);
}

static bool read_inside_ring(FILE *stream, size_t cells, Array *array) {
  size_t width = (size_t)array->size.width;
  size_t skipped = cells == ringed_area(array->size) ? width + 3 : 1;
  for (size_t y = 0; y < (size_t)array->size.height; y++, skipped = 2)
    if (fseek(stream, (long)(skipped * sizeof(double)), SEEK_CUR) != 0 ||
        fread((double *)array->values + y * width, sizeof(double), width, stream) != width)
      return false;
  return true;
}

static bool read_doubles(FILE *stream, const char *path, size_t length, Extent size, Array *array,
                         Error *error) {
  size_t expected = extent_area(size) * sizeof(double);
  size_t cells = length / sizeof(double);
  bool has_ring = length % sizeof(double) == 0 && bin_has_ring(cells, size);
  if (length != expected && !has_ring)
    return FAIL(error, STATUS_BAD_INPUT, "'%s' is too %s: it holds %s bytes, and %s doubles are %s",
                path, length < expected ? "short" : "long", format_count((int64_t)length).text,
                format_extent(size).text, format_count((int64_t)expected).text);
  if (!array_create(array, ELEMENT_F64, size, error)) return false;
  array->had_ring = has_ring;
  if (has_ring ? read_inside_ring(stream, cells, array)
               : fread(array->values, 1, length, stream) == length)
    return true;
  array_release(array);
  return FAIL(error, STATUS_BAD_INPUT, "cannot read all of '%s'", path);
}

bool bin_read(const char *path, Extent size, Array *array, Error *error) {
  size_t length;
  FILE *stream = file_open(path, &length, error);
  if (!stream) return false;
  bool ok = read_doubles(stream, path, length, size, array, error);
  (void)fclose(stream);
  return ok;
}

bool bin_count(const char *path, size_t *cells, Error *error) {
  size_t length;
  FILE *stream = file_open(path, &length, error);
  if (!stream) return false;
  (void)fclose(stream);
  *cells = length / sizeof(double);
  return (length > 0 && length % sizeof(double) == 0) ||
         FAIL(error, STATUS_BAD_INPUT,
              "'%s' is empty or cut short: %zu bytes are not whole doubles", path, length);
}
