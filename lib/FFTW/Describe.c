//===- Describe.c - The cost of a plan, and its text ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Plan.h"
#include "WisdomText.h"

/// The sum of a measure over every transform that is run, plus `perReal` for
/// each real that is copied.
static double total(const Step *steps, double (*measure)(const sfft_plan *),
                    double perReal) {
  double sum = 0;
  for (const Step *step = steps; step; step = step->next) {
    double body = total(step->body, measure, perReal);
    if (step->kind == TransformStep) {
      sum += measure(step->transform);
    } else if (step->kind == LoopStep) {
      const Step *last = step->loop.remainder;
      sum += (double)(step->loop.count - 1) * body +
             (last ? total(last, measure, perReal) : body);
    } else if (step->kind == BufferStep) {
      sum += body;
    } else {
      const Copy *copy = &step->copy;
      sum += perReal *
             (double)(copy->inner.count * copy->outer.count * copy->width);
    }
  }
  return sum;
}

double API(estimate_cost)(Plan plan) {
  return total(plan->steps, sfft_cost, 1);
}

double API(cost)(Plan plan) { return API(estimate_cost)(plan); }

void API(flops)(Plan plan, double *adds, double *muls, double *fmas) {
  *adds = total(plan->steps, sfft_flops, 0);
  *muls = *fmas = 0;
}

static void printSteps(FILE *file, const Step *steps, int indent);

static void printStep(FILE *file, const Step *step, int indent) {
  static const char *const places[] = {
      [Input] = "input", [Output] = "output", [Buffer] = "buffer"};
  static const char *const copies[] = {[CopyStep] = "copy",
                                       [InterleaveStep] = "interleave",
                                       [DeinterleaveStep] = "deinterleave"};
  if (step->kind == LoopStep) {
    fprintf(file, "loop %td", step->loop.count);
    if (step->loop.threads > 1)
      fprintf(file, " threads %d", step->loop.threads);
    printSteps(file, step->body, indent);
    if (step->loop.remainder) {
      fprintf(file, "\n%*s(last", indent, "");
      printSteps(file, step->loop.remainder, indent + 2);
      fputc(')', file);
    }
  } else if (step->kind == BufferStep) {
    fprintf(file, "buffer %td", bufferLength(step->buffers));
    printSteps(file, step->body, indent);
  } else if (step->kind == TransformStep) {
    printProblem(file, &step->problem);
    fprintf(file, " %s->%s \"%s\"", places[step->from], places[step->to],
            sfft_recipe(step->transform));
  } else {
    fprintf(file, "%s %td", copies[step->kind], step->copy.width);
    printAxis(file, step->copy.inner);
    printAxis(file, step->copy.outer);
    fprintf(file, " %s->%s", places[step->from], places[step->to]);
  }
}

static void printSteps(FILE *file, const Step *steps, int indent) {
  for (const Step *step = steps; step; step = step->next) {
    fprintf(file, "\n%*s(", indent, "");
    printStep(file, step, indent + 2);
    fputc(')', file);
  }
}

void API(fprint_plan)(Plan plan, FILE *file) {
  fputs("(plan", file);
  printSteps(file, plan->steps, 2);
  fputc(')', file);
}

void API(print_plan)(Plan plan) { API(fprint_plan)(plan, stdout); }

static void printPlan(FILE *file, void *plan) { API(fprint_plan)(plan, file); }

char *API(sprint_plan)(Plan plan) { return printToString(printPlan, plan); }
