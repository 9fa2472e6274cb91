// Runs a check in a child process, since a broken driver can crash or hang whatever calls it.
#pragma once

#include "cli/doctor/checks.h"

// The caller must not have started CUDA, GL or any thread, none of which survives a fork.
// If the check gives no answer, the error says how its process ended.
bool check_in_isolation(Check *check, DeviceChoice device, double patience, Finding *finding,
                        Error *error);
