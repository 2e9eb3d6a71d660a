/* SSE2's intrinsics, as SIMDe writes them in WebAssembly's. */
#define SIMDE_ENABLE_NATIVE_ALIASES
#include <simde/x86/sse2.h>

/* SIMDe 0.7.4 multiplies these one lane at a time. */
static inline __m128i high_products(__m128i x, __m128i y)
{
    return wasm_i16x8_shuffle(wasm_i32x4_extmul_low_i16x8(x, y), wasm_i32x4_extmul_high_i16x8(x, y),
                              1, 3, 5, 7, 9, 11, 13, 15);
}
#undef _mm_mulhi_epi16
#define _mm_mulhi_epi16 high_products
