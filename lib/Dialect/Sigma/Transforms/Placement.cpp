//===- Placement.cpp - Where intermediate vectors live --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Placement.h"

#include "Dialect/OL/IR/Traversal.h"
#include "Formats.h"
#include "StripMine.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace spiral;
using namespace spiral::ol;
using namespace spiral::sigma;

static bool isJoined(Value array) {
  return array && array.getDefiningOp<JoinOp>();
}

Index Placement::Array::getAddress(Port port) const {
  return isJoined(memref)
             ? layout + Index(Variable{partId, 2}) * JoinOp::distance
             : interleaved(layout, port);
}

bool Placement::Pass::isIdle() const {
  return llvm::all_of(kernel, isIdentity) && gather.guards.empty() &&
         scatter.guards.empty() && inputs.front().buffer == output.buffer &&
         inputs.front().address == output.address;
}

/// The variables of `pass` that the current product does not fix, and last the
/// position in its `port`.
SmallVector<Variable> Placement::getDomain(const Pass &pass, Port port) const {
  SmallVector<Variable> domain(ArrayRef(pass.loops).drop_front(loops.size()));
  domain.push_back(positionIn(port.size.value()));
  return domain;
}

/// The layout of a vector of `size` elements under which `reader` loads from
/// `address`, if it reads each element exactly once.
std::optional<Index> Placement::layOutFor(const Pass &reader,
                                          const Index &address, int64_t size) {
  SmallVector<Variable> domain = getDomain(reader, reader.type.getInput());
  auto inverse = reader.gather.index.invert(domain, positionIn(size));
  if (!inverse || countPoints(domain) != size)
    return std::nullopt;
  return address.substitute([&](Variable variable) -> Index {
    auto *inner = llvm::find(domain, variable);
    return inner == domain.end() ? variable
                                 : (*inverse)[inner - domain.begin()];
  });
}

Placement::Place Placement::allocate(const Index &format) {
  return {&buffers.emplace_back(Buffer{.reals = format.upperBound() + 1,
                                       .depth = loops.size(),
                                       .begin = ~0U,
                                       .copies = threads}),
          format};
}

/// Whether the current product may keep a vector between two stages there.
bool Placement::canHoldVectors(const Buffer &buffer) const {
  return !buffer.isShared && buffer.depth >= bufferedDepth;
}

/// The place from which the only `reader` of a vector loads what it will store
/// over.
std::optional<Placement::Place>
Placement::placeOverOutput(const Pass &reader, Port port,
                           ArrayRef<Value> before) {
  auto [buffer, address] = reader.output;
  bool isReused = buffer->depth > loops.size();
  if (reader.type.getInput() != reader.type.getOutput() ||
      !reader.gather.isPlain() || !reader.scatter.guards.empty() ||
      (isReused && bufferedDepth == 0) || !canHoldVectors(*buffer) ||
      (buffer->array && settings.getBuffered()) || hasLookup(address))
    return std::nullopt;
  // For scratch that several iterations reuse, new memory has a row like it for
  // each. The gap keeps the rows in different sets of the cache.
  if (isReused) {
    constexpr int64_t gap = 32;
    ArrayRef<Variable> reusing = ArrayRef(reader.loops)
                                     .take_front(buffer->depth)
                                     .drop_front(loops.size());
    address = address +
              linearize(reusing) * (llvm::alignTo(buffer->reals, gap) + gap);
  }
  auto whole =
      reader.lane ? asWholeVectors(address, *reader.lane, port) : address;
  auto plain =
      whole ? layOutFor(reader, address, port.size.value()) : std::nullopt;
  // Pairs that are parted as they are stored cannot be loaded from there.
  if (!plain || (reader.pairs && !keepsPartsTogether(address)))
    return std::nullopt;
  // Vectors of two lengths have no common format, and stay as they are.
  Index format = reader.isOneVector && !settings.getInterleaved()
                     ? *layOutFor(reader, *whole, port.size.value())
                     : *plain;
  if (breaksStores(format, *plain, before, scope))
    format = *plain;
  // A transposition that the pass before cannot do in registers stays here.
  if (reader.lane && scattersLanes(format, before, scope) &&
      !scattersLanes(interleaved(positionIn(port.size.value()), port), before,
                     scope)) {
    Port own = reader.type.getInput();
    Variable lane = *reader.lane;
    if (!reader.isOneVector || !Size(lane.extent).divides(own.size))
      return std::nullopt;
    format = *layOutFor(
        reader,
        transposeTiles(*whole, lane, own, iterationInLane(lane, reader.type)),
        port.size.value());
    if (scattersLanes(format, before, scope))
      return std::nullopt;
  }
  return isReused ? allocate(format) : Place{buffer, format};
}

