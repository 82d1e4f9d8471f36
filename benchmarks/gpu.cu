// Times CUDA kernels, cuFFT and a copy in alternating rounds, once the results
// agree. It runs in a folder that gpu.py has written. The arguments are the
// number of rounds and, optionally, a regular expression that selects cases.

#include <cuda_runtime.h>
#include <cufft.h>
#include <dlfcn.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <functional>
#include <limits>
#include <memory>
#include <random>
#include <regex>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

namespace {

using Real = REAL;
constexpr bool isSingle = sizeof(Real) == sizeof(float);

/// Far above the rounding errors of either side, and far below any mistake.
constexpr double tolerance = 1000 * std::numeric_limits<Real>::epsilon();
constexpr int warmUpRounds = 3, callsPerRound = 5;

enum class Transform { Complex, RealInput, Convolution };
enum class Measure { OursOverCopy, CufftOverOurs };

struct Group {
  const char *name;
  Transform transform;
  Measure measure;
  double target; // 0 for none
};

constexpr Group groups[] = {
    {"smooth", Transform::Complex, Measure::OursOverCopy, 1.1},
    {"prime", Transform::Complex, Measure::CufftOverOurs, 2},
    {"multidimensional", Transform::Complex, Measure::CufftOverOurs, 1.6},
    {"convolution", Transform::Convolution, Measure::CufftOverOurs, 2.2},
    {"real", Transform::RealInput, Measure::CufftOverOurs, 0},
    {"large", Transform::Complex, Measure::CufftOverOurs, 0},
};

/// A line of cases.txt.
struct Case {
  std::string name, group;
  size_t batch = 0, scratchBytes = 0;
  std::vector<long long> shape;

