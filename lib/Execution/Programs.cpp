//===- Programs.cpp - Running other programs ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Execution/Programs.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"

using namespace spiral;
using llvm::createStringError;
using llvm::Error;
using llvm::Expected;

Expected<TemporaryFolder> TemporaryFolder::create() {
  SmallString<128> path;
  if (std::error_code code =
          llvm::sys::fs::createUniqueDirectory("spiral", path))
    return createStringError("cannot create a temporary file: " +
                             code.message());
  return TemporaryFolder(path);
}

TemporaryFolder::~TemporaryFolder() {
  if (!path.empty())
    std::ignore = llvm::sys::fs::remove_directories(path);
}

Error spiral::writeContents(StringRef path, StringRef contents) {
  return llvm::writeToOutput(path, [&](raw_ostream &os) {
    os << contents;
    return Error::success();
  });
}

Expected<std::string> spiral::readContents(StringRef path) {
  auto file = llvm::MemoryBuffer::getFile(path);
  if (!file)
    return llvm::createFileError(path, file.getError());
  return (*file)->getBuffer().str();
}

Error spiral::execute(ArrayRef<StringRef> command, unsigned mostSeconds) {
  std::string reason;
  if (llvm::sys::ExecuteAndWait(command.front(), command, std::nullopt, {},
                                mostSeconds, 0, &reason) == 0)
    return Error::success();
  return createStringError(command.front() + " failed" +
                           (reason.empty() ? "" : ": ") + reason);
}

Expected<std::string> spiral::findProgram(StringRef variable, StringRef usual,
                                          StringRef advice) {
  std::string name = llvm::sys::Process::GetEnv(variable).value_or("");
  name = name.empty() ? usual.str() : name;
  if (auto path = llvm::sys::findProgramByName(name))
    return *path;
  return createStringError("cannot find '" + name + "'; " + advice);
}
