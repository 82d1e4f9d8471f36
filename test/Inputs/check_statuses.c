// Checks what the two-rank kernel of DFT(16) in distributed.h returns, on 4
// ranks.

#include "distributed.h"

#include <stdio.h>

#define EXPECT(condition) (faults += !(condition) && puts(#condition))

int main(int argc, char **argv) {
  double in[16] = {0}, out[16] = {0};
  int faults = 0, rank;
  EXPECT(distributed(out, in, MPI_COMM_WORLD) == MPI_ERR_OTHER);
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  out[0] = 7;
  EXPECT(distributed(out, in, MPI_COMM_WORLD) == MPI_ERR_COMM);
  EXPECT(distributed(out, in, MPI_COMM_SELF) == MPI_ERR_COMM);
  EXPECT(distributed(out, in, MPI_COMM_NULL) == MPI_ERR_COMM);
  EXPECT(out[0] == 7);

  // Each pair transforms an impulse of its own, past a receive for any message.
  MPI_Comm pair;
  MPI_Request pending;
  MPI_Comm_split(MPI_COMM_WORLD, rank % 2, rank, &pair);
  MPI_Irecv(&argc, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, pair, &pending);
  in[0] = rank < 2 ? 1 + rank : 0;
  double scratch[1 + distributed_SCRATCH_BYTES / sizeof(double)];
  EXPECT(distributed_with_scratch(out, in, scratch, pair) == MPI_SUCCESS);
  EXPECT(out[14] == 1 + rank % 2 && out[15] == 0);
  MPI_Cancel(&pending);
  MPI_Wait(&pending, MPI_STATUS_IGNORE);
  MPI_Finalize();
  EXPECT(distributed(out, in, MPI_COMM_WORLD) == MPI_ERR_OTHER);
  return faults;
}