/// New memory, in a format and alignment that suit the largest reader.
Placement::Place Placement::placeInScratch(ArrayRef<Pass *> readers, Port port,
                                           ArrayRef<Value> before) {
  auto count = [&](const Pass *pass) {
    return countPoints(getDomain(*pass, pass->type.getInput()));
  };
  const Pass &reader =
      **llvm::max_element(readers, [&](const Pass *a, const Pass *b) {
        return count(a) < count(b);
      });
  Index element = positionIn(port.size.value());
  Index format = interleaved(element, port);
  if (reader.lane && reader.gather.isPlain()) {
    int64_t block = reader.isOneVector ? reader.lane->extent : 16;
    element = element + llvm::mod(-reader.gather.index.lowerBound(), block);
    format = interleaved(element, port);
  }
  if (reader.isOneVector && reader.gather.isPlain() &&
      !settings.getInterleaved() &&
      llvm::all_of(readers, [&](const Pass *pass) {
        return pass == &reader || !pass->lane;
      })) {
    Variable lane = *reader.lane;
    Index blocks =
        blocked(element, port, lane, iterationInLane(lane, reader.type));
    if (!(reader.gather.pullBack(blocks) - lane).uses(lane.id) &&
        !breaksStores(blocks, format, before, scope))
      format = blocks;
  }
  return allocate(format);
}

/// Whether each term of `stage` is a buffered sum.
static bool isBuffered(Value stage) {
  if (auto add = stage.getDefiningOp<AddOp>())
    return llvm::all_of(add.getTerms(), isBuffered);
  auto sum = stage.getDefiningOp<SumOp>();
  return sum && sum.getBuffered();
}

/// Chooses the place of the input of `stage`, which the stages `before` make.
Placement::Place Placement::placeInput(ArrayRef<Read> reads,
                                       ArrayRef<Value> stage,
                                       const Place &output,
                                       ArrayRef<Value> before) {
  Port port = typeOf(stage.back()).getInput();
  auto readers = llvm::map_to_vector(reads, std::mem_fn(&Read::pass));
  // Only one of several inputs can lie where the output goes.
  if (!llvm::all_of(reads, std::mem_fn(&Read::isPrimary)))
    return placeInScratch(readers, port, before);
  if (reads.front().port == 0 && isBuffered(stage.front()) &&
      port == typeOf(stage.front()).getOutput() &&
      canHoldVectors(*output.buffer) &&
      !(output.buffer->array && settings.getBuffered()) &&
      canOverwriteInput(stage, output.address, output.address, scope))
    return output;
  if (readers.size() == 1) {
    if (std::optional<Place> place =
            placeOverOutput(*readers.front(), port, before))
      return *place;
  } else if (std::optional<Index> offset = getStationaryOffset(stage, scope);
             offset && canHoldVectors(*output.buffer)) {
    return {output.buffer,
            output.address.substitute(positionId,
                                      *offset + positionIn(port.size.value()))};
  }
  return placeInScratch(readers, port, before);
}

/// Sums become stores, not additions, so the terms must tile the output. That
/// is checked element by element for up to 2^16 elements.
LogicalResult Placement::checkWrittenOnce(Value formula,
                                          ArrayRef<Pass *> writers) {
  Port port = typeOf(formula).getOutput();
  int64_t size = port.size.value();
  auto domainOf = [&](const Pass *pass) {
    return getDomain(*pass, pass->type.getOutput());
  };
  Size stores = 0;
  for (const Pass *pass : writers)
    stores =
        stores + Size(countPoints(domainOf(pass))) * pass->scatter.shortParts;
  bool isGuarded = llvm::any_of(
      writers, [](const Pass *pass) { return !pass->scatter.guards.empty(); });
  if (isGuarded ? stores < port.reals() : stores != port.reals())
    return emitError(formula.getLoc(), "the terms of this formula write ")
           << stores.value() / port.parts() << " elements, but it has " << size
           << " outputs";
  if (stores > (port.parts() << 16) ||
      (writers.size() == 1 && writers[0]->scatter.isPlain() &&
       writers[0]->scatter.index.invert(domainOf(writers[0]), 0)))
    return success();

  BitVector written(port.reals());
  for (const Pass *pass : writers) {
    SmallVector<Variable> domain = domainOf(pass);
    domain.push_back({partId, pass->scatter.shortParts});
    for (Variable outer : loops)
      domain.push_back({outer.id, 1});
    Index real = pass->scatter.getRealIndex();
    forEachPoint(domain, [&](ArrayRef<int64_t> point) {
      if (int64_t n = pass->scatter.holds(point) ? real.evaluate(point) : -1;
          n >= 0 && n < port.reals())
        written.set(n);
    });
  }
  if (!written.all())
    return emitError(formula.getLoc(), "no term of this formula writes output ")
           << written.find_first_unset() / port.parts();
  return success();
}

