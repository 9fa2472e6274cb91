#include "model/inspect.h"

enum { WORD_BYTES = 4 };

typedef struct Watch {
  const Model *model;
  const Probe *probe;
  ThreadFacts *facts;
  uint64_t cell_offset; // In the output, or in the input of a demo that combines.
  int owner;            // The thread of the block that stores or loads there; -1 for none.
  int worst_badness;
  ThreadFacts launched; // What the present launch has added. A pass may have several.
  bool has_launch, timed_out;
} Watch;

static int ascending(const void *left, const void *right) {
  uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
  return (a > b) - (a < b);
}

static int distinct_addresses(const EmuStep *step, int first_lane, int lanes, uint64_t unit,
                              uint64_t *addresses) {
  int count = 0, kept = 0;
  for (int lane = first_lane; lane < first_lane + lanes; lane++)
    if (step->accessed >> lane & 1) addresses[count++] = step->accesses[lane].address / unit;
  qsort(addresses, (size_t)count, sizeof *addresses, ascending);
  for (int i = 0; i < count; i++)
    if (kept == 0 || addresses[i] != addresses[kept - 1]) addresses[kept++] = addresses[i];
  return kept;
}

static RequestCost global_cost(const EmuStep *step) {
  RequestCost cost = {0};
  uint64_t at[WARP_LANES];
  int count = distinct_addresses(step, 0, WARP_LANES, 1, at);
  for (int i = 0; i < count; i++) {
    cost.sectors += i == 0 || at[i] / SECTOR_BYTES != at[i - 1] / SECTOR_BYTES;
    cost.bytes_used[cost.sectors - 1] += (uint8_t)step->bytes;
  }
  return cost;
}

// The banks deliver 128 bytes a turn, so a request for wider values is served in parts.
static RequestCost shared_cost(const EmuStep *step) {
  RequestCost cost = {0};
  int words = max_int(step->bytes / WORD_BYTES, 1), lanes = WARP_LANES / words, worst = 0;
  for (int first = 0; first < WARP_LANES; first += lanes) {
    uint64_t at[WARP_LANES];
    uint8_t in_bank[BANKS] = {0};
    int count = distinct_addresses(step, first, lanes, WORD_BYTES, at), turns = 0;
    for (int i = 0; i < count * words; i++)
      turns = max_int(turns, ++in_bank[(at[i / words] + (uint64_t)(i % words)) % BANKS]);
    cost.turns += turns;
    cost.min_turns += count > 0;
    if (turns > worst) memcpy(cost.words_in_bank, in_bank, sizeof in_bank);
    worst = max_int(worst, turns);
  }
  return cost;
}

// Judged by a lane off the field's edges if there is one, since at a mirror it reads the other way.
static const char *neighbour_read(const Watch *watch, const EmuStep *step) {
  const ThreadFacts *facts = watch->facts;
  if (!facts->reads_neighbours) return "";
  Extent block = watch->model->plan.block, size = watch->model->settings.problem.size;
  int lane = 0, min_edges = 3;
  size_t own = 0;
  for (int other = 0; other < WARP_LANES; other++) {
    int thread = facts->warp * WARP_LANES + other;
    int x = facts->block_x * block.width + thread % block.width;
    int y = facts->block_y * block.height + thread / block.width;
    int edges = (x == 0 || x == size.width - 1) + (y == 0 || y == size.height - 1);
    if (!(step->accessed >> other & 1) || edges >= min_edges) continue;
    min_edges = edges;
    lane = other;
    own = extent_index(size, x, y);
  }
  int64_t apart = (int64_t)(step->accesses[lane].offset / (uint64_t)step->bytes) - (int64_t)own;
  if (llabs(apart) == size.width) return apart < 0 ? " north" : " south";
  return llabs(apart) != 1 ? "" : (apart < 0 ? " west" : " east");
}

// A loop's turns all cost about the same, so each is listed once.
static void note_global(Watch *watch, const EmuStep *step, const EmuAccess *first) {
  ThreadFacts *facts = &watch->launched;
  const char *name =
      probe_buffer_name(watch->probe, watch->model->settings.demo, first->address - first->offset);
  WarpRequest noted = {name, neighbour_read(watch, step), step->kind != EMU_STEP_LOAD,
                       step->at.line, global_cost(step)};
  for (int i = 0; !watch->facts->reads_neighbours && i < facts->request_count; i++)
    if (facts->requests[i].buffer == noted.buffer && facts->requests[i].store == noted.store)
      return;
  if (facts->request_count == LISTED_REQUESTS) return;
  // The compiler reorders loads, so they are put back as the reader sees them.
  WarpRequest *place = &facts->requests[facts->request_count++];
  for (;
       place > facts->requests && !noted.store && (place[-1].store || place[-1].line > noted.line);
       place--)
    *place = place[-1];
  *place = noted;
}