  size_t points() const {
    size_t product = 1;
    for (long long extent : shape)
      product *= extent;
    return product;
  }
};

std::vector<Case> readCases(const std::regex &selection) {
  std::vector<Case> cases;
  std::ifstream file("cases.txt");
  for (std::string line; std::getline(file, line);) {
    std::istringstream words(line);
    Case next;
    words >> next.name >> next.group >> next.batch >> next.scratchBytes;
    for (long long extent; words >> extent;)
      next.shape.push_back(extent);
    if (std::regex_search(next.name, selection))
      cases.push_back(next);
  }
  if (cases.empty())
    throw std::runtime_error("no case of cases.txt matches");
  return cases;
}

//===----------------------------------------------------------------------===//
// The device. All work goes to its default stream.
//===----------------------------------------------------------------------===//

void check(cudaError_t status) {
  if (status != cudaSuccess)
    throw std::runtime_error(cudaGetErrorString(status));
}

void check(cufftResult status) {
  if (status != CUFFT_SUCCESS)
    throw std::runtime_error("cufftResult " + std::to_string(status));
}

void describeDevice() {
  int count = 0, version = 0;
  if (cudaError_t status = cudaGetDeviceCount(&count))
    throw std::runtime_error(
        std::string("this benchmark needs an NVIDIA GPU, and a driver for the "
                    "toolkit's version of CUDA: ") +
        cudaGetErrorString(status));
  cudaDeviceProp device;
  check(cudaGetDeviceProperties(&device, 0));
  check(cufftGetVersion(&version));
  std::printf("%s (sm_%d%d), cuFFT %d, %s\n", device.name, device.major,
              device.minor, version, isSingle ? "f32" : "f64");
}

using DeviceArray = std::unique_ptr<Real, cudaError_t (*)(void *)>;

DeviceArray allocate(size_t bytes) {
  void *address = nullptr;
  if (bytes)
    check(cudaMalloc(&address, bytes));
  return {static_cast<Real *>(address), cudaFree};
}

DeviceArray upload(const Real *values, size_t reals) {
  size_t bytes = reals * sizeof(Real);
  DeviceArray array = allocate(bytes);
  check(cudaMemcpy(array.get(), values, bytes, cudaMemcpyHostToDevice));
  return array;
}

/// The sequence is the same for every case, so it is drawn only once.
const Real *randomReals(size_t count) {
  static std::mt19937_64 engine;
  static std::vector<Real> values;
  std::uniform_real_distribution<Real> uniform(-1, 1);
  values.reserve(count);
  while (values.size() < count)
    values.push_back(uniform(engine));
  return values.data();
}

//===----------------------------------------------------------------------===//
// The contestants
//===----------------------------------------------------------------------===//

using Contestant = std::function<void()>;
using Kernel = int(Real *out, const Real *in, void *scratch, void *stream);

Kernel *loadKernel(const Case &problem) {
  void *library = dlopen(("build/" + problem.name + ".so").c_str(), RTLD_NOW);
  void *kernel = library ? dlsym(library, "kernel_with_scratch") : nullptr;
  if (!kernel)
    throw std::runtime_error(dlerror());
  return reinterpret_cast<Kernel *>(kernel);
}

/// The widest load, so that the product does not hold cuFFT back.
struct alignas(16) Packet {
  static constexpr int reals = 16 / sizeof(Real);
  Real parts[reals];
};

/// Multiplies each row by the spectrum, whose length is a power of two.
__global__ void multiply(Packet *rows, size_t packets, const Packet *spectrum,
                         size_t packetsPerRow) {
  size_t index = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (index >= packets)
    return;
  Packet x = rows[index], y = spectrum[index & (packetsPerRow - 1)], product;
  for (int re = 0, im = 1; re < Packet::reals; re += 2, im += 2) {
    product.parts[re] = x.parts[re] * y.parts[re] - x.parts[im] * y.parts[im];
    product.parts[im] = x.parts[re] * y.parts[im] + x.parts[im] * y.parts[re];
  }
  rows[index] = product;
}

/// A case as a user of cuFFT computes it.
class Cufft {
public:
  Cufft(const Case &problem, Transform transform)
      : problem(problem), transform(transform) {
    if (transform == Transform::Convolution)
      spectrum = readSpectrum();
    cufftType type = transform == Transform::RealInput
                         ? (isSingle ? CUFFT_R2C : CUFFT_D2Z)
                         : (isSingle ? CUFFT_C2C : CUFFT_Z2Z);
    std::vector<long long> shape = problem.shape;
    size_t workBytes = 0;
    check(cufftCreate(&plan));
    // Without embeddings cuFFT ignores strides and distances. Rows are then
    // dense, as ours are: out of place, n reals give n/2 + 1 complex numbers.
    check(cufftMakePlanMany64(plan, shape.size(), shape.data(), nullptr, 1, 0,
                              nullptr, 1, 0, type, problem.batch, &workBytes));
  }
  Cufft(const Cufft &) = delete;
  ~Cufft() { cufftDestroy(plan); }

  void run(Real *out, Real *in) const {
    execute(out, in, CUFFT_FORWARD);
    if (transform != Transform::Convolution)
      return;
    constexpr unsigned threads = 256;
    size_t packetsPerRow = 2 * problem.points() / Packet::reals;
    size_t packets = problem.batch * packetsPerRow;
    multiply<<<(packets + threads - 1) / threads, threads>>>(
        reinterpret_cast<Packet *>(out), packets,
        reinterpret_cast<Packet *>(spectrum.get()), packetsPerRow);
    check(cudaGetLastError());
    execute(out, out, CUFFT_INVERSE);
  }

private:
  DeviceArray readSpectrum() const {
    std::ifstream file("kernels/" + problem.name + ".spectrum");
    std::vector<Real> values(2 * problem.points());
    for (Real &value : values)
      if (!(file >> value))
        throw std::runtime_error("cannot read the spectrum");
    return upload(values.data(), values.size());
  }

  void execute(void *out, void *in, int direction) const {
    auto *singleOut = static_cast<cufftComplex *>(out);
    auto *doubleOut = static_cast<cufftDoubleComplex *>(out);
    if (transform == Transform::RealInput && isSingle)
      check(cufftExecR2C(plan, static_cast<float *>(in), singleOut));
    else if (transform == Transform::RealInput)
      check(cufftExecD2Z(plan, static_cast<double *>(in), doubleOut));
    else if (isSingle)
      check(cufftExecC2C(plan, static_cast<cufftComplex *>(in), singleOut,
                         direction));
    else
      check(cufftExecZ2Z(plan, static_cast<cufftDoubleComplex *>(in), doubleOut,
                         direction));
  }

