//===- Pool.c - Run the parts of a plan on POSIX threads ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A caller takes idle workers for itself, and starts more if there are too few.
// So callers never wait for one another.
//
//===----------------------------------------------------------------------===//

#include "Clock.h"
#include "Runtime.h"

#include <pthread.h>
#include <semaphore.h>
#include <signal.h>

typedef struct Worker {
  pthread_t thread;
  sem_t start, done;
  /// Null tells the worker to end.
  void (*work)(void *data, int part);
  void *data;
  int part;
  struct Worker *next;
} Worker;

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static Worker *idle;

static void lock(void) { pthread_mutex_lock(&mutex); }
static void unlock(void) { pthread_mutex_unlock(&mutex); }

/// The child of a fork has none of the threads.
static void forgetWorkers(void) {
  while (idle) {
    Worker *worker = idle;
    idle = worker->next;
    API(free)(worker);
  }
  unlock();
}

__attribute__((constructor)) static void prepareForForks(void) {
  pthread_atfork(lock, unlock, forgetWorkers);
}

/// Spins for a while first, as waking a thread takes longer than many a stage.
static void await(sem_t *semaphore) {
  for (double end = now() + 50e-6; now() < end;)
    if (!sem_trywait(semaphore))
      return;
  // It fails only when a signal interrupts it.
  while (sem_wait(semaphore)) {
  }
}

static void *serve(void *data) {
  Worker *worker = data;
  for (await(&worker->start); worker->work; await(&worker->start)) {
    worker->work(worker->data, worker->part);
    sem_post(&worker->done);
  }
  return NULL;
}

static void destroyWorker(Worker *worker) {
  sem_destroy(&worker->start);
  sem_destroy(&worker->done);
  API(free)(worker);
}

static Worker *startWorker(void) {
  Worker *worker = API(malloc)(sizeof(Worker));
  if (!worker)
    return NULL;
  sem_init(&worker->start, 0, 0);
  sem_init(&worker->done, 0, 0);
  // The program's signals are for its own threads, but faults are not.
  sigset_t blocked, previous;
  sigfillset(&blocked);
  sigdelset(&blocked, SIGSEGV);
  sigdelset(&blocked, SIGBUS);
  sigdelset(&blocked, SIGFPE);
  pthread_sigmask(SIG_SETMASK, &blocked, &previous);
  int error = pthread_create(&worker->thread, NULL, serve, worker);
  pthread_sigmask(SIG_SETMASK, &previous, NULL);
  if (!error)
    return worker;
  destroyWorker(worker);
  return NULL;
}

static Worker *takeWorker(void) {
  lock();
  Worker *worker = idle;
  if (worker)
    idle = worker->next;
  unlock();
  return worker ? worker : startWorker();
}

void runParts(int count, void (*work)(void *data, int part), void *data) {
  Worker *team = NULL;
  // The caller does part 0, and those for which no thread can be started.
  while (count > 1) {
    Worker *worker = takeWorker();
    if (!worker)
      break;
    worker->work = work;
    worker->data = data;
    worker->part = --count;
    worker->next = team;
    team = worker;
    sem_post(&worker->start);
  }
  for (int part = 0; part < count; ++part)
    work(data, part);
  // This restores the order, so that next time each finds its part in its
  // cache.
  while (team) {
    Worker *worker = team;
    team = worker->next;
    await(&worker->done);
    lock();
    worker->next = idle;
    idle = worker;
    unlock();
  }
}

void stopRuntime(void) {
  lock();
  Worker *workers = idle;
  idle = NULL;
  unlock();
  while (workers) {
    Worker *worker = workers;
    workers = worker->next;
    worker->work = NULL;
    sem_post(&worker->start);
    pthread_join(worker->thread, NULL);
    destroyWorker(worker);
  }
}
