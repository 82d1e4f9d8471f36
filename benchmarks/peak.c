// Loops of independent instructions on the widest vectors, whose rates no
// kernel can exceed. Each function issues 12 * ROUNDS of them.

#ifdef __AVX512F__
typedef double Vector __attribute__((vector_size(64)));
#elif defined(__AVX__)
typedef double Vector __attribute__((vector_size(32)));
#else
typedef double Vector __attribute__((vector_size(16)));
#endif

#ifdef __aarch64__
#define REGISTER "+w"
#else
#define REGISTER "+v"
#endif

#define ROUNDS 1000

// The empty asm hides the value, so that no step is merged with another.
#define KEEP(x) __asm__ volatile("" : REGISTER(x))
#define FMA(n) x[n] += a * b
#define ADD(n) x[n] += a
#define LOAD(n) x[n] = memory[n]
#define STORE(n) memory[n] = x[n]
#define STEP(kind, n)                                                          \
  kind(n);                                                                     \
  KEEP(x[n]);                                                                  \
  KEEP(a)
#define SIX(kind, n)                                                           \
  STEP(kind, n);                                                               \
  STEP(kind, (n) + 1);                                                         \
  STEP(kind, (n) + 2);                                                         \
  STEP(kind, (n) + 3);                                                         \
  STEP(kind, (n) + 4);                                                         \
  STEP(kind, (n) + 5)

#define LOOP(name, first, second)                                              \
  void name(volatile Vector *memory) {                                         \
    Vector x[12] = {{0}}, a = memory[0], b = memory[1];                        \
    (void)b;                                                                   \
    for (int round = 0; round < ROUNDS; ++round) {                             \
      SIX(first, 0);                                                           \
      SIX(second, 6);                                                          \
    }                                                                          \
  }

LOOP(multiplications, FMA, FMA)
LOOP(mixture, FMA, ADD)
LOOP(loads, LOAD, LOAD)
LOOP(stores, STORE, STORE)

const long instructions = 12L * ROUNDS, lanes = sizeof(Vector) / sizeof(double);
