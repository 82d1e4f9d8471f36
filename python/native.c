//===- native.c - libspiral for Python ------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include <spiral.h>

enum { CacheLine = 64 };

static const char capsuleName[] = "spiral.kernel";

static void destroy(PyObject *capsule) {
  spiralFreeKernel(PyCapsule_GetPointer(capsule, capsuleName));
}

/// compile(specification, options) -> handle, or the error message
static PyObject *compile(PyObject *module, PyObject *arguments) {
  const char *specification = NULL;
  PyObject *list = NULL;
  if (!PyArg_ParseTuple(arguments, "yO!", &specification, &PyTuple_Type, &list))
    return NULL;
  const char **options =
      (const char **)PyMem_Calloc(PyTuple_Size(list) + 1, sizeof *options);
  if (!options)
    return PyErr_NoMemory();
  for (Py_ssize_t n = 0; n < PyTuple_Size(list); ++n)
    if (!PyArg_Parse(PyTuple_GetItem(list, n), "y", &options[n])) {
      PyMem_Free((void *)options);
      return NULL;
    }

  char *error = NULL;
  PyThreadState *thread = PyEval_SaveThread();
  SpiralKernel *kernel = spiralCompile(specification, options, &error);
  PyEval_RestoreThread(thread);
  PyMem_Free((void *)options);
  PyObject *result = kernel  ? PyCapsule_New(kernel, capsuleName, destroy)
                     : error ? PyUnicode_DecodeFSDefault(error)
                             : PyErr_NoMemory();
  spiralFreeMessage(error);
  return result;
}

/// describe(handle) -> (modulus, was_cached, [(type, shape as int64), ...])
static PyObject *describe(PyObject *module, PyObject *capsule) {
  const SpiralKernel *kernel = PyCapsule_GetPointer(capsule, capsuleName);
  PyObject *arrays = kernel ? PyList_New(0) : NULL;
  for (size_t n = 0; arrays && spiralGetArray(kernel, n); ++n) {
    const SpiralArray *array = spiralGetArray(kernel, n);
    PyObject *entry =
        Py_BuildValue("sy#", array->type, array->shape,
                      (Py_ssize_t)(array->rank * sizeof(int64_t)));
    if (!entry || PyList_Append(arrays, entry) < 0)
      Py_CLEAR(arrays);
    Py_XDECREF(entry);
  }
  return arrays ? Py_BuildValue("LiN", (long long)spiralGetModulus(kernel),
                                spiralWasCached(kernel), arrays)
                : NULL;
}

/// run(handle, out, *inputs), on as many vectors as these buffers hold
static PyObject *run(PyObject *module, PyObject *const *arguments,
                     Py_ssize_t total) {
  const SpiralKernel *kernel =
      PyCapsule_GetPointer(total ? arguments[0] : NULL, capsuleName);
  if (!kernel)
    return NULL;
  Py_buffer buffers[SPIRAL_MAX_ARRAYS];
  void *pointers[SPIRAL_MAX_ARRAYS];
  size_t held = 0, count = 0;
  for (const SpiralArray *array;
       !PyErr_Occurred() && (array = spiralGetArray(kernel, held));) {
    if ((Py_ssize_t)held + 1 >= total) {
      PyErr_SetString(PyExc_TypeError, "too few arrays");
    } else if (PyObject_GetBuffer(arguments[held + 1], &buffers[held],
                                  held ? PyBUF_SIMPLE : PyBUF_WRITABLE) == 0) {
      count = held ? count : buffers[0].len / array->bytes;
      if ((size_t)buffers[held].len != count * array->bytes)
        PyErr_SetString(PyExc_ValueError, "an array has the wrong length");
      pointers[held] = buffers[held].buf;
      ++held;
    }
  }
  if (!PyErr_Occurred()) {
    PyThreadState *thread = PyEval_SaveThread();
    int status = spiralRun(kernel, pointers, count);
    PyEval_RestoreThread(thread);
    if (status != 0)
      PyErr_NoMemory();
  }
  while (held > 0)
    PyBuffer_Release(&buffers[--held]);
  return PyErr_Occurred() ? NULL : Py_NewRef(Py_None);
}

/// padding(buffer) -> the bytes from its start to the next cache line
static PyObject *padding(PyObject *module, PyObject *object) {
  Py_buffer buffer;
  if (PyObject_GetBuffer(object, &buffer, PyBUF_SIMPLE) < 0)
    return NULL;
  size_t bytes = -(uintptr_t)buffer.buf % CacheLine;
  PyBuffer_Release(&buffer);
  return PyLong_FromSize_t(bytes);
}

static PyMethodDef functions[] = {
    {"compile", compile, METH_VARARGS, NULL},
    {"describe", describe, METH_O, NULL},
    {"run", (PyCFunction)(void (*)(void))run, METH_FASTCALL, NULL},
    {"padding", padding, METH_O, NULL},
    {NULL}};

static PyModuleDef definition = {
    PyModuleDef_HEAD_INIT, .m_name = "spiral._native", .m_methods = functions};

// NOLINTNEXTLINE(readability-identifier-naming): Python looks for this name.
PyMODINIT_FUNC PyInit__native(void) { return PyModuleDef_Init(&definition); }
