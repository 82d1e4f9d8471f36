// Runs distributed kernels on blocks from files. For each FOLDER that is named,
// rank r calls `kernel` in FOLDER/kernel.so on FOLDER/in<r>, and overwrites
// FOLDER/out<r>. If there is no such input, it works in place on the output.

#include <dlfcn.h>
#include <fcntl.h>
#include <mpi.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

typedef int Kernel(void *out, const void *in, MPI_Comm comm);

static void *map(const char *folder, const char *name, int rank, int access) {
  char path[4096];
  snprintf(path, sizeof path, "%s/%s%d", folder, name, rank);
  int file = open(path, O_RDWR);
  if (file < 0)
    return 0;
  void *block = mmap(0, lseek(file, 0, SEEK_END), access, MAP_SHARED, file, 0);
  close(file);
  return block;
}

static int run(const char *folder, int rank, MPI_Comm comm) {
  char path[4096];
  snprintf(path, sizeof path, "%s/kernel.so", folder);
  Kernel *kernel = (Kernel *)dlsym(dlopen(path, RTLD_NOW), "kernel");
  void *out = map(folder, "out", rank, PROT_READ | PROT_WRITE);
  const void *in = map(folder, "in", rank, PROT_READ);
  return kernel(out, in ? in : out, comm);
}

int main(int argc, char **argv) {
  int provided, rank, status = MPI_SUCCESS;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  for (int n = 1; n < argc && status == MPI_SUCCESS; ++n)
    status = run(argv[n], rank, MPI_COMM_WORLD);
  MPI_Finalize();
  return status;
}
