// A user's kernel that was compiled as a library for the host, for
// the emulator to run.
#pragma once

#include "device/code.h"

// It runs in this process, which a wild pointer would end.
Code *host_code_load(const void *library, size_t bytes, Error *error);

// Takes over `inner`, even on failure. Each run is then made in a
// copy of this process, from which only out[0] comes back.
Code *code_kept_apart(Code *inner, size_t cell_bytes, double patience, Error *error);

// Why a process that ran a kernel has ended, from its wait status.
void explain_kernel_death(int status, Error *error);
