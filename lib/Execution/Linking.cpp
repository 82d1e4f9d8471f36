//===- Linking.cpp - Runs the linker and the MPI compiler -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Execution/Backend.h"

#include "Execution/Programs.h"
#include "llvm/Target/TargetMachine.h"

using namespace spiral;
using llvm::createStringError;
using llvm::Error;
using llvm::Expected;

Expected<std::string> Backend::link(StringRef object,
                                    const KernelInterface &kernel,
                                    StringRef entryPoints,
                                    bool isShared) const {
  if (kernel.ranks && !isHostSystem())
    return createStringError("a distributed kernel for another system needs "
                             "that one's MPI; write a .c instead");
  if (!machine->getTargetTriple().isOSBinFormatELF())
    return createStringError("a .so needs an ELF target; write a .o instead");
  Expected<TemporaryFolder> folder = TemporaryFolder::create();
  if (!folder)
    return folder.takeError();
  std::string code = *folder / "kernel.o", source = *folder / "entry.c",
              output = *folder / "output";
  std::string program = SPIRAL_LINKER;
  if (Error error = llvm::joinErrors(writeContents(code, object),
                                     writeContents(source, entryPoints)))
    return error;
  SmallVector<StringRef> command = {program, "-shared", "--threads=1", "-z",
                                    "noexecstack"};
  if (kernel.ranks) {
    if (Error error =
            findProgram(
                "MPICC", "mpicc",
                "install MPI, name its C compiler in MPICC, or write a .c")
                .moveInto(program))
      return error;
    command = {program, "-O1", "-fPIC", isShared ? "-shared" : "-c", source};
  }
  // An object file leaves the libraries to its user.
  std::string entry = source + ".o";
  if (!isShared) {
    command.append({"-o", entry});
    if (Error error = execute(command))
      return error;
    command = {SPIRAL_LINKER, "-r", entry};
  }
  command.append({code, "-o", output});
  if (isShared && kernel.threads > 1 && isHostSystem())
    command.push_back(SPIRAL_OPENMP);
  if (Error error = execute(command))
    return error;
  return readContents(output);
}
