//===- Syntax.cpp - Files, places and tokens ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Syntax.h"

#include "Support/Refusal.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

#include <cmath>

using namespace spiral;
using namespace spiral::locus;
using namespace spiral::locus::language;
using llvm::Expected;
using llvm::SourceMgr;

//===----------------------------------------------------------------------===//
// Sources
//===----------------------------------------------------------------------===//

StringRef Sources::add(std::unique_ptr<llvm::MemoryBuffer> file) {
  SmallString<128> path(file->getBufferIdentifier());
  // Without a working folder, the relative path is the best there is.
  std::ignore = llvm::sys::fs::make_absolute(path);
  llvm::sys::path::remove_dots(path);
  folders.emplace_back(llvm::sys::path::parent_path(path));
  StringRef text = file->getBuffer();
  manager.AddNewSourceBuffer(std::move(file), SMLoc());
  return text;
}

StringRef Sources::getPlace(SMLoc loc) {
  StringRef &place = places[loc.getPointer()];
  if (place.empty()) {
    auto [line, column] = manager.getLineAndColumn(loc);
    place = save(getPath(loc) + ":" + Twine(line) + ":" + Twine(column));
  }
  return place;
}

StringRef Sources::getPath(SMLoc loc) const {
  return manager.getMemoryBuffer(manager.FindBufferContainingLoc(loc))
      ->getBufferIdentifier();
}

StringRef Sources::getFolder(SMLoc loc) const {
  return folders[manager.FindBufferContainingLoc(loc) - 1];
}

bool Sources::isInMainFile(SMLoc loc) const {
  return manager.FindBufferContainingLoc(loc) == manager.getMainFileID();
}

static std::string format(const llvm::SMDiagnostic &diagnostic) {
  constexpr size_t maxLine = 500;
  StringRef line = diagnostic.getLineContents();
  bool isLegible = line.size() <= maxLine && llvm::json::isUTF8(line) &&
                   !line.contains('\0');
  std::string text;
  llvm::raw_string_ostream os(text);
  diagnostic.print(nullptr, os, /*ShowColors=*/false);
  StringRef message = StringRef(text).rtrim('\n');
  return (isLegible ? message : message.split('\n').first).str();
}

std::string Sources::formatWarning(SMLoc loc, const Twine &message) const {
  return format(manager.GetMessage(loc, SourceMgr::DK_Warning, message));
}

llvm::Error Sources::toError(const Failure &failure) const {
  std::string text = format(
      manager.GetMessage(failure.loc, SourceMgr::DK_Error, failure.message));
  return failure.kind >= Failure::EmptyRange ? refuse(text)
                                             : llvm::createStringError(text);
}

//===----------------------------------------------------------------------===//
// Tokens
//===----------------------------------------------------------------------===//

static bool continuesName(char c) { return llvm::isAlnum(c) || c == '_'; }

static llvm::Error errorAt(Sources &sources, StringRef text,
                           const Twine &message) {
  return sources.error(SMLoc::getFromPointer(text.begin()), message);
}

// Each of the following reads the token with which `text` begins.

static Expected<Token> lexNumber(Sources &sources, StringRef text) {
  size_t length = 0;
  for (; length < text.size(); ++length) {
    char c = text[length];
    bool isSign = (c == '+' || c == '-') && !text.starts_with("0x") &&
                  llvm::toLower(text[length - 1]) == 'e';
    if (text.substr(length).starts_with("..") ||
        !(continuesName(c) || c == '.' || isSign))
      break;
  }
  text = text.take_front(length);
  if (text.count('.') > 1)
    return errorAt(sources, text,
                   "the index of a loop is a string, as in " + quote(text));
  if (text.starts_with("0x") || llvm::all_of(text, llvm::isDigit)) {
    int64_t integer;
    if (text.getAsInteger(text.starts_with("0x") ? 0 : 10, integer))
      return errorAt(sources, text, "this is not an integer of 64 bits");
    return Token{Token::Literal, text, {integer}};
  }
  double number;
  if (!llvm::to_float(text, number) || !std::isfinite(number))
    return errorAt(sources, text, "this is not a number");
  return Token{Token::Literal, text, {number}};
}

