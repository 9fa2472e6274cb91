#pragma once

#include "demos/demo.h"

extern const Library cublas_library;
