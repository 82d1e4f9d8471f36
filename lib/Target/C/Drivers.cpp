//===- Drivers.cpp - What launchers say to each GPU driver ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Drivers.h"

using namespace spiral;

/// CUDA and HIP agree on memory and on launches.
constexpr StringRef withPointers = R"(
static int $_allocate(struct $_place place, size_t bytes, void **buffer) {
  (void)place;
  return $_driver.allocate(buffer, bytes);
}

static int $_borrow(struct $_place place, size_t bytes, void *stream,
                    void **buffer) {
  (void)place;
  return $_driver.borrow(buffer, bytes, stream);
}

static int $_give_back(void *buffer, void *stream) {
  return $_driver.give_back(buffer, stream);
}

static int $_start(void *kernel, const struct $_launch *launch,
                   void **arguments, void *stream) {
  return $_driver.launch(kernel, launch->blocks, 1, 1, launch->threads, 1, 1,
                         launch->shared, stream, arguments, 0);
}
)";

constexpr DriverText cuda = {
    "void *",
    R"( * The pointers are to device memory. It enqueues its work on `stream`, a
 * CUstream or cudaStream_t, in that stream's context; or if that is null, in the
 * current one. It returns a CUresult, which is 0 for success and 100 without a
 * driver.
)",
    R"(static struct {
  int (*get_context)(void *, void **);
  int (*get_id)(void *, unsigned long long *);
  int (*push)(void *);
  int (*pop)(void **);
  int (*load)(void **, const void *);
  int (*get_function)(void **, void *, const char *);
  int (*set_attribute)(void *, int, int);
  int (*allocate)(void **, size_t);
  int (*borrow)(void **, size_t, void *);
  int (*give_back)(void *, void *);
  int (*launch)(void *, unsigned, unsigned, unsigned, unsigned, unsigned,
                unsigned, unsigned, void *, void **, void **);
  int (*wait)(void *);
} $_driver;

static const char $_library[] = "libcuda.so.1", *const $_symbols[] = {
    "cuStreamGetCtx",     "cuCtxGetId",       "cuCtxPushCurrent_v2",
    "cuCtxPopCurrent_v2", "cuModuleLoadData", "cuModuleGetFunction",
    "cuFuncSetAttribute", "cuMemAlloc_v2",    "cuMemAllocAsync",
    "cuMemFreeAsync",     "cuLaunchKernel",   "cuStreamSynchronize"};
enum { $_no_driver = 100, $_no_memory = 2 };

/* A new context may have the address of an old one, but never its id. */
static int $_enter(void *stream, struct $_place *place) {
  int status = $_driver.get_context(stream, &place->context);
  if (!status)
    status = $_driver.get_id(place->context, &place->id);
  return status ? status : $_driver.push(place->context);
}

static void $_leave(struct $_place place) { $_driver.pop(&place.context); }

static int $_load(struct $_place place, void **module) {
  (void)place;
  return $_driver.load(module, $_code);
}

static int $_find(void *module, const char *name, unsigned shared,
                  void **kernel) {
  enum { max_dynamic_shared_size_bytes = 8 };
  int status = $_driver.get_function(kernel, module, name);
  return status ? status
                : $_driver.set_attribute(*kernel, max_dynamic_shared_size_bytes,
                                         (int)shared);
}
)",
    withPointers,
    R"(static int $_open_stream(void **stream) {
  void *context;
  int device;
  (void)stream;
  CALL("cuInit", (unsigned), (0));
  CALL("cuDeviceGet", (int *, int), (&device, 0));
  CALL("cuDevicePrimaryCtxRetain", (void **, int), (&context, device));
  CALL("cuCtxSetCurrent", (void *), (context));
  return 0;
}

static int $_copy(void *device, void *host, size_t bytes, int up, void *stream) {
  (void)stream;
  CALL(up ? "cuMemcpyHtoD_v2" : "cuMemcpyDtoH_v2", (void *, void *, size_t),
       (up ? device : host, up ? host : device, bytes));
  return 0;
}
)"};

