// A mock of libcuda.so.1, which passes each call to device.py in a helper
// process. As on a GPU, the host cannot dereference device pointers. driver.py
// builds it, and defines PYTHON and DEVICE_SCRIPT. Each call reads:
//
//   MOCK_CUDA_FAIL=FUNCTION:STATUS  That function only returns that status.
//   MOCK_CUDA_LOG=FILE              Each launch appends a line of JSON.

#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier)
#include <fcntl.h>
#include <inttypes.h>
#include <pthread.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#ifndef PYTHON
#define PYTHON "/usr/bin/python3"
#define DEVICE_SCRIPT "device.py"
#endif

typedef int CUresult, CUdevice;
typedef unsigned long long CUdeviceptr;
typedef void *CUcontext, *CUstream, *CUmodule, *CUfunction;

enum { InvalidValue = 1, NotSupported = 801, MostParameters = 512 };

struct Call {
  const uint64_t *arguments;
  size_t argumentCount;
  const void *sent;
  size_t sentBytes;
  // Where the reply's 64-bit value goes, and its bytes.
  void *value, *received;
  size_t mostReceived;
};

#define ARGUMENTS(...)                                                         \
  .arguments = (uint64_t[]){__VA_ARGS__},                                      \
  .argumentCount = sizeof((uint64_t[]){__VA_ARGS__}) / sizeof(uint64_t)
#define FORWARD(...) forward(__func__, (struct Call){__VA_ARGS__})

static FILE *requests, *replies;

static void require(int condition, const char *what) {
  if (!condition) {
    fprintf(stderr, "mock CUDA: cannot %s\n", what);
    abort();
  }
}

// The helper ends when this process does, and with it the pipe of requests.
static void startHelper(void) {
  char *words[] = {PYTHON, "-B", DEVICE_SCRIPT, NULL};
  int down[2], up[2];
  pid_t helper;
  posix_spawn_file_actions_t actions;
  require(!pipe2(down, O_CLOEXEC) && !pipe2(up, O_CLOEXEC), "open pipes");
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, down[0], STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, up[1], STDOUT_FILENO);
  require(!posix_spawn(&helper, PYTHON, &actions, NULL, words, environ),
          "start the helper");
  posix_spawn_file_actions_destroy(&actions);
  close(down[0]);
  close(up[1]);
  requests = fdopen(down[1], "w");
  replies = fdopen(up[0], "r");
}

static void receive(void *into, size_t bytes) {
  require(!bytes || fread(into, bytes, 1, replies), "hear from the helper");
}

static CUresult injectedFailure(const char *name) {
  const char *failure = getenv("MOCK_CUDA_FAIL");
  size_t length = strlen(name);
  return failure && !strncmp(failure, name, length) && failure[length] == ':'
             ? (CUresult)strtol(failure + length + 1, NULL, 10)
             : 0;
}

static CUresult forward(const char *name, struct Call call) {
  static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
  // Unlike a pthread_t, this number never passes to a later thread.
  static _Thread_local unsigned thread;
  static unsigned threads;
  struct {
    uint64_t status, value, bytes;
  } reply = {injectedFailure(name), 0, 0};
  if (reply.status)
    return (CUresult)reply.status;

  pthread_mutex_lock(&lock);
  if (!requests)
    startHelper();
  if (!thread)
    thread = ++threads;
  fprintf(requests, "%s %u %zu", name, thread, call.sentBytes);
  for (size_t n = 0; n < call.argumentCount; ++n)
    fprintf(requests, " %" PRIu64, call.arguments[n]);
  fputc('\n', requests);
  if (call.sentBytes)
    fwrite(call.sent, call.sentBytes, 1, requests);
  fflush(requests);

  receive(&reply, sizeof reply);
  if (reply.status) {
    char reason[reply.bytes + 1];
    receive(reason, reply.bytes);
    reason[reply.bytes] = 0;
    fprintf(stderr, "mock CUDA: %s: %s\n", name, reason);
  } else {
    require(reply.bytes <= call.mostReceived, "hold the reply");
    receive(call.received, reply.bytes);
    if (call.value)
      memcpy(call.value, &reply.value, sizeof reply.value);
  }
  pthread_mutex_unlock(&lock);
  return (CUresult)reply.status;
}

// Not of the real API: how many calls of a function have succeeded.
uint64_t mockSuccesses(const char *name) {
  uint64_t count = 0;
  FORWARD(.sent = name, .sentBytes = strlen(name), .value = &count);
  return count;
}

// NOLINTBEGIN(readability-identifier-naming)

CUresult cuInit(unsigned flags) { return FORWARD(ARGUMENTS(flags)); }

CUresult cuDeviceGet(CUdevice *device, int ordinal) {
  *device = 0;
  return FORWARD(ARGUMENTS(ordinal));
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice device) {
  return FORWARD(ARGUMENTS(device), .value = (void *)context);
}