  const Case &problem;
  Transform transform;
  cufftHandle plan = 0;
  DeviceArray spectrum = allocate(0);
};

//===----------------------------------------------------------------------===//
// Checking and timing
//===----------------------------------------------------------------------===//

std::vector<Real> resultOf(const Contestant &run, Real *out, size_t reals) {
  // Whatever the contestant does not write stays NaN.
  check(cudaMemset(out, 0xff, reals * sizeof(Real)));
  run();
  std::vector<Real> result(reals);
  check(cudaMemcpy(result.data(), out, reals * sizeof(Real),
                   cudaMemcpyDeviceToHost));
  return result;
}

/// The largest relative distance in the 2-norm of any transform of the batch.
double compare(const std::vector<Real> &ours, const std::vector<Real> &theirs,
               size_t batch) {
  size_t reals = ours.size() / batch;
  double worst = 0;
  for (size_t row = 0; row < batch; ++row) {
    double squares = 0, norm = 0;
    for (size_t k = row * reals; k < (row + 1) * reals; ++k) {
      double expected = theirs[k], difference = ours[k] - expected;
      squares += difference * difference;
      norm += expected * expected;
    }
    double distance = std::sqrt(squares / norm);
    if (!(distance <= tolerance)) {
      std::ostringstream message;
      message << "transform " << row << " of " << batch
              << " differs from cuFFT's by " << distance;
      throw std::runtime_error(message.str());
    }
    worst = std::max(worst, distance);
  }
  return worst;
}

double microsecondsOf(const Contestant &run) {
  cudaEvent_t begin, end;
  check(cudaEventCreate(&begin));
  check(cudaEventCreate(&end));
  // An untimed call keeps the device busy while the host enqueues the others.
  run();
  check(cudaEventRecord(begin));
  for (int call = 0; call < callsPerRound; ++call)
    run();
  check(cudaEventRecord(end));
  check(cudaEventSynchronize(end));
  float milliseconds = 0;
  check(cudaEventElapsedTime(&milliseconds, begin, end));
  check(cudaEventDestroy(begin));
  check(cudaEventDestroy(end));
  return 1e3 * milliseconds / callsPerRound;
}

double median(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return values[values.size() / 2];
}

/// Median microseconds, and the distance between the two results.
struct Result {
  double ours, cufft, copy, distance;
};

Result race(const Case &problem, Transform transform, int rounds) {
  bool isReal = transform == Transform::RealInput;
  size_t n = problem.points();
  size_t inReals = problem.batch * (isReal ? n : 2 * n);
  size_t outReals = problem.batch * 2 * (isReal ? n / 2 + 1 : n);
  DeviceArray in = upload(randomReals(inReals), inReals);
  DeviceArray out = allocate(outReals * sizeof(Real));
  DeviceArray scratch = allocate(problem.scratchBytes);
  Kernel *kernel = loadKernel(problem);
  Cufft library(problem, transform);

  Contestant ours = [&] {
    if (int status = kernel(out.get(), in.get(), scratch.get(), nullptr))
      throw std::runtime_error("our kernel returned CUresult " +
                               std::to_string(status));
  };
  Contestant cufft = [&] { library.run(out.get(), in.get()); };
  Contestant copy = [&] {
    check(cudaMemcpyAsync(out.get(), in.get(), inReals * sizeof(Real),
                          cudaMemcpyDeviceToDevice));
  };

  // Ours is first, so that the results also differ if it spoils its input.
  std::vector<Real> actual = resultOf(ours, out.get(), outReals);
  double distance =
      compare(actual, resultOf(cufft, out.get(), outReals), problem.batch);

  const Contestant contestants[] = {ours, cufft, copy};
  std::vector<double> times[3];
  for (int round = -warmUpRounds; round < rounds; ++round)
    for (int k = 0; k < 3; ++k) {
      double time = microsecondsOf(contestants[k]);
      if (round >= 0)
        times[k].push_back(time);
    }
  return {median(times[0]), median(times[1]), median(times[2]), distance};
}

//===----------------------------------------------------------------------===//
// The table
//===----------------------------------------------------------------------===//

void printMeans(const Group &group, const std::vector<Result> &results,
                bool isComplete) {
  auto meanRatio = [&](double Result::*over, double Result::*under) {
    double sum = 0;
    for (const Result &result : results)
      sum += std::log(result.*over / result.*under);
    return std::exp(sum / results.size());
  };
  double overCopy = meanRatio(&Result::ours, &Result::copy);
  double speedup = meanRatio(&Result::cufft, &Result::ours);
  std::string label = std::string(group.name) + ": geometric mean of " +
                      std::to_string(results.size());
  std::printf("%-62s %11.3f %10.3f %12.3f", label.c_str(), overCopy,
              meanRatio(&Result::cufft, &Result::copy), speedup);
  if (group.target > 0) {
    bool isCeiling = group.measure == Measure::OursOverCopy;
    bool isMet = isCeiling ? overCopy <= group.target : speedup >= group.target;
    std::printf("  target %s %g: %s",
                isCeiling ? "Spiral/copy <=" : "cuFFT/Spiral >=", group.target,
                isMet && isComplete ? "met" : "missed");
  }
  std::printf("\n");
}

/// Returns how many cases failed.
int raceGroup(const Group &group, const std::vector<Case> &cases, int rounds) {
  std::vector<Result> results;
  int failures = 0;
  for (const Case &problem : cases) {
    if (problem.group != group.name)
      continue;
    std::printf("%-26s %8zu ", problem.name.c_str(), problem.batch);
    try {
      Result result = race(problem, group.transform, rounds);
      std::printf("%8.1f %8.1f %8.1f %11.3f %10.3f %12.3f %9.1e\n", result.ours,
                  result.cufft, result.copy, result.ours / result.copy,
                  result.cufft / result.copy, result.cufft / result.ours,
                  result.distance);
      results.push_back(result);
    } catch (const std::runtime_error &error) {
      std::printf("FAILED: %s\n", error.what());
      ++failures;
      // Most errors can be cleared, but a fault lasts as long as the process.
      cudaGetLastError();
      if (cudaDeviceSynchronize() != cudaSuccess)
        throw std::runtime_error(
            "CUDA cannot go on; to skip the case, select '^(?!" + problem.name +
            "$)'");
    }
  }
  if (!results.empty())
    printMeans(group, results, !failures);
  if (!results.empty() || failures)
    std::printf("\n");
  return failures;
}

} // namespace

int main(int argc, char **argv) try {
  int rounds = argc > 1 ? std::atoi(argv[1]) : 0;
  if (rounds < 1 || argc > 3)
    throw std::runtime_error("the arguments are ROUNDS [REGEX]");
  // If a kernel hangs, the last line shows which.
  std::setvbuf(stdout, nullptr, _IONBF, 0);
  std::vector<Case> cases = readCases(std::regex(argc > 2 ? argv[2] : ""));
  describeDevice();
  std::printf("Microseconds for a batch, as medians of %d rounds\n\n", rounds);
  std::printf("%-26s %8s %8s %8s %8s %11s %10s %12s %9s\n", "case", "batch",
              "Spiral", "cuFFT", "copy", "Spiral/copy", "cuFFT/copy",
              "cuFFT/Spiral", "distance");
  int failures = 0;
  for (const Group &group : groups)
    failures += raceGroup(group, cases, rounds);
  if (failures)
    throw std::runtime_error(std::to_string(failures) + " of " +
                             std::to_string(cases.size()) + " cases failed");
  return EXIT_SUCCESS;
} catch (const std::exception &error) {
  std::fprintf(stderr, "error: %s\n", error.what());
  return EXIT_FAILURE;
}