/// With both parts of a number in one vector, a pass needs half the registers,
/// and no shuffles to part and join them. But each product with i takes one,
/// and twiddle factors take more instructions and larger tables.
bool Placement::prefersPairs(const Pass &pass, const Place &output) const {
  if (lanes == 1 || settings.getSplit() || !pass.type.isUniform() ||
      !pass.type.isComplex() || llvm::all_of(pass.kernel, isIdentity) ||
      !llvm::all_of(pass.kernel, canPair))
    return false;
  // The last pass of a buffered sum stores whole lines, which can be streamed.
  if (output.buffer->depth < bufferedDepth && pass.isOneVector)
    return false;
  // Each half of a vector would store before the other has loaded.
  if (output.buffer->isShared && pass.isOneVector &&
      !(keepsLayout && pass.gather.isPlain() && pass.scatter.isPlain() &&
        pass.gather.index == pass.scatter.index))
    return false;
  for (const Move *move : {&pass.gather, &pass.scatter})
    if (llvm::any_of(move->guards,
                     [](const Index &guard) { return guard.uses(partId); }))
      return false;

  Index stores = pass.scatter.pullBack(output.address);
  if (!keepsPartsTogether(pass.gather.getRealIndex()) ||
      !(keepsPartsTogether(stores) ||
        (pass.lane && separatesLanes(stores, *pass.lane))))
    return false;
  Index reach = pass.scatter.index.substitute(
      [](Variable v) { return v.id == positionId ? Index(v) : 0; });
  int64_t order = 0;
  for (Value factor : pass.kernel)
    order = std::max(order, getTwiddleOrder(factor));
  bool isShort = std::max(reach.upperBound() - reach.lowerBound() + 1, order) <=
                 maxInterleavedSpan;
  return settings.getInterleaved() || order == 0 || isShort ||
         (pass.lane && 2 * pass.lane->extent <= lanes);
}

FailureOr<Placement::Plan> Placement::planPass(ArrayRef<Value> factors,
                                               const Place &output) {
  Location loc = factors.front().getLoc();
  OperatorType type =
      typeOf(factors.back()).withOutputs(typeOf(factors.front()).getOutputs());
  if (!type.isRepeatable())
    return emitError(loc, "cannot store the results of an operator of type ")
           << type;
  Term term = Term::of(factors, scope);
  Pass &pass = passes.emplace_back(Pass{.type = term.type,
                                        .kernel = llvm::to_vector(term.kernel),
                                        .gather = term.gather,
                                        .scatter = term.scatter,
                                        .loops = loops});
  if (laneSum) {
    pass.lane = scope.variable(laneSum.getVariable());
    pass.isOneVector =
        !laneSum.getWidth() || laneSum.getCount() <= laneSum.getWidth();
  }
  int64_t largest =
      std::max(pass.type.getColumns(), pass.type.getRows()).value();
  for (Value factor : pass.kernel)
    largest = std::max(largest, rowsOf(factor));
  if (largest > UnrolledOp::maxSize)
    return emitError(loc, "an operator on ")
           << largest << " elements is in no loop, and at most "
           << UnrolledOp::maxSize
           << " can be unrolled; run --ol-to-sigma and --sigma-merge-loops "
              "first";

  if (prefersPairs(pass, output)) {
    pass.pairs = lanes / 2;
    pass.isOneVector = false;
  }
  if (pass.isOneVector) {
    auto reorder = [&, iteration = iterationInLane(*pass.lane, pass.type)](
                       const Index &f) {
      return f.substitute(pass.lane->id, iteration);
    };
    pass.gather = pass.gather.map(reorder);
    pass.scatter = pass.scatter.map(reorder);
  }
  pass.output = {output.buffer, pass.scatter.pullBack(output.address)};
  Plan one{{Step{.pass = &pass}}, {}, {&pass}};
  pass.inputs.resize(type.getInputs().size());
  for (unsigned slot : llvm::seq<unsigned>(pass.inputs.size()))
    one.reads.push_back({&pass, slot, slot, pass.gather});
  return one;
}

