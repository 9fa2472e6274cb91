// The heat scene `course` as an ordinary loop: the baseline of bench/cpu.py.
// Build with cc -O2 -DREAL=float plain_heat.c -lm; adding -fopenmp shares the rows among threads.
// Usage: plain_heat SIDE STEPS. Prints the median step's GCell/s, then the field's mean square.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#ifndef REAL
#define REAL float
#endif
typedef REAL real;

enum { WARM_UP_STEPS = 2, MOST_STEPS = 1000, LONGEST_SIDE = 1 << 15 };

// Every array has a border of one cell, so the loop over the cells has no branch.
static void mirror_edges(real *u, long n) {
  long pitch = n + 2;
  for (long i = 1; i <= n; i++) {
    u[i] = u[2 * pitch + i];
    u[(n + 1) * pitch + i] = u[(n - 1) * pitch + i];
    u[i * pitch] = u[i * pitch + 2];
    u[i * pitch + n + 1] = u[i * pitch + n - 1];
  }
}

static void step(real *restrict next, const real *restrict u, const real *restrict k, long n) {
  long pitch = n + 2;
#pragma omp parallel for
  for (long y = 1; y <= n; y++) {
    for (long x = 1; x <= n; x++) {
      long i = y * pitch + x;
      real around = (u[i - 1] + u[i - pitch]) + (u[i + 1] + u[i + pitch]);
      next[i] = u[i] + k[i] * (around - 4 * u[i]);
    }
  }
}

static void start_course(real *u, real *k, long n) {
  for (long y = 1; y <= n; y++) {
    for (long x = 1; x <= n; x++) {
      long i = y * (n + 2) + x;
      u[i] = (real)(30 + 30 * sin((double)(x + y) / 20));
      k[i] = (real)(0.1 * (0.05 + (30 + 30 * sin((double)(n - x + y) / 20)) / 605));
    }
  }
}

static double mean_square(const real *u, long n) {
  double sum = 0;
  for (long y = 1; y <= n; y++)
    for (long x = 1; x <= n; x++)
      sum += pow(u[y * (n + 2) + x], 2);
  return sum / (double)(n * n);
}

static double clock_seconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static int ascending(const void *a, const void *b) {
  double left = *(const double *)a, right = *(const double *)b;
  return (left > right) - (left < right);
}

int main(int argc, char **argv) {
  long n = argc == 3 ? strtol(argv[1], NULL, 10) : 0;
  long steps = argc == 3 ? strtol(argv[2], NULL, 10) : 0;
  if (n < 2 || n > LONGEST_SIDE || steps <= WARM_UP_STEPS || steps > MOST_STEPS) {
    (void)fprintf(stderr, "usage: plain_heat SIDE STEPS, from 2 to %d and from %d to %d\n",
                  LONGEST_SIDE, WARM_UP_STEPS + 1, MOST_STEPS);
    return 2;
  }
  size_t cells = (size_t)((n + 2) * (n + 2));
  real *memory = calloc(3 * cells, sizeof(real));
  if (!memory) {
    perror("plain_heat");
    return 1;
  }
  real *u = memory, *next = memory + cells, *k = memory + 2 * cells;
  start_course(u, k, n);

  double seconds[MOST_STEPS];
  for (long i = 0; i < steps; i++) {
    double start = clock_seconds();
    mirror_edges(u, n);
    step(next, u, k, n);
    seconds[i] = clock_seconds() - start;
    real *old = u;
    u = next;
    next = old;
  }

  size_t timed = (size_t)(steps - WARM_UP_STEPS);
  qsort(seconds + WARM_UP_STEPS, timed, sizeof(double), ascending);
  printf("%.4g %.15g\n", (double)(n * n) / seconds[WARM_UP_STEPS + timed / 2] / 1e9,
         mean_square(u, n));
  free(memory);
  return 0;
}
