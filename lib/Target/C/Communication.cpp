//===- Communication.cpp - The C through which a kernel uses MPI ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Interface.h"
#include "Target/C/Export.h"

#include "llvm/Support/FormatVariadic.h"

using namespace spiral;
using llvm::formatv;

// In each text, {0} is the name of the kernel.

constexpr const char *job = R"(#include <limits.h>
#include <mpi.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

struct {0}_job {{
  long rank;
  MPI_Comm comm;
  int status;
};

)";

constexpr const char *groups =
    R"(static int {0}_forget(MPI_Comm comm, int key, void *group, void *state) {{
  int status = MPI_Comm_free((MPI_Comm *)group);
  (void)comm, (void)key, (void)state;
  free(group);
  return status;
}

/* Finds the row or the column of this rank, which the communicator keeps. */
static int {0}_group(const struct {0}_job *job, long size, long stride,
    MPI_Comm *group) {{
  static int keys[2] = {{MPI_KEYVAL_INVALID, MPI_KEYVAL_INVALID};
  int *key = &keys[stride > 1], own = __atomic_load_n(key, __ATOMIC_ACQUIRE);
  int none = MPI_KEYVAL_INVALID, isKept = 0, status;
  MPI_Comm *kept;
  if (own == none) {{
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, {0}_forget, &own, 0);
    if (!__atomic_compare_exchange_n(key, &none, own, 0, __ATOMIC_ACQ_REL,
                                     __ATOMIC_ACQUIRE))
      own = none;
  }
  status = MPI_Comm_get_attr(job->comm, own, &kept, &isKept);
  if (status == MPI_SUCCESS && !isKept) {{
    long first = job->rank - job->rank / stride % size * stride;
    if (!(kept = (MPI_Comm *)malloc(sizeof *kept)))
      return MPI_ERR_NO_MEM;
    status = MPI_Comm_split(job->comm, (int)first, (int)job->rank, kept);
    if (status == MPI_SUCCESS)
      status = MPI_Comm_set_attr(job->comm, own, kept);
    else
      free(kept);
  }
  if (status == MPI_SUCCESS)
    *group = *kept;
  return status;
}

)";

/// {1} is the type of a real in C and {2} in MPI, {3} the linkage of the
/// exchange, and {4} the statement that finds its group.
constexpr const char *exchange = R"(#ifndef {0}_MAX_COUNT
#define {0}_MAX_COUNT INT_MAX
#endif

/* `count` of `part`, `stride` bytes apart, though MPI counts with an int. */
static MPI_Datatype {0}_repeat(MPI_Datatype part, long count, long stride) {{
  const long most = {0}_MAX_COUNT;
  MPI_Datatype whole, chunk, parts[2];
  MPI_Aint offsets[2] = {{0, count / most * most * stride};
  int ones[2] = {{1, 1};
  if (count <= most) {{
    MPI_Type_create_hvector((int)count, 1, stride, part, &whole);
    return whole;
  }
  chunk = {0}_repeat(part, most, stride);
  parts[0] = {0}_repeat(chunk, count / most, most * stride);
  parts[1] = {0}_repeat(part, count % most, stride);
  MPI_Type_create_struct(2, ones, offsets, parts, &whole);
  MPI_Type_free(&chunk);
  MPI_Type_free(&parts[0]);
  MPI_Type_free(&parts[1]);
  return whole;
}

/* A message of so many reals, whose runs alternate with those of the others. */
static MPI_Datatype {0}_message(long reals, long run, long group) {{
  long bytes = run * (long)sizeof({1});
  MPI_Datatype one = {0}_repeat({2}, run, sizeof({1}));
  MPI_Datatype all = {0}_repeat(one, reals / run, group * bytes), message;
  MPI_Type_create_resized(all, 0, bytes, &message);
  MPI_Type_commit(&message);
  MPI_Type_free(&one);
  MPI_Type_free(&all);
  return message;
}

{3}void {0}_exchange(struct {0}_job *job, {1} *target, const {1} *source,
    long group, long stride, long reals, long send, long receive) {{
  MPI_Comm comm = job->comm;
  MPI_Datatype sent = {0}_message(reals, send, group);
  MPI_Datatype received = {0}_message(reals, receive, group);
  {4}
  if (job->status == MPI_SUCCESS)
    job->status = MPI_Alltoall(source, 1, sent, target, 1, received, comm);
  MPI_Type_free(&sent);
  MPI_Type_free(&received);
}

)";

/// {1} is the signature, {2} the number of ranks, and {3} the end of the call.
constexpr const char *entry = R"(
{1} {{
  struct {0}_job state = {{0, comm, MPI_SUCCESS};
  int hasBegun, hasEnded, isInter, ranks, rank;
  MPI_Initialized(&hasBegun);
  MPI_Finalized(&hasEnded);
  if (!hasBegun || hasEnded)
    return MPI_ERR_OTHER;
  if (comm == MPI_COMM_NULL || MPI_Comm_test_inter(comm, &isInter) || isInter ||
      MPI_Comm_size(comm, &ranks) || ranks != {2} || MPI_Comm_rank(comm, &rank))
    return MPI_ERR_COMM;
  state.rank = rank;
  {0}_on_rank(out, in, &state{3}
  return state.status;
}
)";

void spiral::printCommunication(const KernelInterface &kernel,
                                StringRef linkage, raw_ostream &os) {
  os << formatv(job, kernel.name);
  if (!kernel.communicates)
    return;
  std::string findGroup = "(void)stride;";
  if (kernel.hasGroups) {
    os << formatv(groups, kernel.name);
    findGroup =
        formatv("if (job->status == MPI_SUCCESS && group != {1})\n"
                "    job->status = {0}_group(job, group, stride, &comm);",
                kernel.name, kernel.ranks);
  }
  Type real = kernel.arrays.front().real;
  os << formatv(exchange, kernel.name, getCType(real),
                "MPI_" + getCType(real).upper(), linkage, findGroup);
}

void spiral::printRankEntry(const KernelInterface &kernel, raw_ostream &os) {
  os << formatv(entry, kernel.name, getCSignature(kernel, /*withScratch=*/true),
                kernel.ranks,
                kernel.scratchBytes ? ", scratch);" : ");\n  (void)scratch;");
}

void spiral::exportEntryPoints(const KernelInterface &kernel, raw_ostream &os) {
  constexpr StringLiteral hidden = "__attribute__((visibility(\"hidden\")))\n";
  printCommunication(kernel, hidden, os);
  os << hidden << getBodySignature(kernel) << ";\n";
  printOtherEntries(kernel, os);
}
