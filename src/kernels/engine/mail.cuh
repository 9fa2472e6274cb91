// Carries the rims of resident patches to their neighbours, through L2.
//
// The mail lies in the output field, which nothing else uses until the pass ends. Each block has
// two inboxes there, which take turns. An empty word holds a NaN that no arithmetic gives, so a
// reader just looks until every word has come. A flag would cost a fence and another trip to L2.
//
// A block empties an inbox after reading it, and waits for that before it next sends. Only a
// neighbour that has received that mail can get as far as using the inbox again.
#pragma once

#include "kernels/engine/resident_shape.cuh"

constexpr unsigned EMPTY = ~0U;

// An `if` would make the compiler work out each address anew.
inline __device__ void send_pack(uint4 *to, uint4 pack, bool wanted) {
  asm volatile("{ .reg .pred wanted; setp.ne.b32 wanted, %5, 0;"
               "  @wanted st.relaxed.gpu.global.v4.b32 [%0], {%1, %2, %3, %4}; }"
               :
               : "l"(to), "r"(pack.x), "r"(pack.y), "r"(pack.z), "r"(pack.w), "r"((int)wanted));
}

inline __device__ void look_for_pack(uint4 &pack, const uint4 *from, bool wanted) {
  asm volatile("{ .reg .pred wanted; setp.ne.b32 wanted, %5, 0;"
               "  @wanted ld.relaxed.gpu.global.v4.b32 {%0, %1, %2, %3}, [%4]; }"
               : "+r"(pack.x), "+r"(pack.y), "+r"(pack.z), "+r"(pack.w)
               : "l"(from), "r"((int)wanted));
}

