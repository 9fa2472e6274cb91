#include "measure/witness.h"

#include <math.h>
#include <stdlib.h>

#include "base/text.h"

// The comparison is made on the host, for every frame.
enum { MOST_CELLS = 1 << 24, SUM_PARTS = 64 };

struct Witness {
  Settings settings;
  Device *device, *cpu;
  int restarts;
  Sim *twin; // NULL for a closed form.
  double pace;
  double *field, *exact;
  void *difference, *on_device;
  Deviation deviation;
  int64_t step; // Of the deviation; negative if there is none.
};

const char *answer_words(Answer answer) {
  static const char *const words[] = {"the exact answer", "the reference", "the right answer"};
  return words[answer];
}

static Answer answer_for(const Sim *sim) {
  if (sim_settings(sim)->mistake || sim_settings(sim)->variant->own) return ANSWER_CPU_PATH;
  if (sim_settings(sim)->start) return ANSWER_REFERENCE; // A closed form is of the scene's start.
  return sim_settings(sim)->scene->exact && !sim_painted(sim) ? ANSWER_EXACT : ANSWER_REFERENCE;
}

static bool start_twin(Witness *witness, Sim *sim, double longest, Error *error) {
  bool reference = witness->deviation.answer == ANSWER_REFERENCE;
  witness->cpu = cpu_device_open(error);
  if (witness->cpu)
    witness->twin = sim_create_twin(witness->cpu, sim_settings(sim), reference, error);
  if (!witness->twin || !sim_estimate(witness->twin, &witness->pace, error)) return false;
  if (witness->pace > longest)
    return FAIL(error, STATUS_BAD_INPUT, "at this size %s takes about %s; try a smaller grid",
                answer_words(witness->deviation.answer), format_duration(witness->pace).text);
  if (demo_iterates(witness->settings.demo))
    witness->deviation.since = sim_step(sim);
  else
    witness->pace = 0;
  return sim_adopt(witness->twin, sim, error);
}

Witness *witness_create(Sim *sim, double longest, Error *error) {
  size_t cells = extent_area(sim_field_size(sim));
  if (cells > MOST_CELLS) {
    error_set(error, STATUS_BAD_INPUT,
              "the error is worked out for at most %s cells; try a smaller grid",
              format_count(MOST_CELLS).text);
    return NULL;
  }
  Witness *witness = allocate_zeroed(1, sizeof *witness, error);
  if (!witness) return NULL;
  Device *device = sim_device(sim);
  *witness = (Witness){.settings = *sim_settings(sim),
                       .device = device,
                       .restarts = sim_restarts(sim),
                       .field = allocate_zeroed(3 * cells, sizeof(double), error),
                       .deviation.answer = answer_for(sim),
                       .step = -1};
  if (witness->field) {
    witness->exact = witness->field + cells;
    witness->difference = witness->exact + cells;
    witness->on_device = device->ops->allocate(device, cells * sizeof(double), error);
  }
  if (witness->on_device &&
      (witness->deviation.answer == ANSWER_EXACT || start_twin(witness, sim, longest, error)))
    return witness;
  witness_destroy(witness);
  return NULL;
}

void witness_destroy(Witness *witness) {
  if (!witness) return;
  sim_destroy(witness->twin);
  device_close(witness->cpu);
  witness->device->ops->release(witness->device, witness->on_device);
  free(witness->field);
  free(witness);
}

bool witness_is_stale(const Witness *witness, const Sim *sim) {
  const Settings *now = sim_settings(sim);
  // An iteration goes on through a change of kernel; any other result is computed afresh.
  bool same = demo_iterates(now->demo) ? same_work(&witness->settings, now)
                                       : same_launch(&witness->settings, now);
  return !same || witness->device != sim_device(sim) || witness->restarts != sim_restarts(sim) ||
         witness->deviation.answer != answer_for(sim);
}

double witness_pace(const Witness *witness) {
  return witness->pace;
}

static bool catch_up(Witness *witness, const Sim *sim, Error *error) {
  int64_t behind = sim_step(sim) - sim_step(witness->twin);
  return behind == 0 || sim_advance(witness->twin, behind, error);
}

bool witness_paint(Witness *witness, const Sim *sim, Stamp stroke, bool erase, Error *error) {
  witness->step = -1;
  return !witness->twin ||
         (catch_up(witness, sim, error) && sim_paint(witness->twin, stroke, erase, error));
}

