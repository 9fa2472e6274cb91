// The shape of resident patches, and where they lie in the field. resident.cuh explains the whole.
#pragma once

#include "kernels/engine/stencil.cuh"

// Where the coefficients stay: in registers beside the cells, or in shared memory.
enum class Home { registers, shared };

template <class Scheme, int LANE_CELLS, int BAND_LANES, int BAND_ROWS, int BAND_COUNT, Home WHERE>
struct Resident {
  using Rule = Scheme;
  static constexpr int CELLS = LANE_CELLS, LANES = BAND_LANES, ROWS = BAND_ROWS, BANDS = BAND_COUNT;
  static constexpr int THREADS = LANES * BANDS, WIDTH = CELLS * LANES, HEIGHT = ROWS * BANDS;
  static constexpr bool KEEPS_COEFFICIENTS = WHERE == Home::registers;
  static constexpr int HALO = 8; // Also the steps of a round.
  // The packs that a block receives in a round: two ends, two sides and four corners.
  static constexpr int INBOX = 2 * HALO * (WIDTH + HEIGHT + 2 * HALO) / PACK;
  static constexpr int PACKS_EACH = (INBOX + THREADS - 1) / THREADS;

  // A field's rims on their way out, or its halos on their way in. The sides have the corners.
  struct Frame {
    alignas(Pack) real sides[2][HEIGHT][HALO], ends[2][HALO][WIDTH];
  };

  // Of the pack with some number in an inbox, in bytes. `to` and `into` are -1 for none.
  struct alignas(8) Route {
    int to;           // In the mail of the neighbour that this block sends it to.
    short from, into; // In this block's frames, as it leaves and as it arrives.
  };

  // Between steps it holds every band's first and last row, and between rounds the frames.
  union Table {
    Cells<CELLS> borders[2][THREADS];
    Frame frames[Rule::FIELDS];
  };

  // A third table saves a barrier a round, where there is room.
  static constexpr int TABLES = KEEPS_COEFFICIENTS ? 3 : 2;
  static constexpr int BLANKS = KEEPS_COEFFICIENTS ? 1 : 4;
  struct Shared {
    Table tables[TABLES];
    alignas(Pack) real patch[HEIGHT][WIDTH]; // On its way from or to memory.
    Route routes[PACKS_EACH][THREADS];
    uint4 blank[INBOX / BLANKS]; // A part of an empty inbox.
  };

  static_assert(sizeof(real) == 4 && CELLS / PACK % 2 == 1 && INBOX % BLANKS == 0);
};

// A block's patch along x or y. The patches lie a tile apart, but the last one ends with the field.
// A direction is -1 or 1, and places are counted from the patch's first cell.
template <int SPAN, int HALO> struct Axis {
  int block, blocks, tile, size;

  __host__ __device__ int origin(int direction = 0) const {
    return min_int((block + direction) * tile, size - SPAN);
  }

  __device__ bool has_neighbour(int direction) const {
    return (unsigned)(block + direction) < (unsigned)blocks;
  }

  static __device__ int halo(int direction) {
    return direction > 0 ? SPAN - HALO : 0;
  }

  // The cells that are a neighbour's halo.
  __device__ int rim(int direction) const {
    return origin(direction) - origin() + halo(-direction);
  }

  // Whether a round leaves a cell unspoilt.
  __device__ bool is_valid(int i) const {
    return (i >= HALO || !has_neighbour(-1)) && (i < SPAN - HALO || !has_neighbour(1));
  }

  __device__ int first_stored() const {
    return has_neighbour(-1) ? block * tile + HALO - origin() : 0;
  }

  __device__ int end_stored() const {
    return has_neighbour(1) ? tile + HALO : SPAN;
  }

  // A thread deals only with the nearer side, so each rim must lie in its own half of the patch.
  bool is_spaced_well() const {
    Axis last = {blocks - 1, blocks, tile, size};
    return blocks > 1 && min_int(tile, last.origin() - last.origin(-1)) >= SPAN / 2;
  }
};
