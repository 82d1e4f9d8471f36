//===- Files.cpp - Reading inputs and writing outputs ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Support/Files.h"

#include "mlir/Bytecode/BytecodeReader.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace spiral;
using llvm::createStringError;
using llvm::Error;
using llvm::Expected;
using llvm::MemoryBuffer;
namespace fs = llvm::sys::fs;

Expected<std::unique_ptr<MemoryBuffer>>
spiral::decodeText(std::unique_ptr<MemoryBuffer> buffer) {
  StringRef text = buffer->getBuffer(), name = buffer->getBufferIdentifier();
  ArrayRef<char> bytes(text.data(), text.size());
  if (llvm::hasUTF16ByteOrderMark(bytes)) {
    std::string converted;
    if (!llvm::convertUTF16ToUTF8String(bytes, converted))
      return createStringError("'" + name + "' is not valid UTF-16");
    return MemoryBuffer::getMemBufferCopy(converted, name);
  }
  if (text.consume_front("\xEF\xBB\xBF"))
    return MemoryBuffer::getMemBufferCopy(text, name);
  return buffer;
}

Error spiral::checkNesting(llvm::MemoryBufferRef buffer) {
  constexpr int maxDepth = 512;
  StringRef text = isBytecode(buffer) ? "" : buffer.getBuffer();
  int depth = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    if (text.substr(i).starts_with("//")) {
      i = std::min(text.find('\n', i), text.size());
    } else if (text[i] == '"') {
      for (++i; i < text.size() && text[i] != '"' && text[i] != '\n'; ++i)
        i += text[i] == '\\';
    } else if (text.substr(i).starts_with("->") ||
               text.substr(i).starts_with(" < ")) {
      ++i;
    } else if (StringRef(")]}>").contains(text[i])) {
      depth = std::max(depth - 1, 0);
    } else if (StringRef("([{<").contains(text[i]) && ++depth > maxDepth) {
      StringRef before = text.take_front(i);
      return createStringError(
          llvm::formatv("{0}:{1}:{2}: brackets are nested more than {3} deep",
                        buffer.getBufferIdentifier(), before.count('\n') + 1,
                        i - before.rfind('\n'), maxDepth));
    }
  }
  return Error::success();
}

Expected<std::unique_ptr<MemoryBuffer>> spiral::readSource(StringRef path,
                                                           bool limitsNesting) {
  auto file = MemoryBuffer::getFileOrSTDIN(path);
  if (!file)
    return createStringError("cannot read '" + path +
                             "': " + file.getError().message());
  auto text = decodeText(std::move(*file));
  if (text && limitsNesting)
    if (Error error = checkNesting(**text))
      return error;
  return text;
}

static Error cannotWrite(StringRef path, const Twine &reason) {
  return createStringError("cannot write '" + path + "': " + reason);
}

OutputFiles::~OutputFiles() {
  for (auto &[path, file] : files)
    llvm::consumeError(file.discard());
}

Error OutputFiles::add(StringRef path) {
  // Through a symbolic link, its target is replaced.
  SmallString<128> target(path);
  if (fs::exists(path)) {
    if (!fs::is_regular_file(path))
      return cannotWrite(path, "it is not a regular file");
    if (std::error_code code = fs::access(path, fs::AccessMode::Write))
      return cannotWrite(path, code.message());
    if (std::error_code code = fs::real_path(path, target))
      return cannotWrite(path, code.message());
  }
  SmallString<128> model = llvm::sys::path::parent_path(target);
  llvm::sys::path::append(model, ".spiral-%%%%%%%%");
  Expected<fs::TempFile> file = fs::TempFile::create(model);
  if (!file)
    return cannotWrite(path, llvm::toString(file.takeError()));
  files.emplace_back(target, std::move(*file));
  if (llvm::ErrorOr<fs::perms> old = fs::getPermissions(target))
    if (std::error_code code = fs::setPermissions(files.back().second.FD, *old))
      return cannotWrite(path, code.message());
  return Error::success();
}

Error OutputFiles::commit(ArrayRef<std::string> contents) {
  for (auto [entry, text] : llvm::zip_equal(files, contents)) {
    llvm::raw_fd_ostream os(entry.second.FD, /*shouldClose=*/false);
    os << text;
    os.flush();
    if (std::error_code code = os.error()) {
      os.clear_error();
      return cannotWrite(entry.first, code.message());
    }
  }
  while (!files.empty()) {
    auto [path, file] = std::move(files.back());
    files.pop_back();
    if (Error error = file.keep(path))
      return cannotWrite(path, llvm::toString(std::move(error)));
  }
  return Error::success();
}

llvm::Error spiral::writeIfNamed(StringRef path,
                                 function_ref<std::string()> contents) {
  if (path.empty())
    return llvm::Error::success();
  OutputFiles files;
  if (llvm::Error error = files.add(path))
    return error;
  return files.commit(contents());
}
