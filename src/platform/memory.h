// How much memory this process may use, and mappings that malloc cannot give.
#pragma once

#include "base/basics.h"
#include "base/error.h"

size_t host_memory_installed(void);
// What can still be allocated and used: the smallest of free memory, the control group's limit (a
// cluster job's) and the address-space limit.
size_t host_memory_available(void);
size_t host_memory_shared(void); // The first two, which the processes of a job draw on together.

// A size that does not fit is the user's input to change, not a failure of the machine.
bool require_memory(const char *what, double needed, size_t available, const char *where,
                    Error *error);

// A file that exists only in memory. Children inherit its descriptor. On failure it is -1, and
// errno holds the cause.
int memory_file_create(size_t bytes);
void memory_file_close(int file); // Accepts -1. A mapping outlives it.

// Maps a memory file, or with -1 zeroed memory that forked children share. NULL on failure.
void *memory_map_shared(int file, size_t bytes);
// Zeroed memory at `address` if that is free, and otherwise anywhere. Only the pages that are
// touched take memory. NULL on failure.
void *memory_map_at(uintptr_t address, size_t bytes);
typedef enum MemoryAccess { MEMORY_CLOSED, MEMORY_READABLE, MEMORY_OPEN } MemoryAccess;
size_t memory_page_bytes(void);
bool memory_protect(uintptr_t pages, size_t bytes, MemoryAccess access);
void memory_unmap(void *memory, size_t bytes); // Accepts NULL.