constexpr DriverText hip = {
    "void *",
    R"( * The pointers are to device memory. It enqueues its work on `stream`, a
 * hipStream_t of the current device, or null. It returns a hipError_t, which is
 * 0 for success and 100 without a driver.
)",
    R"(static struct {
  int (*get_device)(int *);
  int (*load)(void **, const void *);
  int (*get_function)(void **, void *, const char *);
  int (*allocate)(void **, size_t);
  int (*borrow)(void **, size_t, void *);
  int (*give_back)(void *, void *);
  int (*launch)(void *, unsigned, unsigned, unsigned, unsigned, unsigned,
                unsigned, unsigned, void *, void **, void **);
  int (*wait)(void *);
} $_driver;

static const char $_library[] = "libamdhip64.so", *const $_symbols[] = {
    "hipGetDevice",          "hipModuleLoadData",   "hipModuleGetFunction",
    "hipMalloc",             "hipMallocAsync",      "hipFreeAsync",
    "hipModuleLaunchKernel", "hipStreamSynchronize"};
enum { $_no_driver = 100, $_no_memory = 2 };

static int $_enter(void *stream, struct $_place *place) {
  int device = 0, status = $_driver.get_device(&device);
  (void)stream;
  place->id = (unsigned long long)device;
  return status;
}

static void $_leave(struct $_place place) { (void)place; }

static int $_load(struct $_place place, void **module) {
  (void)place;
  return $_driver.load(module, $_code);
}

static int $_find(void *module, const char *name, unsigned shared,
                  void **kernel) {
  (void)shared;
  return $_driver.get_function(kernel, module, name);
}
)",
    withPointers,
    R"(static int $_open_stream(void **stream) {
  (void)stream;
  CALL("hipInit", (unsigned), (0));
  return 0;
}

static int $_copy(void *device, void *host, size_t bytes, int up, void *stream) {
  (void)stream;
  CALL(up ? "hipMemcpyHtoD" : "hipMemcpyDtoH", (void *, void *, size_t),
       (up ? device : host, up ? host : device, bytes));
  return 0;
}
)"};

constexpr DriverText openCL = {
    "struct _cl_command_queue *",
    R"( * The arrays are of type cl_mem. It enqueues its work on the cl_command_queue
 * `stream`, after all that is in it and before all that follows. It returns an
 * OpenCL status, which is 0 for success and -1001 without a driver.
)",
    R"(static struct {
  int (*get_info)(void *, unsigned, size_t, void *, size_t *);
  void *(*create_program)(void *, unsigned, const char **, const size_t *, int *);
  int (*build)(void *, unsigned, void *const *, const char *, void (*)(void),
               void *);
  int (*release_program)(void *);
  void *(*create_kernel)(void *, const char *, int *);
  void *(*create_buffer)(void *, uint64_t, size_t, void *, int *);
  int (*release_buffer)(void *);
  int (*set_argument)(void *, unsigned, size_t, const void *);
  int (*launch)(void *, void *, unsigned, const size_t *, const size_t *,
                const size_t *, unsigned, const void *, void *);
  int (*barrier)(void *, unsigned, const void *, void *);
  int (*wait)(void *);
} $_driver;

static const char $_library[] = "libOpenCL.so.1", *const $_symbols[] = {
    "clGetCommandQueueInfo",        "clCreateProgramWithSource",
    "clBuildProgram",               "clReleaseProgram",
    "clCreateKernel",               "clCreateBuffer",
    "clReleaseMemObject",           "clSetKernelArg",
    "clEnqueueNDRangeKernel",       "clEnqueueBarrierWithWaitList",
    "clFinish"};
enum { $_no_driver = -1001, $_no_memory = -6 };

