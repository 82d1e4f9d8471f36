//===- CDocument.cpp - The regions of a C file ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "CSubject.h"
#include "Locus/Document.h"
#include "Loops/Transforms.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/xxhash.h"

using namespace spiral;
using namespace spiral::locus;
using c::Kind;
using c::Node;
using llvm::createStringError;
using llvm::Error;
using llvm::Expected;

namespace {
class CDocument : public Document {
public:
  Expected<std::string> assemble(ArrayRef<SubjectRef> subjects) const override;
  Error findRegions(ArrayRef<std::string> flags);

  std::shared_ptr<const c::File> file;

private:
  /// `#pragma @Locus key=name`
  struct Marker {
    const c::Directive *line;
    std::string key, name;
  };

  Error errorAt(const Marker &marker, const Twine &message) const {
    return createStringError(file->getPlace(marker.line->span.begin) +
                             ": error: " + message);
  }
  const Node *findEnclosing(const Marker &marker) const;
  Expected<c::Span> findLoop(const Marker &marker) const;
  Expected<c::Span> findBlock(const Marker &opening,
                              const Marker &closing) const;
  Error add(const Marker &marker, Expected<c::Span> span,
            ArrayRef<std::string> flags);
};
} // namespace

/// The innermost statement around the marker, or null.
const Node *CDocument::findEnclosing(const Marker &marker) const {
  const Node *innermost = nullptr;
  for (const Node *body : file->bodies)
    body->walk([&](const Node &node) {
      if (node.isStatement() && node.span.contains(marker.line->span))
        innermost = &node;
    });
  return innermost;
}

Expected<c::Span> CDocument::findLoop(const Marker &marker) const {
  const Node *loop = nullptr;
  if (const Node *enclosing = findEnclosing(marker))
    loop = enclosing->find([&](const Node &node) {
      // A transformed loop may have become a block.
      return node.span.begin >= marker.line->span.end &&
             (node.isLoop() ||
              (node.is(Kind::Block) && node.find(std::mem_fn(&Node::isLoop)) &&
               file->getLead(node).contains(marker.line->span)));
    });
  if (!loop)
    return errorAt(marker, "no loop follows this marker");
  SmallVector<const c::Directive *> hints = loops::getHints(*file, *loop);
  if (hints.empty())
    return loop->span;
  if (hints[0]->span.begin < marker.line->span.begin)
    return errorAt(marker, "this marker must come before '" +
                               file->getText(hints[0]->span) + "'");
  // They belong to the loop, with any `#if` around them.
  unsigned from = std::max(file->getLead(*loop).begin, marker.line->span.end);
  return c::Span{file->getDirectives({from, loop->span.begin})[0]->span.begin,
                 loop->span.end};
}

Expected<c::Span> CDocument::findBlock(const Marker &opening,
                                       const Marker &closing) const {
  if (!closing.name.empty() && closing.name != opening.name)
    return errorAt(closing,
                   "this marker would end the block '" + opening.name + "'");
  const Node *block = findEnclosing(opening);
  if (!block || !block->is(Kind::Block) || block != findEnclosing(closing))
    return errorAt(opening, "a block must start and end between the statements "
                            "of one pair of braces");
  StringRef text =
      file->getText({opening.line->span.end, closing.line->span.begin});
  text = text.trim().empty() ? text.take_back(0) : text.trim();
  unsigned begin = text.data() - file->text.data();
  return c::Span{begin, unsigned(begin + text.size())};
}

Error CDocument::add(const Marker &marker, Expected<c::Span> span,
                     ArrayRef<std::string> flags) {
  if (!span)
    return span.takeError();
  std::string tokens;
  for (c::Span token : file->tokens)
    if (span->contains(token))
      (tokens += file->getText(token)) += ' ';
  for (const c::Directive *line : file->getDirectives(*span))
    tokens += "#" + llvm::join(line->words, " ");
  regions.push_back(
      {marker.name,
       path + ":" + std::to_string(file->getLine(marker.line->span.begin)),
       llvm::xxh3_64bits(tokens),
       std::make_shared<CSubject>(std::make_shared<Site>(
           Site{file, flags, *span, marker.key == "block"}))});
  return Error::success();
}

Error CDocument::findRegions(ArrayRef<std::string> flags) {
  SmallVector<Marker> open;
  for (const c::Directive &line : file->directives) {
    ArrayRef<std::string> words = line.words;
    if (!line.isActive || !line.isPragma() || words.size() < 3 ||
        words[1] != "@" ||
        !llvm::is_contained({"locus", "ice"}, StringRef(words[2]).lower()))
      continue;
    words = words.drop_front(3);
    Marker marker = {&line, words.empty() ? "" : StringRef(words[0]).lower()};
    if (words.size() == 3 && words[1] == "=")
      marker.name = StringRef(words[2]).trim('"');

    if (marker.key == "loop" && !marker.name.empty()) {
      if (Error error = add(marker, findLoop(marker), flags))
        return error;
    } else if (marker.key == "block" && !marker.name.empty()) {
      open.push_back(marker);
    } else if (marker.key == "endblock" || marker.key == "end") {
      if (open.empty())
        return errorAt(marker, "no block is open");
      Marker opening = open.pop_back_val();
      if (Error error = add(opening, findBlock(opening, marker), flags))
        return error;
    } else if (marker.key != "endloop") {
      return errorAt(marker, "expected loop=NAME, block=NAME or endblock");
    }
  }
  if (!open.empty())
    return errorAt(open.back(), "this block has no '#pragma @Locus endblock'");

  // AltDesc may yet bring the declarations that a region lacks.
  for (const auto &[offset, message] : file->undeclared)
    if (llvm::none_of(regions, [&](const locus::Region &region) {
          return asC(region.original).code.span.contains({offset, offset});
        }))
      return createStringError(message);
  return Error::success();
}

Expected<std::string> CDocument::assemble(ArrayRef<SubjectRef> subjects) const {
  c::Edits edits;
  SmallVector<std::pair<c::Span, const locus::Region *>> changed;
  for (auto [region, subject] : llvm::zip_equal(regions, subjects)) {
    const auto &stage = asC(subject);
    c::Span span = stage.site->span;
    if (stage.code.getText() == file->getText(span))
      continue;
    if (Error error = stage.checkComplete())
      return error;
    for (auto [otherSpan, other] : changed)
      if (span.contains(otherSpan) || otherSpan.contains(span))
        return refuse(region.place + ": error: the regions '" + region.name +
                      "' and '" + other->name +
                      "' lie within each other, so only one can change");
    changed.emplace_back(span, &region);
    edits.replace(span, stage.getFinalText());
  }
  return edits.apply(contents, {0, unsigned(contents.size())});
}

Expected<std::unique_ptr<Document>> locus::openC(StringRef path,
                                                 ArrayRef<std::string> flags) {
  auto buffer = llvm::MemoryBuffer::getFile(path);
  if (!buffer)
    return createStringError(path + ": error: " + buffer.getError().message());
  auto document = std::make_unique<CDocument>();
  document->path = path;
  document->contents = (*buffer)->getBuffer();
  auto file = c::File::parse(path, document->contents, flags);
  if (!file)
    return file.takeError();
  document->file = std::move(*file);
  if (Error error = document->findRegions(flags))
    return error;
  return document;
}
