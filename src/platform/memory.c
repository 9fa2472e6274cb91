#include "platform/memory.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/parse.h"
#include "base/text.h"
#include "platform/host.h"

static size_t min_room(size_t room, size_t limit, size_t used) {
  size_t left = limit > used ? limit - used : 0;
  return left < room ? left : room;
}

// Whether a list with commas has the item.
static bool lists(const char *list, const char *item) {
  for (char next[64]; parse_next_item(&list, ",", next, sizeof next);)
    if (strcmp(next, item) == 0) return true;
  return false;
}

// Page cache is not counted as used, because the kernel gives it back.
typedef struct CgroupVersion {
  const char *root, *limit_file, *usage_key;
} CgroupVersion;

// A limit may be set on any ancestor of the process's group. In a container the root may be the
// group itself, and the folders below it absent.
static size_t room_in_group(size_t room, const CgroupVersion *version, const char *group) {
  char folder[PATH_MAX];
  TEXT_SET(folder, "%s%s", version->root, group);
  for (char *cut = folder + strlen(folder); cut && cut >= folder + strlen(version->root);
       cut = strrchr(folder, '/')) {
    *cut = '\0';
    size_t used = host_read_count(folder, "memory.stat", version->usage_key, 0);
    room = min_room(room, host_read_count(folder, version->limit_file, "", SIZE_MAX), used);
    // Version 1 also tells of the ancestors that a container cannot see.
    room = min_room(
        room, host_read_count(folder, "memory.stat", "hierarchical_memory_limit ", SIZE_MAX), used);
  }
  return room;
}

// Each line is ID:CONTROLLERS:GROUP, and version 2 names no controllers.
static size_t control_group_room(size_t room) {
  static const CgroupVersion one = {"/sys/fs/cgroup/memory", "memory.limit_in_bytes", "total_rss "},
                             two = {"/sys/fs/cgroup", "memory.max", "anon "};
  FILE *file = fopen("/proc/self/cgroup", "r");
  if (!file) return room;
  for (char line[PATH_MAX]; fgets(line, sizeof line, file);) {
    char *rest = line;
    (void)strsep(&rest, ":");
    const char *controllers = strsep(&rest, ":"), *group = strsep(&rest, "\n");
    if (group && (!*controllers || lists(controllers, "memory")))
      room = room_in_group(room, *controllers ? &one : &two, group);
  }
  (void)fclose(file);
  return room;
}

size_t host_memory_installed(void) {
  return (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
}

size_t host_memory_shared(void) {
  return control_group_room(
      1024 * host_read_count("/proc", "meminfo", "MemAvailable:", host_memory_installed() / 1024));
}

size_t host_memory_available(void) {
  size_t room = host_memory_shared();
  struct rlimit space;
  if (getrlimit(RLIMIT_AS, &space) == 0 && space.rlim_cur != RLIM_INFINITY)
    room = min_room(room, space.rlim_cur,
                    1024 * host_read_count("/proc/self", "status", "VmSize:", 0));
  return room;
}

bool require_memory(const char *what, double needed, size_t available, const char *where,
                    Error *error) {
  if (needed <= (double)available) return true;
  return FAIL(error, STATUS_BAD_INPUT, "%s needs %s of memory, and %s has %s free", what,
              format_bytes(needed).text, where, format_bytes((double)available).text);
}

int memory_file_create(size_t bytes) {
  int file = memfd_create("kernelglass", 0);
  if (file < 0 || ftruncate(file, (off_t)bytes) == 0) return file;
  close(file);
  return -1;
}

void memory_file_close(int file) {
  if (file >= 0) close(file);
}

void *memory_map_shared(int file, size_t bytes) {
  int flags = file < 0 ? MAP_SHARED | MAP_ANONYMOUS : MAP_SHARED;
  void *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE, flags, file, 0);
  return memory == MAP_FAILED ? NULL : memory;
}

void *memory_map_at(uintptr_t address, size_t bytes) {
  void *hint = (void *)address; // NOLINT(performance-no-int-to-ptr)
  void *memory =
      mmap(hint, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (memory == MAP_FAILED) return NULL;
  (void)madvise(memory, bytes, MADV_NOHUGEPAGE); // It fails only where there are no huge pages.
  return memory;
}

size_t memory_page_bytes(void) {
  return (size_t)sysconf(_SC_PAGESIZE);
}

bool memory_protect(uintptr_t pages, size_t bytes, MemoryAccess access) {
  static const int modes[] = {PROT_NONE, PROT_READ, PROT_READ | PROT_WRITE};
  return !mprotect((void *)pages, bytes, modes[access]); // NOLINT(performance-no-int-to-ptr)
}

void memory_unmap(void *memory, size_t bytes) {
  if (memory) munmap(memory, bytes);
}