/// Puts the steps of `op` before those of `product`. Its first `stage`, whose
/// passes are numbered from `begin`, reads the outputs of `op`.
LogicalResult Placement::planOperands(CartesianOp op, ArrayRef<Value> stage,
                                      const Place &output, unsigned begin,
                                      Plan &product) {
  SmallVector<Read, 1> later = std::exchange(product.reads, {});
  for (auto [port, operand] : llvm::enumerate(op.getOperands())) {
    auto reads = llvm::filter_to_vector<1>(
        later, [&](const Read &read) { return read.port == port; });
    // What is only gathered is read where it lies.
    if (auto gather = operand.getDefiningOp<GatherOp>();
        port > 0 && (gather || isIdentity(operand))) {
      for (Read &read : reads)
        if (gather)
          read.gather = read.gather.within(gather.getMove(scope));
      llvm::append_range(product.reads, reads);
      continue;
    }

    SmallVector<Value> factors = factorsOf(operand);
    Place target = placeInput(reads, stage, output, factors);
    target.buffer->begin = std::min(target.buffer->begin, begin);
    for (const Read &read : reads)
      read.loadFrom(target);
    FailureOr<Plan> own = planProduct(factors, target);
    if (failed(own) || failed(checkWrittenOnce(factors.front(), own->writers)))
      return failure();
    product.steps.insert(product.steps.begin(), own->steps.begin(),
                         own->steps.end());
    for (Read &read : own->reads)
      read.port = port;
    llvm::append_range(product.reads, own->reads);
  }
  return success();
}

FailureOr<Placement::Plan> Placement::planProduct(ArrayRef<Value> factors,
                                                  const Place &output) {
  Plan product;
  Place target = output;
  for (bool isLast = true; !factors.empty(); isLast = false) {
    ArrayRef<Value> stage = takeStage(factors);
    unsigned begin = passes.size();
    FailureOr<Plan> planned = isSum(stage.front()) ? plan(stage.front(), target)
                                                   : planPass(stage, target);
    if (failed(planned) ||
        (!isLast && failed(checkWrittenOnce(stage.front(), planned->writers))))
      return failure();
    target.buffer->end = passes.size();
    product.steps.insert(product.steps.begin(), planned->steps.begin(),
                         planned->steps.end());
    product.reads = planned->reads;
    if (isLast)
      product.writers = planned->writers;
    if (factors.empty())
      break;

    if (auto both = factors.front().getDefiningOp<CartesianOp>();
        both && factors.size() == 1) {
      if (failed(planOperands(both, stage, target, begin, product)))
        return failure();
      break;
    }
    target = placeInput(product.reads, stage, target, factors);
    target.buffer->begin = std::min(target.buffer->begin, begin);
    for (const Read &read : product.reads)
      read.loadFrom(target);
  }
  return product;
}

FailureOr<Placement::Plan> Placement::planSum(SumOp sum, const Place &output) {
  Variable variable = scope.variable(sum.getVariable());
  // Only an innermost sum can run in lanes.
  Mapping mapping = llvm::any_of(factorsOf(sum.getYielded()), isSum)
                        ? Mapping::Serial
                        : sum.getMapping();
  llvm::SaveAndRestore enter(laneSum, mapping == Mapping::Lane ? sum : SumOp());
  loops.push_back(variable);
  // Only the outermost of several shared sums gets threads.
  int64_t own = threads == 1 ? sum.getThreads() : 1;
  llvm::SaveAndRestore share(threads, threads * own);
  llvm::SaveAndRestore buffer(bufferedDepth,
                              sum.getBuffered() ? loops.size() : bufferedDepth);
  FailureOr<Plan> body = plan(sum.getYielded(), output);
  loops.pop_back();
  if (succeeded(body))
    body->steps = {Step{.sum = sum,
                        .mapping = mapping,
                        .body = std::move(body->steps),
                        .threads = own}};
  return body;
}

