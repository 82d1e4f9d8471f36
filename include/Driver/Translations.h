//===- Translations.h - The translations of spiral-translate --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_DRIVER_TRANSLATIONS_H
#define SPIRAL_DRIVER_TRANSLATIONS_H

namespace spiral {

/// Registers the translations of `spiral-translate`, and their flags.
void registerTranslations();

} // namespace spiral

#endif // SPIRAL_DRIVER_TRANSLATIONS_H
