#include "device/cards.h"

#include "base/text.h"

// Limits are from the CUDA C++ Programming Guide's table of compute capabilities; the rest is from
// each card's data sheet.
const Card typical_cards[CARD_COUNT] = {
    {"sm_70", "NVIDIA V100", 70, 80, 2048, 32, 96, 6, 1.53, 900, 64, 32, 16, 4096},
    {"sm_75", "NVIDIA T4", 75, 40, 1024, 16, 64, 4, 1.59, 320, 64, 2, 16, 256},
    {"sm_80", "NVIDIA A100", 80, 108, 2048, 32, 164, 40, 1.41, 1555, 64, 32, 40, 5120},
    {"sm_86", "NVIDIA GeForce RTX 3090", 86, 82, 1536, 16, 100, 6, 1.70, 936, 128, 2, 24, 384},
    {"sm_89", "NVIDIA GeForce RTX 4090", 89, 128, 1536, 24, 100, 72, 2.52, 1008, 128, 2, 24, 384},
    {"sm_90", "NVIDIA H100", 90, 132, 2048, 32, 228, 50, 1.98, 3350, 128, 64, 80, 5120},
    {"sm_100", "NVIDIA B200", 100, 148, 2048, 32, 228, 126, 1.96, 8000, 128, 64, 180, 8192},
    {"sm_120", "NVIDIA GeForce RTX 5090", 120, 170, 1536, 24, 100, 96, 2.41, 1792, 128, 2, 32, 512},
};

DeviceProps card_props(const Card *card) {
  size_t shared = (size_t)card->shared_kib << 10, reserved = card->architecture >= 80 ? 1024 : 0;
  DeviceProps props = {.kind = DEVICE_CUDA,
                       .architecture = card->architecture,
                       .processors = card->processors,
                       .cache_bytes = (size_t)card->cache_mib << 20,
                       .max_threads_per_block = 1024,
                       .max_grid = {INT32_MAX, 65535},
                       .max_shared_per_block = shared - reserved,
                       .shared_per_processor = shared,
                       .reserved_shared_per_block = reserved,
                       .threads_per_processor = card->threads,
                       .blocks_per_processor = card->blocks,
                       .registers_per_processor = 65536,
                       .starts_blocks_together = true,
                       .clock_hertz = 1e9 * card->clock_ghz};
  TEXT_SET(props.name, "%s", card->product);
  return props;
}
