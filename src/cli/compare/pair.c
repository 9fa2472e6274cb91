#include "cli/compare/pair.h"

#include <math.h>

typedef struct Pair {
  Array result, reference;
  ElementType result_type, reference_type; // As computed, which a .bin file does not show.
} Pair;

static bool blame_result(Finding *finding, const Error *cause) {
  TEXT_SET(finding->problem, "%s", cause->message);
  return true;
}

static bool same_shape(Extent result, Extent reference, Finding *finding) {
  if (extent_equal(result, reference)) return true;
  TEXT_SET(finding->problem, "its shape is %s, and the reference's is %s",
           format_extent(result).text, format_extent(reference).text);
  return false;
}

static bool load_images(const Side *result, const Side *reference, Pair *pair, Finding *finding,
                        Error *error) {
  Image got = {0}, wanted = {0};
  Error cause;
  bool ok = image_read_png(reference->path.text, &wanted, error);
  if (ok && !image_read_png(result->path.text, &got, &cause))
    blame_result(finding, &cause);
  else if (ok && same_shape(got.size, wanted.size, finding))
    ok = images_to_colour_steps(&got, &wanted, &pair->result, &pair->reference, error);
  image_release(&got);
  image_release(&wanted);
  return ok;
}

// A .bin has no header, so its facts come from its run.json, the other file, or the user.
static bool facts_for_bin(const Side *side, FieldFacts other, const CompareOptions *options,
                          FieldFacts *facts, Error *error) {
  *facts = side->facts.size.width ? side->facts : other;

  if (facts->size.width) return true;
  facts->size = options->size;
  if (facts->size.width) return true;
  size_t cells;
  if (!bin_count(side->path.text, &cells, error)) return false;
  facts->size.width = facts->size.height = (int)fmin(round(sqrt((double)cells)), MAX_SIDE);
  return extent_area(facts->size) == cells ||
         FAIL(error, STATUS_BAD_INPUT,
              "'%s' is not a square of doubles; give its shape with --size WxH", side->path.text);
}

static bool load_field(const Side *side, FieldFacts other, const CompareOptions *options,
                       Array *field, ElementType *type, Error *error) {
  FieldFacts facts = {0};
  bool ok = side->format == FORMAT_NPY ? npy_read(side->path.text, field, error)
                                       : facts_for_bin(side, other, options, &facts, error) &&
                                             bin_read(side->path.text, facts.size, field, error);
  *type = side->format == FORMAT_NPY ? field->type : facts.type;
  return ok;
}

static bool load_fields(const Side *result, const Side *reference, const CompareOptions *options,
                        Pair *pair, Finding *finding, Error *error) {
  Error cause = {0};
  FieldFacts of_result = result->facts;
  if (result->format == FORMAT_NPY && npy_read(result->path.text, &pair->result, &cause))
    of_result = (FieldFacts){pair->result.size, pair->result_type = pair->result.type};

  if (reference->format == FORMAT_BIN && !reference->facts.size.width) {
    // The reference would take its shape from the result, so a misfit is the result's fault.
    size_t cells;
    if (!bin_count(reference->path.text, &cells, error)) return false;
    if (cause.status) return blame_result(finding, &cause);
    if (of_result.size.width && options->size.width &&
        !same_shape(of_result.size, options->size, finding))
      return true;
    if (of_result.size.width && extent_area(of_result.size) != cells) {
      TEXT_SET(finding->problem, "its shape is %s, and the reference has %s cells",
               format_extent(of_result.size).text, format_count((int64_t)cells).text);
      return true;
    }
  }
  if (!load_field(reference, of_result, options, &pair->reference, &pair->reference_type, error))
    return false;
  FieldFacts of_reference = {pair->reference.size, pair->reference_type};
  if (result->format == FORMAT_BIN)
    load_field(result, of_reference, options, &pair->result, &pair->result_type, &cause);
  if (cause.status) return blame_result(finding, &cause);
  if (options->size.width && !extent_equal(options->size, pair->reference.size))
    return FAIL(error, STATUS_BAD_INPUT, "--size is %s, but '%s' is %s",
                format_extent(options->size).text, reference->path.text,
                format_extent(pair->reference.size).text);
  same_shape(pair->result.size, pair->reference.size, finding);
  return true;
}

bool compare_pair(const Side *result, const Side *reference, const CompareOptions *options,
                  Finding *finding, Image *picture, Error *error) {
  *finding = (Finding){.of_images = reference->format == FORMAT_PNG};
  TEXT_SET(finding->name, "%s", path_name(result->path.text));
  Pair pair = {0};
  bool ok = finding->of_images ? load_images(result, reference, &pair, finding, error)
                               : load_fields(result, reference, options, &pair, finding, error);
  if (ok && !finding->problem[0]) {
    finding->size = pair.reference.size;
    if (finding->of_images)
      finding->tolerance = (Tolerance){1, 0};
    else if (options->tolerance_given)
      finding->tolerance = options->tolerance;
    else
      finding->tolerance =
          default_tolerance(pair.result_type, pair.reference_type, &pair.reference);
    finding->difference = difference_between(&pair.result, &pair.reference, finding->tolerance);
    ok = !picture ||
         difference_picture(&pair.result, &pair.reference, finding->tolerance, picture, error);
  }
  array_release(&pair.result);
  array_release(&pair.reference);
  return ok;
}

void finding_print(const Finding *finding) {
  const Difference *d = &finding->difference;
  printf("%s: %s", finding->name, finding_matches(finding) ? "match" : "DIFFERENT");
  if (finding->problem[0]) {
    printf(": %s\n", finding->problem);
    return;
  }
  if (d->cells_over)
    printf(": %s of %s cells over", format_count(d->cells_over).text,
           format_count((int64_t)extent_area(finding->size)).text);
  else
    printf(" within");
  printf(" %.3g%s", finding->tolerance.absolute, finding->of_images ? " colour step" : "");
  if (finding->tolerance.relative > 0) printf(" + %.3g*|reference|", finding->tolerance.relative);
  if (d->not_finite_in_result)
    printf("; %s NaN or infinite", format_count(d->not_finite_in_result).text);
  if (d->not_finite_in_reference)
    printf("; %s NaN or infinite in the reference", format_count(d->not_finite_in_reference).text);
  printf("; largest error %.3g", d->largest);
  if (d->largest > 0) printf("; worst cell (%d, %d)", d->worst_x, d->worst_y);
  if (d->cells_over && !finding->of_images)
    printf(" is %.10g, not %.10g", d->worst_result, d->worst_reference);
  printf("\n");
}

json_t *finding_describe(const Finding *finding) {
  const Difference *d = &finding->difference;
  json_t *common =
      json_pack("{so sb}", "name", document_text(finding->name), "match", finding_matches(finding));
  if (finding->problem[0])
    return document_merge(common,
                          json_pack("{sn sn sn so}", "max_abs_error", "worst_cell", "cells_over",
                                    "problem", document_text(finding->problem)));
  return document_merge(
      common,
      json_pack("{so s[ii] sI sn sI so sf sf ss}", "max_abs_error", document_number(d->largest),
                "worst_cell", d->worst_x, d->worst_y, "cells_over", (json_int_t)d->cells_over,
                "problem", "cells_not_finite", (json_int_t)d->not_finite_in_result, "size",
                document_extent(finding->size), "atol", finding->tolerance.absolute, "rtol",
                finding->tolerance.relative, "kind", finding->of_images ? "image" : "field"));
}
