// Uses the libraries from several threads. The argument names the check.
#include <complex.h>
#include <fftw3.h>

#include <dirent.h>
#include <omp.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { Callers = 4, Rows = 128, Columns = 192, Size = Rows * Columns };

static void require(int holds, const char *what) {
  if (!holds) {
    fprintf(stderr, "failed: %s\n", what);
    exit(1);
  }
}

static void runCallers(void *(*call)(void *)) {
  pthread_t threads[Callers];
  int numbers[Callers];
  for (int i = 0; i < Callers; ++i) {
    numbers[i] = i + 1;
    require(!pthread_create(&threads[i], NULL, call, &numbers[i]),
            "a thread starts");
  }
  for (int i = 0; i < Callers; ++i)
    pthread_join(threads[i], NULL);
}

static int countThreads(void) {
  DIR *tasks = opendir("/proc/self/task");
  require(tasks != NULL, "/proc is there");
  int count = 0;
  for (struct dirent *entry; (entry = readdir(tasks));)
    count += entry->d_name[0] != '.';
  closedir(tasks);
  return count;
}

/// A plan in place that also transposes, and so has a buffer.
static fftw_plan planMatrix(void) {
  const fftw_iodim dims[] = {{Rows, Columns, 1}, {Columns, 1, Rows}};
  fftw_plan plan = fftw_plan_guru_dft(2, dims, 0, NULL, NULL, NULL,
                                      FFTW_FORWARD, FFTW_ESTIMATE);
  require(plan != NULL, "there is a plan");
  return plan;
}

/// A constant and an impulse, which differ between callers, become each other.
static void checkPlan(fftw_plan plan, int size, int caller) {
  fftw_complex *x = fftw_alloc_complex(size);
  for (int i = 0; i < size; ++i)
    x[i] = caller + (i ? 0 : caller * I);
  fftw_execute_dft(plan, x, x);
  for (int i = 0; i < size; ++i)
    require(cabs(x[i] - caller * (I + (i ? 0 : size))) < 1e-8,
            "the result is right");
  fftw_free(x);
}

static void *planAndDestroy(void *data) {
  int caller = *(int *)data;
  for (int i = 0; i < 200; ++i) {
    int n = 1 + i * caller % 60;
    fftw_plan plan = fftw_plan_dft_1d(n, NULL, NULL, FFTW_FORWARD,
                                      i % 10 ? FFTW_ESTIMATE : FFTW_MEASURE);
    require(plan != NULL, "there is a plan");
    char *wisdom = fftw_export_wisdom_to_string();
    if (i % 7 == 0)
      fftw_forget_wisdom();
    require(fftw_import_wisdom_from_string(wisdom), "wisdom is whole");
    free(wisdom);
    checkPlan(plan, n, caller);
    fftw_destroy_plan(plan);
  }
  return NULL;
}

static fftw_plan shared;

static void *executeShared(void *data) {
  for (int i = 0; i < 10; ++i) {
    fftw_plan copy = fftw_copy_plan(shared);
    checkPlan(copy, Size, *(int *)data);
    fftw_destroy_plan(copy);
  }
  return NULL;
}

static void checkPool(void) {
  checkPlan(shared, Size, 1);
  checkPlan(shared, Size, 2);
  require(countThreads() == 3, "the workers stay, and are used again");
  fftw_cleanup_threads();
  require(fftw_planner_nthreads() == 1, "cleaning up forgets the count");
  // The kernel lists a thread for a moment after it is joined.
  while (countThreads() > 1)
    usleep(1000);
  checkPlan(shared, Size, 3);
}

/// Forks while other threads plan and execute.
static void *forkOrWork(void *data) {
  if (*(int *)data > 1)
    return executeShared(data);
  for (int i = 0; i < 5; ++i) {
    checkPlan(shared, Size, 1);
    pid_t child = fork();
    if (!child) {
      alarm(60);
      checkPlan(shared, Size, 2);
      checkPlan(planMatrix(), Size, 3);
      _exit(0);
    }
    int status;
    require(waitpid(child, &status, 0) == child && !status,
            "the child succeeds");
  }
  return NULL;
}

static void loopBackwards(void *(*work)(char *), char *jobs, size_t jobSize,
                          int count, void *data) {
  *(int *)data += count;
  while (count--)
    work(jobs + count * jobSize);
}

static void checkCallback(void) {
  int jobs = 0;
  fftw_threads_set_callback(loopBackwards, &jobs);
  checkPlan(shared, Size, 1);
  require(jobs >= 3 && countThreads() == 1, "the callback does the work");
  fftw_threads_set_callback(NULL, NULL);
  checkPlan(shared, Size, 1);
  require(countThreads() == 3, "the workers take over");
}

static void checkOpenMP(void) {
#pragma omp parallel for
  for (int caller = 1; caller <= 3; ++caller)
    checkPlan(shared, Size, caller);
  checkPlan(shared, Size, 1);
  require(countThreads() == 3, "the program's own threads do the work");
}

static int mark;
#pragma omp threadprivate(mark)

/// The program's team is larger than the plan's.
static void checkTeam(void) {
  omp_set_dynamic(0);
  omp_set_num_threads(5);
#pragma omp parallel
  mark = 1;
  checkPlan(shared, Size, 1);
  int marks = 0;
#pragma omp parallel reduction(+ : marks)
  marks += mark;
  require(marks == 5, "the program's threads keep their data");
}

int main(int argc, char **argv) {
  alarm(120);
  require(argc == 2 && fftw_init_threads(), "threads are there");
  fftw_make_planner_thread_safe();
  fftw_set_timelimit(0.002);
  omp_set_num_threads(3);
  fftw_plan_with_nthreads(3);
  require(fftw_planner_nthreads() == 3, "the count is kept");
  shared = planMatrix();
  if (!strcmp(argv[1], "plan"))
    runCallers(planAndDestroy);
  else if (!strcmp(argv[1], "execute"))
    runCallers(executeShared);
  else if (!strcmp(argv[1], "fork"))
    runCallers(forkOrWork);
  else if (!strcmp(argv[1], "pool"))
    checkPool();
  else if (!strcmp(argv[1], "callback"))
    checkCallback();
  else if (!strcmp(argv[1], "openmp"))
    checkOpenMP();
  else if (!strcmp(argv[1], "team"))
    checkTeam();
  else
    require(0, "the check exists");
  fftw_destroy_plan(shared);
}