CUresult cuCtxCreate_v2(CUcontext *context, unsigned flags, CUdevice device) {
  return FORWARD(ARGUMENTS(flags, device), .value = (void *)context);
}

CUresult cuCtxDestroy_v2(CUcontext context) {
  return FORWARD(ARGUMENTS((uintptr_t)context));
}

CUresult cuCtxGetCurrent(CUcontext *context) {
  return FORWARD(.value = (void *)context);
}

CUresult cuCtxSetCurrent(CUcontext context) {
  return FORWARD(ARGUMENTS((uintptr_t)context));
}

CUresult cuCtxPushCurrent_v2(CUcontext context) {
  return FORWARD(ARGUMENTS((uintptr_t)context));
}

CUresult cuCtxPopCurrent_v2(CUcontext *context) {
  return FORWARD(.value = (void *)context);
}

CUresult cuCtxGetId(CUcontext context, unsigned long long *id) {
  return FORWARD(ARGUMENTS((uintptr_t)context), .value = id);
}

CUresult cuStreamCreate(CUstream *stream, unsigned flags) {
  return FORWARD(ARGUMENTS(flags), .value = (void *)stream);
}

CUresult cuStreamDestroy_v2(CUstream stream) {
  return FORWARD(ARGUMENTS((uintptr_t)stream));
}

CUresult cuStreamGetCtx(CUstream stream, CUcontext *context) {
  return FORWARD(ARGUMENTS((uintptr_t)stream), .value = (void *)context);
}

CUresult cuStreamSynchronize(CUstream stream) {
  return FORWARD(ARGUMENTS((uintptr_t)stream));
}

CUresult cuMemAlloc_v2(CUdeviceptr *pointer, size_t bytes) {
  return FORWARD(ARGUMENTS(bytes), .value = pointer);
}

CUresult cuMemFree_v2(CUdeviceptr pointer) {
  return FORWARD(ARGUMENTS(pointer));
}

CUresult cuMemAllocAsync(CUdeviceptr *pointer, size_t bytes, CUstream stream) {
  return FORWARD(ARGUMENTS(bytes, (uintptr_t)stream), .value = pointer);
}

CUresult cuMemFreeAsync(CUdeviceptr pointer, CUstream stream) {
  return FORWARD(ARGUMENTS(pointer, (uintptr_t)stream));
}

CUresult cuMemcpyHtoD_v2(CUdeviceptr to, const void *from, size_t bytes) {
  return FORWARD(ARGUMENTS(to), .sent = from, .sentBytes = bytes);
}

CUresult cuMemcpyDtoH_v2(void *to, CUdeviceptr from, size_t bytes) {
  return FORWARD(ARGUMENTS(from, bytes), .received = to, .mostReceived = bytes);
}

CUresult cuModuleLoadData(CUmodule *module, const void *image) {
  return FORWARD(.sent = image, .sentBytes = strlen(image),
                 .value = (void *)module);
}

CUresult cuModuleGetFunction(CUfunction *function, CUmodule module,
                             const char *name) {
  return FORWARD(ARGUMENTS((uintptr_t)module), .sent = name,
                 .sentBytes = strlen(name), .value = (void *)function);
}

CUresult cuFuncSetAttribute(CUfunction function, int attribute, int value) {
  return FORWARD(ARGUMENTS((uintptr_t)function, attribute, value));
}

CUresult cuLaunchKernel(CUfunction function, unsigned gridX, unsigned gridY,
                        unsigned gridZ, unsigned blockX, unsigned blockY,
                        unsigned blockZ, unsigned sharedBytes, CUstream stream,
                        void **parameters, void **extra) {
  if (extra)
    return parameters ? InvalidValue : NotSupported;
  unsigned char sizes[MostParameters + 1] = {0};
  forward("parameterSizes",
          (struct Call){ARGUMENTS((uintptr_t)function), .received = sizes,
                        .mostReceived = MostParameters});
  uint64_t values[MostParameters] = {0};
  size_t count = 0;
  for (; parameters && sizes[count]; ++count)
    memcpy(&values[count], parameters[count], sizes[count]);

  char counts[4096] = {0};
  CUresult status =
      FORWARD(ARGUMENTS((uintptr_t)function, sharedBytes, (uintptr_t)stream,
                        gridX, gridY, gridZ, blockX, blockY, blockZ),
              .sent = values, .sentBytes = count * sizeof *values,
              .received = counts, .mostReceived = sizeof counts - 1);
  const char *path = getenv("MOCK_CUDA_LOG");
  if (path && !status) {
    FILE *log = fopen(path, "a");
    require(log && fprintf(log, "%s\n", counts) > 0 && !fclose(log),
            "write the log");
  }
  return status;
}

// NOLINTEND(readability-identifier-naming)
