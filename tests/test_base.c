#include "support.h"

#include "base/embedded.h"
#include "base/parse.h"
#include "kernels/registry.h"

static void figures_have_three_digits_and_a_fitting_unit(void **state) {
  assert_string_equal(format_figure(2437).text, "2,440");
  assert_string_equal(format_figure(99.96).text, "100");
  assert_string_equal(format_figure(9.996).text, "10.0");
  assert_string_equal(format_figure(0.01234).text, "0.0123");
  assert_string_equal(format_count(-123456).text, "-123,456");
  assert_string_equal(format_duration(330e-6).text, "330 µs");
  assert_string_equal(format_duration(0.99996e-3).text, "1.00 ms");
  assert_string_equal(format_bytes(1.5 * (1 << 30)).text, "1.50 GiB");
}

static void text_stays_valid_utf8(void **state) {
  char small[5], bad[] = "é\xff\xc3(\xed\xa0\x80";
  assert_false(TEXT_SET(small, "abcµ"));
  assert_string_equal(small, "abc");
  text_make_utf8(bad);
  assert_string_equal(bad, "é\?\?(\?\?\?");
}

static void malformed_values_are_refused(void **state) {
  static const char *const extents[] = {"",   "x",     "8x",  "x8", "0",   "8x0",
                                        "-8", "8x8x8", "8.5", " 8", "1e3", "99999999999999999999"};
  static const char *const numbers[] = {"", "nan", "inf", "1e999", "0,25", "1x", " 1"};
  Error error;
  Extent extent;
  double number;
  int64_t whole;
  for (int i = 0; i < COUNT_OF(extents); i++)
    assert_false(parse_extent("--size", extents[i], &extent, &error));
  for (int i = 0; i < COUNT_OF(numbers); i++)
    assert_false(parse_number("x", numbers[i], &number, &error) ||
                 parse_integer("x", numbers[i], 0, 9, &whole, &error));
  MUST(parse_extent("--size", "33×17", &extent, &error));
  assert_true(extent.width == 33 && extent.height == 17);
}

static void a_near_name_is_suggested_and_a_far_one_is_not(void **state) {
  static const char *const names[] = {"heat", "jacobi", "pulse"};
  Error error;
  assert_int_equal(PARSE_NAME("demo", "pulse", names, 3, &error), 2);
  assert_int_equal(PARSE_NAME("demo", "haet", names, 3, &error), -1);
  assert_contains(error.message, "did you mean 'heat'");
  assert_int_equal(PARSE_NAME("demo", "mandelbrot", names, 3, &error), -1);
  assert_null(strstr(error.message, "did you mean"));
  assert_contains(error.message, "heat, jacobi, pulse");
}

static double luminance(uint32_t rgb) {
  return 0.2126 * pow((rgb >> 16) / 255.0, 2.2) + 0.7152 * pow((rgb >> 8 & 255) / 255.0, 2.2) +
         0.0722 * pow((rgb & 255) / 255.0, 2.2);
}

static void colour_maps_brighten_steadily_and_mark_nan(void **state) {
  ColourMap ember, signed_map;
  colour_map_build(COLOURS_EMBER, &ember);
  colour_map_build(COLOURS_ICE_FIRE, &signed_map);
  for (int i = 4; i < COLOUR_STEPS; i++) {
    assert_true(luminance(ember.rgb[i]) > luminance(ember.rgb[i - 4]));
    double change = luminance(signed_map.rgb[i]) - luminance(signed_map.rgb[i - 4]);
    assert_true(i < 128 ? change < 0 : i < 132 || change > 0);
  }
  assert_int_equal(colour_at(&ember, NAN), COLOUR_NOT_FINITE);
  assert_int_equal(colour_at(&ember, -INFINITY), COLOUR_NOT_FINITE);
  assert_int_equal(colour_at(&ember, 1e30F), ember.rgb[255]);
}

static void a_missing_driver_is_told_from_an_old_one(void **state) {
  Error error;
  explain_cuda_absence(0, 13000, "insufficient driver", &error);
  assert_contains(error.message, "no NVIDIA driver");
  explain_cuda_absence(12020, 13000, "insufficient driver", &error);
  assert_contains(error.message, "supports CUDA 12.2 and this build needs 13.0");
}

static void a_register_limit_is_explained(void **state) {
  Error error;
  DeviceFacts card = {
      .max_threads_per_block = 1024, .max_shared_per_block = 1 << 16, .max_grid = {9, 9}};
  assert_false(check_plan(&card, &(Plan){.block = {32, 32}}, &(KernelFacts){80, 768, 0}, &error));
  assert_contains(error.message, "80 registers per thread, which limits a block to 768");
}

static void teaching_kernels_fit_on_a_slide(void **state) {
  for (int d = 0; d < demo_count(); d++) {
    for (const Variant *v = demo_at(d)->variants;
         v < demo_at(d)->variants + demo_at(d)->variant_count; v++) {
      char path[128];
      TEXT_SET(path, "src/kernels/%s.cu", v->kernel);
      const EmbeddedFile *file = embedded_find(path);
      if (!file) STOP("%s is not embedded", path);
      int lines = 0;
      for (const char *line = file->data; *line; line += strcspn(line, "\n") + 1, lines++)
        assert_in_range(strcspn(line, "\n"), 0, 70);
      assert_true(v->own_shape || lines <= 40);
    }
  }
}

// The linker would merge two functions of one name, and run the f32 kernel on doubles.
static void each_precision_has_its_own_kernel(void **state) {
  if (!cuda_kernel_at(0, PRECISION_F32)) skip();
  DeviceFacts card = {.processors = 1};
  Launch launch = {.size = {9, 9}, .block = {4, 4}, .device = &card};
  for (int i = 0; cuda_kernel_at(i, PRECISION_F32); i++)
    assert_ptr_not_equal(cuda_kernel_at(i, PRECISION_F32)->plan(&launch).function,
                         cuda_kernel_at(i, PRECISION_F64)->plan(&launch).function);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(each_precision_has_its_own_kernel),
      cmocka_unit_test(figures_have_three_digits_and_a_fitting_unit),
      cmocka_unit_test(text_stays_valid_utf8),
      cmocka_unit_test(malformed_values_are_refused),
      cmocka_unit_test(a_near_name_is_suggested_and_a_far_one_is_not),
      cmocka_unit_test(colour_maps_brighten_steadily_and_mark_nan),
      cmocka_unit_test(a_missing_driver_is_told_from_an_old_one),
      cmocka_unit_test(a_register_limit_is_explained),
      cmocka_unit_test(teaching_kernels_fit_on_a_slide),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
