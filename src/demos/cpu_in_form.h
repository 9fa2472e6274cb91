// The stencil code in one form. Define VECTOR_BYTES, FORM_TARGET and IN_FORM(name) before each
// inclusion.
#include "demos/cpu_lanes.h"

#include "demos/cpu_bands.h"
#include "demos/cpu_single_step.h"

#undef VECTOR_BYTES
#undef FORM_TARGET
#undef IN_FORM