/* A program keeps its context alive, so no other gets that address. */
static int $_enter(void *stream, struct $_place *place) {
  enum { queue_context = 0x1090, queue_device = 0x1091 };
  void *device = 0;
  int status = $_driver.get_info(stream, queue_context, sizeof place->context,
                                 &place->context, 0);
  if (!status)
    status = $_driver.get_info(stream, queue_device, sizeof device, &device, 0);
  place->id = (uintptr_t)device;
  return status ? status : $_driver.barrier(stream, 0, 0, 0);
}

static void $_leave(struct $_place place) { (void)place; }

static int $_load(struct $_place place, void **module) {
  const char *source = $_code;
  void *device = (void *)(uintptr_t)place.id;
  int status;
  *module = $_driver.create_program(place.context, 1, &source, 0, &status);
  if (!status && (status = $_driver.build(*module, 1, &device, "", 0, 0))) {
    $_driver.release_program(*module);
    *module = 0;
  }
  return status;
}

static int $_find(void *module, const char *name, unsigned shared,
                  void **kernel) {
  int status;
  (void)shared;
  *kernel = $_driver.create_kernel(module, name, &status);
  return status;
}
)",
    R"(
static int $_allocate(struct $_place place, size_t bytes, void **buffer) {
  enum { read_write = 1 };
  int status;
  *buffer = $_driver.create_buffer(place.context, read_write, bytes, 0, &status);
  return status;
}

static int $_borrow(struct $_place place, size_t bytes, void *stream,
                    void **buffer) {
  (void)stream;
  return $_allocate(place, bytes, buffer);
}

/* The buffer lasts until the launches that use it have ended. */
static int $_give_back(void *buffer, void *stream) {
  (void)stream;
  return $_driver.release_buffer(buffer);
}

/* A kernel holds its arguments, so only one thread at a time may set them. */
static int $_start(void *kernel, const struct $_launch *launch,
                   void **arguments, void *stream) {
  static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
  size_t threads = launch->threads, all = threads * launch->blocks;
  int status = 0;
  pthread_mutex_lock(&lock);
  for (unsigned n = 0; n < launch->arguments && !status; ++n)
    status = $_driver.set_argument(kernel, n, sizeof(void *), arguments[n]);
  if (!status)
    status = $_driver.launch(stream, kernel, 1, 0, &all, &threads, 0, 0, 0);
  pthread_mutex_unlock(&lock);
  return status ? status : $_driver.barrier(stream, 0, 0, 0);
}
)",
    R"(/* On the first GPU, or else on the first device of any kind. */
static int $_open_stream(void **stream) {
  enum { most = 16, gpu = 4 };
  void *platforms[most], *device = 0, *context;
  void *(*create_context)(void *, unsigned, void **, void *, void *, int *);
  void *(*create_queue)(void *, void *, uint64_t, int *);
  int (*list)(void *, uint64_t, unsigned, void **, unsigned *);
  unsigned count;
  int status;
  CALL("clGetPlatformIDs", (unsigned, void **, unsigned *),
       (most, platforms, &count));
  $_look_up(&list, "clGetDeviceIDs");
  $_look_up(&create_context, "clCreateContext");
  $_look_up(&create_queue, "clCreateCommandQueue");
  for (int any = 0; any < 2; ++any)
    for (unsigned n = 0; n < count && n < most && !device; ++n)
      list(platforms[n], any ? 0xFFFFFFFF : gpu, 1, &device, 0);
  context = create_context(0, 1, &device, 0, 0, &status);
  if (!status)
    *stream = create_queue(context, device, 0, &status);
  return status;
}

static int $_copy(void *device, void *host, size_t bytes, int up, void *stream) {
  CALL(up ? "clEnqueueWriteBuffer" : "clEnqueueReadBuffer",
       (void *, void *, unsigned, size_t, size_t, void *, unsigned, void *, void *),
       (stream, device, 1, 0, bytes, host, 0, 0, 0));
  return 0;
}
)"};

const DriverText &DriverText::of(GPUDriver driver) {
  return driver == GPUDriver::CUDA  ? cuda
         : driver == GPUDriver::HIP ? hip
                                    : openCL;
}