static void note_shared(Watch *watch, const EmuStep *step) {
  ThreadFacts *facts = &watch->launched;
  RequestCost cost = shared_cost(step);
  // Among equals, the one with the most lanes says the most.
  int badness =
      WARP_LANES * 2 * cost.turns / max_int(cost.min_turns, 1) + __builtin_popcount(step->accessed);
  if (facts->shared_requests++ > 0 && badness <= watch->worst_badness) return;
  facts->worst_shared = (WarpRequest){.store = step->kind != EMU_STEP_LOAD, .cost = cost};
  watch->worst_badness = badness;
}

static void note_request(void *context, const EmuStep *step) {
  Watch *watch = context;
  if (!step->accessed || step->warp != watch->facts->warp) return;
  const EmuAccess *first = &step->accesses[__builtin_ctz(step->accessed)];
  if (first->space == EMU_GLOBAL) note_global(watch, step, first);
  if (first->space == EMU_SHARED) note_shared(watch, step);
}

// At a mirror two reads go to one cell, and one of them stands for the neighbour beyond the edge.
static void name_mirrored(ThreadFacts *facts, const char *seen, const char *meant, bool is_first) {
  WarpRequest *end = facts->requests + facts->request_count;
  for (WarpRequest *first = facts->requests; first < end; first++)
    for (WarpRequest *second = first + 1; second < end; second++)
      if (first->buffer == second->buffer && !strcmp(first->neighbour, seen) &&
          !strcmp(second->neighbour, seen))
        (is_first ? first : second)->neighbour = meant;
}

static void name_mirrored_reads(ThreadFacts *facts, Extent size) {
  if (facts->x == 0) name_mirrored(facts, " east", " west (mirror)", true);
  if (facts->x == size.width - 1) name_mirrored(facts, " west", " east (mirror)", false);
  if (facts->y == 0) name_mirrored(facts, " south", " north (mirror)", true);
  if (facts->y == size.height - 1) name_mirrored(facts, " north", " south (mirror)", false);
}

static void keep_requests(void *context, const EmuKernelInfo *kernel, const EmuReport *report) {
  Watch *watch = context;
  ThreadFacts *facts = watch->facts, *launched = &watch->launched;
  watch->timed_out |= report->outcome == EMU_TIMED_OUT;
  if (!watch->has_launch && (watch->model->settings.variant->user_kernel ||
                             text_starts_with(watch->model->plan.function_name, kernel->name))) {
    watch->has_launch = true;
    memcpy(facts->requests, launched->requests, sizeof facts->requests);
    facts->request_count = launched->request_count;
    facts->shared_requests = launched->shared_requests;
    facts->worst_shared = launched->worst_shared;
  }
  memset(launched, 0, sizeof *launched);
}

static void find_owner(void *context, const EmuStep *step) {
  Watch *watch = context;
  bool combines = demo_combines(watch->model->settings.demo);
  if (watch->has_launch || (step->kind == EMU_STEP_LOAD) != combines) return;
  uint64_t cell =
      (uintptr_t)(combines ? watch->probe->in[1] : watch->probe->out[0]) + watch->cell_offset;
  for (uint32_t left = step->accessed; left; left &= left - 1) {
    int lane = __builtin_ctz(left);
    if (cell - step->accesses[lane].address < (uint64_t)step->bytes)
      watch->owner = step->warp * WARP_LANES + lane;
  }
}

static bool run_block(Probe *probe, Watch *watch, void (*observe)(void *, const EmuStep *)) {
  const Model *model = watch->model;
  ThreadFacts *facts = watch->facts;
  Settings settings = with_short_loop(&model->settings, &model->plan, SHORT_LOOP);
  EmuDim block = {(uint32_t)facts->block_x, (uint32_t)facts->block_y, 0};
  EmulateOptions options = {
      .only_block = &block, .context = watch, .observe = observe, .report = keep_requests};
  Error error;
  watch->has_launch = false;
  if (probe_run(probe, &settings, &model->machine.props, 0, options, &error)) return true;
  TEXT_SET(facts->why_no_thread, "%s", watch->timed_out ? PROBE_TOO_LONG : error.message);
  return false;
}

