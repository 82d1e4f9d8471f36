//===- Linking.cpp - Runs the linker and the MPI compiler -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Execution/Backend.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"
#include "llvm/Target/TargetMachine.h"

using namespace spiral;
using llvm::createStringError;
using llvm::Error;
using llvm::Expected;

static Error writeFile(StringRef path, StringRef contents) {
  return llvm::writeToOutput(path, [&](raw_ostream &os) {
    os << contents;
    return Error::success();
  });
}

static Error execute(ArrayRef<StringRef> command) {
  std::string reason;
  if (llvm::sys::ExecuteAndWait(command.front(), command, std::nullopt, {}, 0,
                                0, &reason) == 0)
    return Error::success();
  return createStringError(command.front() + " failed" +
                           (reason.empty() ? "" : ": ") + reason);
}

static Expected<std::string> findMPICompiler() {
  std::string name = llvm::sys::Process::GetEnv("MPICC").value_or("");
  name = name.empty() ? "mpicc" : name;
  if (auto path = llvm::sys::findProgramByName(name))
    return *path;
  return createStringError(
      "cannot find '" + name +
      "'; install MPI, name its C compiler in MPICC, or write a .c");
}

Expected<std::string> Backend::link(StringRef object,
                                    const KernelInterface &kernel,
                                    StringRef entryPoints,
                                    bool isShared) const {
  if (kernel.ranks && !isHostSystem())
    return createStringError("a distributed kernel for another system needs "
                             "that one's MPI; write a .c instead");
  if (!machine->getTargetTriple().isOSBinFormatELF())
    return createStringError("a .so needs an ELF target; write a .o instead");
  SmallString<128> folder;
  if (std::error_code code =
          llvm::sys::fs::createUniqueDirectory("spiral", folder))
    return createStringError("cannot create a temporary file: " +
                             code.message());
  llvm::scope_exit remove(
      [&] { std::ignore = llvm::sys::fs::remove_directories(folder); });
  std::string code = (folder + "/kernel.o").str(),
              source = (folder + "/entry.c").str(),
              output = (folder + "/output").str();

  std::string program = SPIRAL_LINKER;
  if (Error error = llvm::joinErrors(writeFile(code, object),
                                     writeFile(source, entryPoints)))
    return error;
  SmallVector<StringRef> command = {program, "-shared", "--threads=1", "-z",
                                    "noexecstack"};
  if (kernel.ranks) {
    if (Error error = findMPICompiler().moveInto(program))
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
  auto linked = llvm::MemoryBuffer::getFile(output);
  if (!linked)
    return llvm::createFileError(output, linked.getError());
  return (*linked)->getBuffer().str();
}
