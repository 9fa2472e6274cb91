// The temporal-blocking engine of heat, Jacobi and the wave: the choice among its forms for a field
// and a card. docs/engine.md tells the whole story.
#pragma once

#include "kernels/engine/chooser.cuh"
#include "kernels/engine/launch.cuh"

// Each has a name of its own, so that a profiler, and the compiler's report, can tell them apart.
#define ENGINE_KERNEL(name, Shape, form)                                                           \
  template <class Rule>                                                                            \
  __global__ void __launch_bounds__(Shapes<Rule>::Shape::THREADS, 1) name(Pass pass) {             \
    run_##form<typename Shapes<Rule>::Shape>(pass);                                                \
  }

ENGINE_KERNEL(narrow_pipeline, Narrow, pipeline)
ENGINE_KERNEL(wide_pipeline, Wide, pipeline)
ENGINE_KERNEL(uniform_pipeline, Uniform, pipeline)
ENGINE_KERNEL(handed_pipeline, Handed, pipeline)
ENGINE_KERNEL(weighted_pipeline, Weighted, pipeline)
ENGINE_KERNEL(lean_pipeline, Lean, pipeline)
ENGINE_KERNEL(packed_narrow_pipeline, PackedNarrow, pipeline)
ENGINE_KERNEL(packed_uniform_pipeline, PackedUniform, pipeline)
ENGINE_KERNEL(packed_weighted_pipeline, PackedWeighted, pipeline)
ENGINE_KERNEL(weighted_patches, Large, patches)
ENGINE_KERNEL(small_patches, Small, patches)
ENGINE_KERNEL(medium_patches, Medium, patches)
ENGINE_KERNEL(large_patches, Large, patches)
ENGINE_KERNEL(small_resident, SmallResident, resident)
ENGINE_KERNEL(tall_resident, TallResident, resident)
ENGINE_KERNEL(medium_resident, MediumResident, resident)
ENGINE_KERNEL(large_resident, LargeResident, resident)

template <class Rule> Plan weighted_plan(const Launch *job) {
  Chooser chooser(job);
  chooser.try_patches<typename Shapes<Rule>::Large>(FUNCTION(weighted_patches<Rule>));
  if constexpr (!SINGLE)
    chooser.try_pipeline<typename Shapes<Rule>::PackedWeighted>(
        FUNCTION(packed_weighted_pipeline<Rule>));
  chooser.try_pipeline<typename Shapes<Rule>::Weighted>(FUNCTION(weighted_pipeline<Rule>));
  if constexpr (!SINGLE) // It costs the same, and so is taken only where the first does not fit.
    chooser.try_pipeline<typename Shapes<Rule>::Lean>(FUNCTION(lean_pipeline<Rule>));
  return chooser.best;
}

// A card that drives a display must be free to put blocks aside, and one before Hopper would need
// fences. Doubles gain too little.
template <class Rule> void try_all_resident(Chooser &chooser, const DeviceProps *card) {
  using All = Shapes<Rule>;
  if (!card->starts_blocks_together || card->watchdog || card->architecture < 90) return;
  if constexpr (SINGLE) {
    chooser.try_resident<typename All::SmallResident>(FUNCTION(small_resident<Rule>));
    chooser.try_resident<typename All::TallResident>(FUNCTION(tall_resident<Rule>));
    chooser.try_resident<typename All::MediumResident>(FUNCTION(medium_resident<Rule>));
    if constexpr (Rule::FIELDS == 1)
      chooser.try_resident<typename All::LargeResident>(FUNCTION(large_resident<Rule>));
  }
}

template <class Rule> Plan cheapest_plan(const Launch *job, bool may_stay) {
  using All = Shapes<Rule>;
  Chooser chooser(job);
  if (may_stay) try_all_resident<Rule>(chooser, job->device);
  chooser.try_patches<typename All::Small>(FUNCTION(small_patches<Rule>));
  if constexpr (SINGLE && Rule::FIELDS == 1)
    chooser.try_patches<typename All::Medium>(FUNCTION(medium_patches<Rule>));
  chooser.try_patches<typename All::Large>(FUNCTION(large_patches<Rule>));
  if constexpr (SINGLE && Rule::FIELDS == 2)
    chooser.try_pipeline<typename All::PackedNarrow>(FUNCTION(packed_narrow_pipeline<Rule>));
  chooser.try_pipeline<typename All::Narrow>(FUNCTION(narrow_pipeline<Rule>));
  if constexpr (SINGLE && Rule::FIELDS == 2)
    chooser.try_pipeline<typename All::Lean>(FUNCTION(lean_pipeline<Rule>));
  chooser.try_pipeline<typename All::Handed>(FUNCTION(handed_pipeline<Rule>));
  if constexpr (!SINGLE && Rule::EDGE == Edge::mirror) // A zero edge would make it spill.
    chooser.try_pipeline<typename All::Wide>(FUNCTION(wide_pipeline<Rule>));
  if constexpr (Rule::MAY_BE_UNIFORM) {
    if (!job->problem->uniform) return chooser.best;
    if constexpr (!SINGLE && Rule::FIELDS == 1)
      chooser.try_pipeline<typename All::PackedUniform>(FUNCTION(packed_uniform_pipeline<Rule>));
    chooser.try_pipeline<typename All::Uniform>(FUNCTION(uniform_pipeline<Rule>));
  }
  return chooser.best;
}

// A rank's band of a field must round as the whole field would. A mirrored halo rounds otherwise
// than resident patches do, unless it is never stepped.
template <class Rule> Plan blocking_plan(const Launch *job) {
  Launch whole = *job;
  whole.size = job->problem->size;
  if (extent_equal(job->size, whole.size)) return cheapest_plan<Rule>(job, true);
  bool stays = cheapest_plan<Rule>(&whole, true).swapped_halo;
  if (!stays || Rule::EDGE != Edge::mirror) return cheapest_plan<Rule>(job, stays);
  Chooser chooser(job);
  try_all_resident<Rule>(chooser, job->device);
  chooser.try_patches<typename Shapes<Rule>::Small>(FUNCTION(small_patches<Rule>), 1);
  return chooser.best;
}

template <class Rule> void blocking_run(const Launch *job) {
  run_plan(blocking_plan<Rule>(job), job);
}