/// Takes what follows a backslash off `rest`. If that is no escape, as in a
/// pattern for the shell, the backslash stands for itself.
static char takeEscape(StringRef &rest) {
  size_t n = StringRef("\"'\\nrt").find(rest.front());
  if (n != StringRef::npos) {
    rest = rest.drop_front();
    return "\"'\\\n\r\t"[n];
  }
  uint8_t byte;
  if (rest.size() < 3 || rest[0] != 'x' ||
      !llvm::tryGetHexFromNibbles(rest[1], rest[2], byte))
    return '\\';
  rest = rest.drop_front(3);
  return byte;
}

static Expected<Token> lexString(Sources &sources, StringRef text) {
  std::string value;
  StringRef rest = text.drop_front();
  while (!rest.consume_front(text.take_front())) {
    if (rest.empty() || rest[0] == '\n' || rest[0] == '\r')
      return errorAt(sources, text, "the string does not end on its line");
    char c = rest[0];
    rest = rest.drop_front();
    value += c == '\\' && !rest.empty() ? takeEscape(rest) : c;
  }
  if (!llvm::json::isUTF8(value))
    return errorAt(sources, text, "the string is not valid UTF-8");
  return Token{
      Token::Literal, text.drop_back(rest.size()), {sources.save(value)}};
}

static Expected<Token> lexSymbol(Sources &sources, StringRef text) {
  for (StringRef symbol : {"**=", "//=", "..", "**", "//", "==", "!=", "<=",
                           ">=", "&&", "||", "+=", "-=", "*=", "/=", "%="})
    if (text.starts_with(symbol))
      return Token{Token::Symbol, text.take_front(symbol.size())};
  if (StringRef("+-*/%<>=!.,:;()[]{}").contains(text[0]))
    return Token{Token::Symbol, text.take_front()};
  for (StringRef mark : {"“", "”", "„", "‘", "’", "«", "»"})
    if (text.starts_with(mark))
      return errorAt(sources, text,
                     mark + " is a typographic quote; write \" instead");
  StringRef character = text.take_front(llvm::getNumBytesForUTF8(text[0]));
  if (llvm::isPrint(text[0]) ||
      (character.size() > 1 && llvm::json::isUTF8(character)))
    return errorAt(sources, text, "unexpected character '" + character + "'");
  return errorAt(sources, text,
                 "unexpected byte 0x" + llvm::toHex(text.take_front()));
}

static Expected<Token> lex(Sources &sources, StringRef text) {
  if (llvm::isDigit(text[0]) ||
      (text[0] == '.' && text.size() > 1 && llvm::isDigit(text[1])))
    return lexNumber(sources, text);
  if (continuesName(text[0]))
    return Token{Token::Name, text.take_while(continuesName)};
  if (text[0] == '"' || text[0] == '\'')
    return lexString(sources, text);
  return lexSymbol(sources, text);
}

Expected<std::vector<Token>> language::tokenize(Sources &sources,
                                                StringRef text) {
  std::vector<Token> tokens;
  // Messages about the end of the file point just behind its last token.
  StringRef end = text.take_front(0);
  while (!(text = text.ltrim()).empty()) {
    // Text from a web page may have no-break spaces.
    if (text.consume_front("\xC2\xA0"))
      continue;
    if (text[0] == '#') {
      text = text.substr(text.find_first_of("\r\n"));
      continue;
    }
    Expected<Token> token = lex(sources, text);
    if (!token)
      return token.takeError();
    tokens.push_back(*token);
    text = text.drop_front(token->text.size());
    end = text.take_front(0);
  }
  tokens.push_back({Token::End, end});
  return tokens;
}
