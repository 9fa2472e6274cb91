// Seeded damage to good files. A reader refuses each with its name, or returns no more cells than
// the file could hold. KERNELGLASS_FUZZ_ROUNDS asks for a longer run.
#include "scratch_file.h"

#include "base/random.h"
#include "io/csv.h"

enum { ROUNDS = 4000, MOST_BYTES = 1024 };

typedef struct Bytes {
  char data[MOST_BYTES];
  size_t count;
} Bytes;

typedef struct Dice {
  uint64_t seed, thrown;
} Dice;

static size_t roll(Dice *dice, size_t sides) {
  return random_bits(dice->seed, dice->thrown++) % sides;
}

static uint64_t rounds(void) {
  const char *asked = getenv("KERNELGLASS_FUZZ_ROUNDS");
  return asked ? strtoull(asked, NULL, 10) : ROUNDS;
}

static void insert(Bytes *bytes, size_t at, const char *piece, size_t count) {
  if (bytes->count + count > MOST_BYTES) return;
  memmove(bytes->data + at + count, bytes->data + at, bytes->count - at);
  memcpy(bytes->data + at, piece, count);
  bytes->count += count;
}

static void damage(Bytes *bytes, Dice *dice) {
  static const char *const pieces[] = {
      ",",   ";",        "\t",       " ",        "\"",         "\r",
      "\n",  "#",        ".",        "-",        "e999",       "nan",
      "(",   ")",        "'",        "0",        "True",       "|b1",
      ">i2", "\xff\xfe", "\xc2\xa0", "\xe2\x88", "2147483647", "99999999999999999999"};
  size_t at = roll(dice, bytes->count + 1);
  const char *piece = pieces[roll(dice, COUNT_OF(pieces))];
  size_t kind = at == bytes->count ? 0 : roll(dice, 8), length = strlen(piece);
  if (kind < 2) {
    insert(bytes, at, piece, length);
  } else if (kind < 5) {
    memcpy(bytes->data + at, piece, length < bytes->count - at ? length : bytes->count - at);
  } else if (kind == 5) {
    bytes->data[at] = (char)roll(dice, 256);
  } else if (kind == 6) {
    memmove(bytes->data + at, bytes->data + at + 1, --bytes->count - at);
  } else {
    bytes->count = at;
  }
}

typedef bool Reader(const char *path, Array *array, Error *error);

static void fuzz(Reader *read, const Bytes *samples, size_t sample_count) {
  Path path = scratch_file("");
  uint64_t accepted = 0;
  for (uint64_t round = 0; round < rounds(); round++) {
    Dice dice = {round, 0};
    Bytes bytes = samples[roll(&dice, sample_count)];
    for (size_t left = 1 + roll(&dice, 3); left > 0; left--)
      damage(&bytes, &dice);
    scratch_write(&path, bytes.data, bytes.count);
    Array array;
    Error error;
    if (!read(path.text, &array, &error)) {
      assert_int_equal(error.status, STATUS_BAD_INPUT);
      assert_contains(error.message, path.text);
      continue;
    }
    accepted++;
    assert_in_range(extent_area(array.size), 1, bytes.count);
    double values[MOST_BYTES];
    array_copy_doubles(&array, 0, extent_area(array.size), values);
    array_release(&array);
  }
  assert_in_range(accepted, rounds() / 100, rounds() - rounds() / 100); // Both ways were taken.
  unlink(path.text);
}

#define SAMPLE(text)                                                                               \
  { text, sizeof(text) - 1 }

static bool read_table(const char *path, Array *array, Error *error) {
  return csv_read(path, MOST_BYTES, array, error);
}

static void damaged_tables(void **state) {
  static const Bytes samples[] = {
      SAMPLE("1.5,2,-3e2\n4,5,6\n"),
      SAMPLE("\xef\xbb\xbfsep=;\r\nT\xc3\xa9;b\r\n1,5;2,25;\r\n\r\n-3;4,0;\r\n"),
      SAMPLE("# made by hand\n  1.0D+00\t 2\n 3 4"),
      SAMPLE(",0,1\n0,\"1,5\",\"2\"\n1,3,4\n"),
      SAMPLE("\xff\xfe\x31\0\t\0\x32\0\n\0\x33\0\t\0\x34\0"),
  };
  fuzz(read_table, samples, COUNT_OF(samples));
}

static void damaged_npy_files(void **state) {
  static const Bytes samples[] = {
      SAMPLE("\x93NUMPY\1\0\x3a\0{'descr': '<f4', 'fortran_order': False, 'shape': (2, 3)}\n"
             "abcdefghijklmnopqrstuvwx"),
      SAMPLE("\x93NUMPY\3\0\x39\0\0\0{'descr': '>i2', 'fortran_order': True, 'shape': (3, 4)}\n"
             "abcdefghijklmnopqrstuvwx"),
  };
  fuzz(npy_read, samples, COUNT_OF(samples));
}

static void a_bin_file_of_any_length_is_read_only_if_it_fits(void **state) {
  double cells[64];
  for (int i = 0; i < COUNT_OF(cells); i++)
    cells[i] = i;
  Path path = scratch_file(".bin");
  for (size_t length = 0; length <= sizeof cells; length++) {
    scratch_write(&path, cells, length);
    Array array;
    Error error;
    bool plain = length == sizeof(double[2][3]), ringed = length == sizeof(double[4][5]);
    assert_int_equal(bin_read(path.text, (Extent){3, 2}, &array, &error), plain || ringed);
    if (!plain && !ringed) continue;
    const double inside[] = {6, 7, 8, 11, 12, 13};
    assert_memory_equal(array.values, ringed ? inside : cells, sizeof inside);
    array_release(&array);
  }
  unlink(path.text);
}

// Random numbers in a random dialect come back exactly.
static void every_dialect_gives_the_same_numbers(void **state) {
  static const char *const separators[] = {";", "\t", " ", "   ", " ; ", "|", ",", ", "};
  static const char *const endings[] = {"\n", "\r\n", "\r", "\n\n", " \n"};
  Path path = scratch_file(".csv");
  for (uint64_t round = 0; round < rounds() / 4; round++) {
    Dice dice = {round, 0};
    Extent size = {2 + (int)roll(&dice, 4), 1 + (int)roll(&dice, 4)};
    const char *separator = separators[roll(&dice, COUNT_OF(separators))];
    const char *ending = endings[roll(&dice, COUNT_OF(endings))],
               *quote = roll(&dice, 2) ? "\"" : "";
    bool commas = (*separator != ',' || *quote) && roll(&dice, 2);
    char text[MOST_BYTES] = "", cell[32];
    double values[20];
    for (int i = 0; i < size.width * size.height; i++) {
      values[i] = (random_share(~round, (uint64_t)i) - 0.5) * pow(10, (double)roll(&dice, 20) - 12);
      TEXT_SET(cell, "%.17g", values[i]);
      char *point = strchr(cell, '.');
      if (commas && point) *point = ',';
      TEXT_ADD(text, "%s%s%s%s", quote, cell, quote, (i + 1) % size.width ? separator : ending);
    }
    scratch_write(&path, text, strlen(text));
    Array array;
    Error error;
    MUST(read_table(path.text, &array, &error));
    assert_true(extent_equal(array.size, size));
    assert_memory_equal(array.values, values, extent_area(size) * sizeof *values);
    array_release(&array);
  }
  unlink(path.text);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(damaged_tables),
      cmocka_unit_test(damaged_npy_files),
      cmocka_unit_test(a_bin_file_of_any_length_is_read_only_if_it_fits),
      cmocka_unit_test(every_dialect_gives_the_same_numbers),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