FailureOr<Placement::Plan> Placement::plan(Value formula, const Place &output) {
  if (auto sum = formula.getDefiningOp<SumOp>())
    return planSum(sum, output);
  if (formula.getDefiningOp<CartesianOp>())
    return planPass(formula, output);
  auto add = formula.getDefiningOp<AddOp>();
  if (!add)
    return planProduct(factorsOf(formula), output);

  Plan all;
  bool isOneStage = true;
  for (Value term : llvm::reverse(add.getTerms())) {
    FailureOr<Plan> one = plan(term, output);
    if (failed(one))
      return failure();
    isOneStage &= one->steps.size() == 1 && one->steps.front().threads > 1;
    all.steps.insert(all.steps.begin(), one->steps.begin(), one->steps.end());
    llvm::append_range(all.reads, one->reads);
    llvm::append_range(all.writers, one->writers);
  }
  for (Step &step : llvm::drop_begin(all.steps))
    step.continuesStage |= isOneStage;
  return all;
}

/// The places of the output and of the input of each stage, if all can lie in
/// the one array in the layout of `input` or `output`.
SmallVector<Placement::Place>
Placement::placeInSharedArray(ArrayRef<Value> factors, const Place &input,
                              const Place &output) {
  OperatorType type =
      typeOf(factors.back()).withOutputs(typeOf(factors.front()).getOutputs());
  SmallVector<Place> places = {output};
  while (!factors.empty()) {
    ArrayRef<Value> stage = takeStage(factors);
    Port port = typeOf(stage.back()).getInput();
    auto fits = [&](Port end) {
      return port.element == end.element && port.size <= end.size;
    };
    bool liesInOutput = !factors.empty() && fits(type.getOutput());
    if ((!liesInOutput && !fits(type.getInput())) || !type.isUnary())
      return {};
    Place place = liesInOutput ? output : input;
    if (!canOverwriteInput(stage, place.address, places.back().address, scope))
      return {};
    places.push_back(place);
  }
  return places;
}

bool Placement::worksInPlace(Value formula, const Array &input,
                             const Array &output) {
  OperatorType type = typeOf(formula);
  return canOverwriteInput(factorsOf(formula),
                           input.getAddress(type.getInput()),
                           output.getAddress(type.getOutput()), scope);
}

bool Placement::keepsJoinedArraysApart() const {
  auto isDecided = [](const Place &place) {
    return !isJoined(place.buffer->array) || JoinOp::isDecided(place.address);
  };
  return llvm::all_of(passes, [&](const Pass &pass) {
    return isDecided(pass.output) && llvm::all_of(pass.inputs, isDecided);
  });
}

FailureOr<std::vector<Placement::Step>> Placement::place(Value formula,
                                                         ArrayRef<Array> inputs,
                                                         const Array &output,
                                                         bool inPlace) {
  auto placeOf = [&](const Array &array, Port port) {
    return Place{&buffers.emplace_back(
                     Buffer{.array = array.memref, .isShared = inPlace}),
                 array.getAddress(port)};
  };
  Place result = placeOf(output, typeOf(formula).getOutput());
  SmallVector<Place> sources;
  for (auto [input, port] :
       llvm::zip_equal(inputs, typeOf(formula).getInputs()))
    sources.push_back(placeOf(input, port));

  keepsLayout = sources.front().address == result.address;

  SmallVector<Value> factors = factorsOf(formula);

  ArrayRef<Value> rest = factors;
  SmallVector<Place> shared;
  if (inPlace)
    shared = placeInSharedArray(factors, sources.front(), result);

  // Stages with places of their own are planned one by one, the rest together.
  std::vector<Step> steps;
  for (size_t next = 1; !rest.empty(); ++next) {
    ArrayRef<Value> part =
        shared.empty() ? std::exchange(rest, {}) : takeStage(rest);
    FailureOr<Plan> planned = planProduct(part, result);
    if (failed(planned) ||
        failed(checkWrittenOnce(part.front(), planned->writers)))
      return failure();
    if (!shared.empty())
      sources.front() = result = shared[next];
    for (const Read &read : planned->reads)
      read.loadFrom(sources[read.port]);
    steps.insert(steps.begin(), planned->steps.begin(), planned->steps.end());
  }
  return steps;
}