template <class Shape> class Mail {
  using Route = typename Shape::Route;
  using Frame = typename Shape::Frame;
  static constexpr int WIDTH = Shape::WIDTH, HEIGHT = Shape::HEIGHT, HALO = Shape::HALO;
  static constexpr int THREADS = Shape::THREADS, INBOX = Shape::INBOX, EACH = Shape::PACKS_EACH;
  static constexpr int FIELDS = Shape::Rule::FIELDS, BLANK = INBOX / Shape::BLANKS;
  static constexpr bool HOLDS_ROUTES = EACH * FIELDS <= 4; // Others have no registers to spare.
  static constexpr int EMPTIER = THREADS / 2 - WARP_LANES; // A middle band has no ends to copy.

protected:
  const Pass &pass;
  typename Shape::Shared &shared = *(typename Shape::Shared *)shared_memory();
  int thread = (int)threadIdx.x;
  Axis<WIDTH, HALO> across{(int)blockIdx.x, (int)gridDim.x, pass.tile.width, pass.size.width};
  Axis<HEIGHT, HALO> down{(int)blockIdx.y, (int)gridDim.y, pass.tile.height, pass.size.height};

  // The byte of cell (x, y) of the rim or halo in a direction.
  static __device__ int place_in_frame(int dx, int dy, int x, int y) {
    return sizeof(real) * (dx ? ((dx > 0) * HEIGHT + y) * HALO + x
                              : 2 * HEIGHT * HALO + ((dy > 0) * HALO + y) * WIDTH + x);
  }

private:
  Route routes[EACH];

  __device__ int inbox_of(int dx, int dy) const {
    return ((down.block + dy) * across.blocks + across.block + dx) * 2 * INBOX;
  }

  __device__ uint4 *mail(int field, int round) const {
    return pass.mail[field] + (round & 1 ? INBOX : 0);
  }

  // Pack `i` of an inbox travels in the direction (dx, dy), and is number `j` of those that do.
  __device__ Route route_of(int i) const {
    constexpr int END = HALO * WIDTH / PACK, SIDE = HALO * HEIGHT / PACK;
    constexpr int CORNER = HALO * HALO / PACK;
    int dx = 0, dy = 0, j = i;
    if (j < 2 * END) {
      dy = j < END ? -1 : 1;
      j %= END;
    } else if ((j -= 2 * END) < 2 * SIDE) {
      dx = j < SIDE ? -1 : 1;
      j %= SIDE;
    } else {
      j -= 2 * SIDE;
      dx = j / CORNER % 2 ? 1 : -1;
      dy = j / CORNER / 2 ? 1 : -1;
      j %= CORNER;
    }
    int x = dx ? j * PACK % HALO : j * PACK % WIDTH, y = dx ? j * PACK / HALO : j * PACK / WIDTH;
    Route route = {-1, 0, -1};
    if (i >= INBOX || (!dy && !down.is_valid(y))) return route;
    if (across.has_neighbour(dx) && down.has_neighbour(dy)) {
      route.to = (inbox_of(dx, dy) + i) * sizeof(uint4);
      route.from = (short)place_in_frame(dx, dy, x, y + (dx && dy ? down.rim(dy) : 0));
    }
    if (across.has_neighbour(-dx) && down.has_neighbour(-dy))
      route.into = (short)place_in_frame(-dx, -dy, x, y + (dx ? down.halo(-dy) : 0));
    return route;
  }

  __device__ void send(const Frame &rims, uint4 *to) const {
    uint4 packs[EACH];
#pragma unroll
    for (int i = 0; i < EACH; i++)
      packs[i] = *(const uint4 *)((const char *)&rims + routes[i].from);
#pragma unroll
    for (int i = 0; i < EACH; i++)
      send_pack((uint4 *)((char *)to + (unsigned)routes[i].to), packs[i], routes[i].to >= 0);
  }

  __device__ void receive(Frame &halos, const uint4 *inbox) const {
    uint4 packs[EACH] = {};
    bool missing[EACH], waits = true;
#pragma unroll
    for (int i = 0; i < EACH; i++)
      missing[i] = routes[i].into >= 0;
#pragma unroll 1
    while (waits) {
#pragma unroll
      for (int i = 0; i < EACH; i++)
        look_for_pack(packs[i], inbox + (i * THREADS + thread), missing[i]);
      waits = false;
#pragma unroll
      for (int i = 0; i < EACH; i++) {
        missing[i] = max(max(packs[i].x, packs[i].y), max(packs[i].z, packs[i].w)) == EMPTY;
        waits |= missing[i];
      }
      waits = __any_sync(~0U, waits && !pass.alone);
    }
#pragma unroll
    for (int i = 0; i < EACH; i++)
      if (routes[i].into >= 0) *(uint4 *)((char *)&halos + routes[i].into) = packs[i];
  }

  __device__ void empty_by_stores(uint4 *first, int packs) const {
#pragma unroll 1
    for (int i = thread; i < packs; i += THREADS)
      send_pack(first + i, {EMPTY, EMPTY, EMPTY, EMPTY}, true);
  }

  // A bulk copy can be waited for without a fence, which would cost 8% of the speed.
  __device__ void start_emptying(uint4 *inbox) const {
#if __CUDA_ARCH__ >= 900
#pragma unroll
    for (int first = 0; thread == EMPTIER && first < INBOX; first += BLANK)
      asm volatile("cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], %2;"
                   :
                   : "l"(inbox + first), "r"((unsigned)__cvta_generic_to_shared(shared.blank)),
                     "n"(sizeof shared.blank)
                   : "memory");
    if (thread == EMPTIER) asm volatile("cp.async.bulk.commit_group;");
#else
    empty_by_stores(inbox, INBOX);
#endif
  }

  __device__ void finish_emptying() const {
#if __CUDA_ARCH__ >= 900
    if (thread == EMPTIER) asm volatile("cp.async.bulk.wait_group 0;" ::: "memory");
#else
    __threadfence();
#endif
  }

protected:
  __device__ explicit Mail(const Pass &arguments) : pass(arguments) {}

  // No block may send until all have done this.
  __device__ void open_inboxes() {
#pragma unroll
    for (int field = 0; field < FIELDS; field++)
      empty_by_stores(mail(field, 0) + inbox_of(0, 0), 2 * INBOX);
#pragma unroll 1
    for (int i = 0; i < EACH; i++)
      shared.routes[i][thread] = route_of(i * THREADS + thread);
#pragma unroll
    for (int i = 0; HOLDS_ROUTES && i < EACH; i++)
      routes[i] = shared.routes[i][thread];
#if __CUDA_ARCH__ >= 900
    for (int i = thread; i < BLANK; i += THREADS)
      shared.blank[i] = {EMPTY, EMPTY, EMPTY, EMPTY};
    asm volatile("fence.proxy.async;" ::: "memory");
#endif
  }

  __device__ void swap_frames(const Frame *rims, Frame *halos, int round) {
#pragma unroll
    for (int i = 0; !HOLDS_ROUTES && i < EACH; i++)
      routes[i] = shared.routes[i][thread];
    finish_emptying();
    __syncthreads(); // The rims are complete.
#pragma unroll
    for (int field = 0; field < FIELDS; field++)
      send(rims[field], mail(field, round));
#pragma unroll
    for (int field = 0; field < FIELDS; field++)
      receive(halos[field], mail(field, round) + inbox_of(0, 0));
    __syncthreads(); // So are the halos.
  }

  __device__ void empty_inboxes(int round) const {
#pragma unroll
    for (int field = 0; field < FIELDS; field++)
      start_emptying(mail(field, round) + inbox_of(0, 0));
  }
};
