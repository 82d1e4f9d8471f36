//===- DeviceRuns.cpp - Building and running launchers --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Arrays.h"
#include "Execution/Device.h"
#include "Execution/Programs.h"

using namespace spiral;
using llvm::Error;
using llvm::Expected;

/// Compiles `source` to the file "output" of `folder`.
static Error compile(const TemporaryFolder &folder, StringRef source,
                     ArrayRef<StringRef> flags) {
  std::string compiler, input = folder / "launcher.c",
                        output = folder / "output";
  if (Error error = llvm::joinErrors(
          findProgram("CC", "cc",
                      "install a C compiler, name one in CC, or write a .c")
              .moveInto(compiler),
          writeContents(input, source)))
    return error;
  SmallVector<StringRef> command = {compiler, "-O1", "-fPIC", "-pthread",
                                    input,    "-o",  output};
  llvm::append_range(command, flags);
  return execute(command);
}

Expected<std::string> spiral::compileLauncher(StringRef source, bool isShared) {
  Expected<TemporaryFolder> folder = TemporaryFolder::create();
  if (!folder)
    return folder.takeError();
  if (Error error = isShared ? compile(*folder, source, {"-shared", "-ldl"})
                             : compile(*folder, source, {"-c"}))
    return error;
  return readContents(*folder / "output");
}

/// Runs the runner in `folder` on `arrays`, and reads the first one back.
template <typename T>
static Error applyRunner(const TemporaryFolder &folder,
                         const KernelInterface &interface,
                         ArrayRef<MutableArrayRef<T>> arrays) {
  std::string bytes, path = folder / "arrays";
  for (auto [array, reals] : llvm::zip_equal(interface.arrays, arrays))
    bytes.append(reinterpret_cast<const char *>(reals.data()),
                 array.spannedBytes());
  if (Error error = writeContents(path, bytes))
    return error;
  if (llvm::errorToBool(execute({folder / "output", "apply", path})))
    return llvm::createStringError("cannot run the kernel on this machine");
  if (Error error = readContents(path).moveInto(bytes))
    return error;
  bytes.copy(reinterpret_cast<char *>(arrays.front().data()),
             interface.arrays.front().spannedBytes());
  return Error::success();
}

Expected<ol::Signal> spiral::callOnDevice(const GPUProgram &program,
                                          StringRef launcher,
                                          ArrayRef<ol::Signal> inputs) {
  Expected<TemporaryFolder> folder = TemporaryFolder::create();
  if (!folder)
    return folder.takeError();
  std::string runner;
  llvm::raw_string_ostream os(runner);
  exportRunner(program, os);
  if (Error error = writeContents(*folder / "kernel.c", launcher))
    return error;
  if (Error error =
          compile(*folder, runner, {"-DKERNEL=\"kernel.c\"", "-ldl", "-lm"}))
    return error;

  std::string fault;
  ol::Signal output =
      withCType(program.interface.arrays.front().real, [&]<typename T>(T) {
        return callOnArrays<T>(program.interface, inputs, [&](auto arrays) {
          fault = llvm::toString(
              applyRunner<T>(*folder, program.interface, arrays));
        });
      });
  if (!fault.empty())
    return llvm::createStringError(fault);
  return output;
}