typedef struct Sums {
  double squares, answer_squares, largest, peak;
  int64_t differing, not_finite;
} Sums;

static Sums subtract(Witness *witness, const void *answer, ElementType answer_type, size_t first,
                     size_t end) {
  ElementType type = buffer_type(&witness->settings, 0);
  ElementType shown = element_type_of(witness->settings.problem.precision);
  Sums sums = {0};
  for (size_t i = first; i < end; i++) {
    double right = element_load(answer, answer_type, i);
    double difference = element_load(witness->field, type, i) - right;
    element_store(witness->difference, shown, i, difference);
    sums.answer_squares += right * right;
    if (fabs(right) > sums.peak) sums.peak = fabs(right);
    if (!isfinite(difference)) {
      sums.not_finite++;
      continue;
    }
    sums.squares += difference * difference;
    sums.differing += difference != 0;
    if (fabs(difference) > sums.largest) sums.largest = fabs(difference);
  }
  return sums;
}

// 1, 2 or 5 times a power of ten, so that the legend holds still.
static double round_up_scale(double value) {
  double decade = pow(10, floor(log10(value)));
  return decade * (value <= decade ? 1 : value <= 2 * decade ? 2 : value <= 5 * decade ? 5 : 10);
}

static void compare(Witness *witness, const void *answer, ElementType answer_type, size_t cells) {
  Sums parts[SUM_PARTS], all = {0};
#pragma omp parallel for if (cells > 1 << 16)
  for (size_t i = 0; i < SUM_PARTS; i++)
    parts[i] =
        subtract(witness, answer, answer_type, cells * i / SUM_PARTS, cells * (i + 1) / SUM_PARTS);
  for (const Sums *part = parts; part < parts + SUM_PARTS; part++)
    all = (Sums){all.squares + part->squares,      all.answer_squares + part->answer_squares,
                 fmax(all.largest, part->largest), fmax(all.peak, part->peak),
                 all.differing + part->differing,  all.not_finite + part->not_finite};

  const Settings *settings = &witness->settings;
  Precision precision = settings->problem.precision;
  double peak = settings->demo->peak ? settings->demo->peak(&settings->problem) : all.peak;
  double tolerance = settings->demo->tolerance[precision] * peak;
  Deviation *deviation = &witness->deviation;
  deviation->largest = all.largest;
  deviation->relative_l2 = sqrt(all.squares / (all.answer_squares > 0 ? all.answer_squares : 1));
  deviation->not_finite = deviation->cells_off = all.not_finite;
  for (size_t i = 0; all.largest > tolerance && i < cells; i++) {
    double size = fabs(element_load(witness->difference, element_type_of(precision), i));
    deviation->cells_off += size > tolerance && isfinite(size);
  }
  // A few extreme cells saturate, so that the rest can be seen.
  double typical = sqrt(all.squares / (double)max_int64(all.differing, 1));
  double end = all.differing ? round_up_scale(fmax(fmin(all.largest, 2 * typical), 1e-30)) : 1;
  deviation->scale = (ColourScale){COLOURS_ICE_FIRE, -end, end};
}

bool witness_update(Witness *witness, Sim *sim, Deviation *deviation, Error *error) {
  const Settings *settings = &witness->settings;
  Sim *twin = witness->twin;
  bool unchanged = settings->demo->one_shot ? (witness->step > 0) == (sim_step(sim) > 0)
                                            : witness->step == sim_step(sim);
  // A race may go differently every time that it is run.
  if (witness->step < 0 || !unchanged || settings->mistake) {
    size_t cells = extent_area(sim_field_size(sim));
    if (!sim_read_field(sim, witness->field, error) ||
        !(twin ? catch_up(witness, sim, error) && sim_read_field(twin, witness->exact, error)
               : settings->scene->exact(&settings->problem, sim_step(sim), witness->exact, error)))
      return false;
    compare(witness, witness->exact, twin ? buffer_type(sim_settings(twin), 0) : ELEMENT_F64,
            cells);
    if (!witness->device->ops->upload(witness->device, witness->on_device, witness->difference,
                                      cells * precision_bytes(settings->problem.precision), error))
      return false;
    witness->step = sim_step(sim);
  }
  *deviation = witness->deviation;
  return true;
}

const void *witness_on_host(const Witness *witness) {
  return witness->difference;
}

const void *witness_on_device(const Witness *witness) {
  return witness->on_device;
}