static void name_thread(const Model *model, int thread, int plain_thread, ThreadFacts *facts) {
  facts->has_thread = true;
  facts->plain_indices = model->plan.thread_per_cell && thread == plain_thread;
  facts->transposed = model->plan.transposed;
  facts->thread_x = thread % model->plan.block.width;
  facts->thread_y = thread / model->plan.block.width;
  facts->warp = thread / WARP_LANES;
  facts->lane = thread % WARP_LANES;
  facts->reads_neighbours = demo_iterates(model->settings.demo) && facts->plain_indices;
  facts->has_halo = facts->reads_neighbours || (model->settings.demo->halo && facts->plain_indices);
}

static void follow_thread(Probe *probe, const Model *model, int plain_thread, ThreadFacts *facts) {
  const Settings *settings = &model->settings;
  Extent size = settings->problem.size;
  size_t cell = settings->demo->buffers[0].transposed
                    ? extent_index(extent_transposed(size), facts->y, facts->x)
                    : extent_index(size, facts->x, facts->y);
  if (model->plan.takes_tickets)
    cell %= extent_area(model->plan.tile); // A lone block is the first.
  bool combines = demo_combines(settings->demo);
  Watch watch = {model, probe, facts, cell * element_bytes(buffer_type(settings, combines)),
                 .owner = -1};
  // A demo whose one cell is a result that all threads work for has no owner to find.
  if (settings->demo->scaling || (model->plan.thread_per_cell && !settings->variant->user_kernel))
    watch.owner = plain_thread;
  else if (!run_block(probe, &watch, find_owner))
    return;
  if (watch.owner < 0) {
    TEXT_SET(facts->why_no_thread, "no thread of that block %s this cell",
             combines ? "reads" : "writes");
    return;
  }
  name_thread(model, watch.owner, plain_thread, facts);
  facts->has_requests = run_block(probe, &watch, note_request);
  name_mirrored_reads(facts, size);
}

// Returns the number of the tile that has cell `i` of a side, where the plan has a swapped halo.
static int find_inset_tile(int i, int cells, int tile, int inset, int *first, int *length) {
  int index = place_among_tiles(i, cells, inset) / tile, end = (index + 1) * tile + inset;
  *first = index ? index * tile + inset : 0;
  *length = (end < cells - inset ? end : cells) - *first;
  return index;
}

bool model_inspect(Probe *probe, const Model *model, int x, int y, ThreadFacts *facts,
                   Error *error) {
  const Plan *plan = &model->plan;
  Extent size = model->settings.problem.size, tile = plan->tile, block = plan->block;
  if (x < 0 || y < 0 || x >= size.width || y >= size.height)
    return FAIL(error, STATUS_BAD_INPUT, "cell (%d, %d) is outside the %s field", x, y,
                format_extent(size).text);
  int along = plan->transposed ? y : x, across = plan->transposed ? x : y;
  Extent own = plan->transposed ? extent_transposed(tile) : tile;
  memset(facts, 0, sizeof *facts); // Padding too: the window compares these bytes.
  facts->x = x;
  facts->y = y;
  facts->tile = (Rect){x - x % tile.width, y - y % tile.height, tile.width, tile.height};
  facts->block_x = along / own.width % plan->grid.width;
  facts->block_y = across / own.height % plan->grid.height;
  if (plan->period) {
    int64_t place = place_in_line(tile, plan->period, x, y);
    int top = y - (int)(place % tile.height);
    facts->tile.y = max_int(top, 0);
    facts->tile.height = min_int(top + tile.height, size.height) - facts->tile.y;
    facts->block_x = (int)(place / tile.height);
  }
  if (plan->swapped_halo) {
    Rect *at = &facts->tile;
    int inset = plan->swapped_halo;
    facts->block_x = find_inset_tile(x, size.width, tile.width, inset, &at->x, &at->width);
    facts->block_y = find_inset_tile(y, size.height, tile.height, inset, &at->y, &at->height);
  }
  int plain_thread =
      across % own.height % block.height * block.width + along % own.width % block.width;
  if (kernel_of(&model->settings)) {
    follow_thread(probe, model, plain_thread, facts);
    return true;
  }
  TEXT_SET(facts->why_no_thread, PROBE_NO_EMULATOR);
  if (model->plan_known) name_thread(model, plain_thread, plain_thread, facts);
  return true;
}
