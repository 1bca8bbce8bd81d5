/* Compiled twins of the functions that `compiled.py` marks. The numpy versions say what each one means.
 *
 * Staging asks for one or two dozen values at a time, where numpy's cost for each call is fifty times the arithmetic.
 * Arrays are component-major and broadcast as numpy's do. Results are float32 unless an array given is wider.
 */
#define PY_SSIZE_T_CLEAN
#define NPY_NO_DEPRECATED_API NPY_2_0_API_VERSION
#include <Python.h>
#include <math.h>
#include <numpy/arrayobject.h>

enum { BLOCK = 64, MOST_OPERANDS = 8, MOST_ROWS = 16, MOST_AXES = 8, ANY_WIDTH = -1 };
typedef double Row[BLOCK]; /* one component of a block of values */

/* Where the loader can choose by the processor, these loops have a second, wider version. Its results are the same. */
#if defined(__x86_64__) && defined(__GLIBC__) && defined(__GNUC__) && !defined(__clang__)
#define WIDE __attribute__((target_clones("avx2", "default")))
#else
#define WIDE
#endif

static PyObject *numpy_versions; /* a dict by name, which compiled.py fills */

/* ---- The mathematics, for one value ---- */

typedef struct { double x, y, z; } Vec;
typedef struct { double x, y, z, w; } Quat;

static inline double larger(double a, double b) { return a < b ? b : a; }
static inline double smaller(double a, double b) { return a > b ? b : a; }
static inline double clipped(double u) { return smaller(larger(u, 0), 1); }
static inline Vec axis_of(Quat q) { return (Vec){q.x, q.y, q.z}; }
static inline Vec scaled(Vec v, double k) { return (Vec){v.x * k, v.y * k, v.z * k}; }
static inline double dot(Vec a, Vec b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
static inline Vec cross(Vec a, Vec b) { return (Vec){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x}; }
static inline Vec direction(Vec v) { return scaled(v, 1 / larger(sqrt(dot(v, v)), 1e-12)); }
static inline Quat inverse(Quat q) { return (Quat){-q.x, -q.y, -q.z, q.w}; }

static inline Quat normalised(Quat q) {
    double k = 1 / larger(sqrt(dot(axis_of(q), axis_of(q)) + q.w * q.w), 1e-12);
    return (Quat){q.x * k, q.y * k, q.z * k, q.w * k};
}

static inline Quat multiply(Quat a, Quat b) {
    return (Quat){a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y, a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
                  a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w, a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z};
}

static inline Vec rotate(Quat q, Vec v) {
    Vec twice = scaled(cross(axis_of(q), v), 2), swirl = cross(axis_of(q), twice);
    return (Vec){v.x + q.w * twice.x + swirl.x, v.y + q.w * twice.y + swirl.y, v.z + q.w * twice.z + swirl.z};
}

static inline Vec carry(Vec position, Quat q, Vec offset) {
    Vec v = rotate(q, offset);
    return (Vec){position.x + v.x, position.y + v.y, position.z + v.z};
}

static inline Quat about(Vec axis, double angle) {
    Vec v = scaled(axis, sin(angle / 2));
    return (Quat){v.x, v.y, v.z, cos(angle / 2)};
}

static inline Quat from_rotvec(Vec v) {
    double angle = sqrt(dot(v, v));
    return angle == 0 ? (Quat){0, 0, 0, 1} : about(scaled(v, 1 / angle), angle);
}

static inline Vec to_rotvec(Quat q) {
    double sine = sqrt(dot(axis_of(q), axis_of(q)));
    return scaled(axis_of(q), copysign(2 * atan2(sine, fabs(q.w)) / larger(sine, 1e-12), q.w));
}

static inline Quat slerp(Quat a, Quat b, double share) {
    if (share == 0) return a;
    Quat turn = multiply(b, inverse(a));
    if (share != 1) return multiply(from_rotvec(scaled(to_rotvec(turn), share)), a);
    return multiply(normalised(signbit(turn.w) ? (Quat){-turn.x, -turn.y, -turn.z, -turn.w} : turn), a);
}

static inline Quat between(Vec start, Vec end) {
    start = direction(start), end = direction(end);
    double w = 1 + dot(start, end);
    Vec axis = cross(start, w >= 1e-6 ? end : fabs(start.x) < 0.9 ? (Vec){1, 0, 0} : (Vec){0, 1, 0});
    return normalised((Quat){axis.x, axis.y, axis.z, w});
}

static inline Quat from_axes(Vec x, Vec y, Vec z) {
    double xx = 1 + x.x - y.y - z.z, yy = 1 - x.x + y.y - z.z, zz = 1 - x.x - y.y + z.z, ww = 1 + x.x + y.y + z.z;
    if (xx >= yy && xx >= zz && xx >= ww) return normalised((Quat){xx, x.y + y.x, z.x + x.z, y.z - z.y});
    if (yy >= zz && yy >= ww) return normalised((Quat){x.y + y.x, yy, y.z + z.y, z.x - x.z});
    if (zz >= ww) return normalised((Quat){z.x + x.z, y.z + z.y, zz, x.y - y.x});
    return normalised((Quat){y.z - z.y, z.x - x.z, x.y - y.x, ww});
}

static inline double twist_angle(Quat q, Vec axis) { return 2 * atan2(dot(axis_of(q), axis) * (q.w < 0 ? -1 : 1), fabs(q.w)); }
static inline Vec turn(Vec v, double h) { return (Vec){cos(h) * v.x + sin(h) * v.z, v.y, cos(h) * v.z - sin(h) * v.x}; }
static inline double smoothstep(double u) { return u = clipped(u), u * u * (3 - 2 * u); }
static inline double ramp(double x, double start, double end) { return smoothstep((x - start) / (end == start ? 1e-9 : end - start)); }
static inline double minimum_jerk(double u) { return u = clipped(u), u * u * u * (10 + u * (6 * u - 15)); }

static inline double decay(double offset, double velocity, double elapsed, double duration) {
    double u = clipped(elapsed / duration);
    return (1 - u) * (1 - u) * (offset * (1 + 2 * u) + velocity * duration * u);
}

/* ---- The same for a block: `in` has the components of all operands, one after another ---- */

typedef void (*Block)(Row *restrict in, Row *restrict out, int count, int rows);
#define S(k) in[k][i]
#define V(k) ((Vec){S(k), S(k + 1), S(k + 2)})
#define Q(k) ((Quat){S(k), S(k + 1), S(k + 2), S(k + 3)})
#define EACH(name, body) \
    WIDE static void name##_block(Row *restrict in, Row *restrict out, int count, int rows) { \
        for (int i = 0; i < count; i++) { body } \
    }
#define GIVES_NUMBER(name, value) EACH(name, out[0][i] = value;)
#define GIVES_VEC(name, value) EACH(name, Vec v = value; out[0][i] = v.x; out[1][i] = v.y; out[2][i] = v.z;)
#define GIVES_QUAT(name, value) EACH(name, Quat q = value; out[0][i] = q.x; out[1][i] = q.y; out[2][i] = q.z; out[3][i] = q.w;)

GIVES_NUMBER(dot, dot(V(0), V(3)))
GIVES_NUMBER(twist_angle, twist_angle(Q(0), V(4)))
GIVES_NUMBER(smoothstep, smoothstep(S(0)))
GIVES_NUMBER(ramp, ramp(S(0), S(1), S(2)))
GIVES_NUMBER(minimum_jerk, minimum_jerk(S(0)))
GIVES_NUMBER(decay, decay(S(0), S(1), S(2), S(3)))
GIVES_VEC(cross, cross(V(0), V(3)))
GIVES_VEC(turn, turn(V(0), S(3)))
GIVES_VEC(rotate, rotate(Q(0), V(4)))
GIVES_VEC(carry, carry(V(0), Q(3), V(7)))
GIVES_VEC(to_rotvec, to_rotvec(Q(0)))
GIVES_QUAT(inverse, inverse(Q(0)))
GIVES_QUAT(two, multiply(Q(0), Q(4)))
GIVES_QUAT(three, multiply(multiply(Q(0), Q(4)), Q(8)))
GIVES_QUAT(about, about(V(0), S(3)))
GIVES_QUAT(from_rotvec, from_rotvec(V(0)))
GIVES_QUAT(slerp, slerp(Q(0), Q(4), S(8)))
GIVES_QUAT(between, between(V(0), V(3)))
GIVES_QUAT(from_axes, from_axes(V(0), V(3), V(6)))

static void stack_block(Row *restrict in, Row *restrict out, int count, int rows) {
    for (int row = 0; row < rows; row++) memcpy(out[row], in[row], count * sizeof(double));
}

WIDE static void length_block(Row *restrict in, Row *restrict out, int count, int rows) {
    for (int i = 0; i < count; i++) out[0][i] = 0;
    for (int row = 0; row < rows; row++)
        for (int i = 0; i < count; i++) out[0][i] += in[row][i] * in[row][i];
    for (int i = 0; i < count; i++) out[0][i] = sqrt(out[0][i]);
}

WIDE static void unit_block(Row *restrict in, Row *restrict out, int count, int rows) {
    Row shrink;
    length_block(in, &shrink, count, rows);
    for (int i = 0; i < count; i++) shrink[i] = 1 / larger(shrink[i], 1e-12);
    for (int row = 0; row < rows; row++)
        for (int i = 0; i < count; i++) out[row][i] = in[row][i] * shrink[i];
}

/* ---- Broadcasting ---- */

typedef struct {
    PyArrayObject *array; /* owned; NULL for Python numbers, which are in `own` */
    double own[MOST_ROWS];
    char *data;
    int width, is_single, axes;
    npy_intp across, shape[MOST_AXES], steps[MOST_AXES]; /* bytes between components; then the other axes, last first */
} Operand;

static PyArrayObject *as_floats(PyObject *given) {
    PyArrayObject *array = (PyArrayObject *)(PyArray_Check(given) ? Py_NewRef(given) : PyArray_FROM_O(given));
    if (!array) return NULL;
    int type = PyArray_TYPE(array);
    if ((type == NPY_FLOAT || type == NPY_DOUBLE) && PyArray_ISBEHAVED_RO(array)) return array;
    Py_SETREF(array, (PyArrayObject *)PyArray_Cast(array, PyArray_CanCastSafely(type, NPY_FLOAT) ? NPY_FLOAT : NPY_DOUBLE));
    return array;
}

static int takes_numbers(Operand *operand, PyObject **items, int count) {
    for (int k = 0; k < count; k++) {
        if (!PyFloat_CheckExact(items[k]) && !PyLong_CheckExact(items[k])) return 0;
        operand->own[k] = PyFloat_AsDouble(items[k]);
    }
    operand->data = (char *)operand->own, operand->across = sizeof(double), operand->width = count;
    return 1;
}

/* `width` is how many components are read, or 0 for an operand with no axis of components. Gives 0 if it cannot. */
static int take_operand(Operand *operand, PyObject *given, int width) {
    operand->array = NULL, operand->axes = operand->is_single = 0;
    if (!width && takes_numbers(operand, &given, 1)) return !PyErr_Occurred();
    if (width > 0 && PyTuple_CheckExact(given) && PyTuple_GET_SIZE(given) >= width &&
        takes_numbers(operand, &PyTuple_GET_ITEM(given, 0), width))
        return !PyErr_Occurred();
    PyArrayObject *array = operand->array = as_floats(given);
    if (!array) return 0;
    int ndim = PyArray_NDIM(array);
    operand->axes = ndim - (width != 0);
    npy_intp has = !width ? 1 : ndim ? PyArray_DIM(array, 0) : 0;
    if (operand->axes < 0 || operand->axes > MOST_AXES || has < width || (width == ANY_WIDTH && has > MOST_ROWS))
        return 0;
    operand->width = width > 0 ? width : (int)has, operand->across = width ? PyArray_STRIDE(array, 0) : 0;
    operand->data = PyArray_BYTES(array), operand->is_single = PyArray_TYPE(array) == NPY_FLOAT;
    for (int axis = 0; axis < operand->axes; axis++) {
        operand->shape[axis] = PyArray_DIM(array, ndim - 1 - axis);
        operand->steps[axis] = operand->shape[axis] == 1 ? 0 : PyArray_STRIDE(array, ndim - 1 - axis);
    }
    return 1;
}

#define READ(type) \
    if (step == sizeof(type)) for (int i = 0; i < count; i++) row[i] = ((const type *)from)[i]; \
    else if (!step) for (int i = 0; i < count; i++) row[i] = *(const type *)from; \
    else for (int i = 0; i < count; i++) row[i] = *(const type *)(from + i * step);

static inline void read_row(double *restrict row, const char *restrict from, npy_intp step, int count, int is_single) {
    if (is_single) { READ(float) } else { READ(double) }
}

static inline void write_row(const double *restrict row, PyArrayObject *result, npy_intp at, int count) {
    if (PyArray_TYPE(result) == NPY_DOUBLE) return (void)memcpy((double *)PyArray_DATA(result) + at, row, count * sizeof(double));
    float *restrict to = (float *)PyArray_DATA(result) + at;
    for (int i = 0; i < count; i++) to[i] = (float)row[i];
}

WIDE static PyObject *broadcast(Block block, Operand *operands, int count, int gives) {
    npy_intp shape[MOST_AXES], index[MOST_AXES] = {0}, dims[MOST_AXES + 1], size = 1;
    int axes = 0, rows = 0, singles = 0, doubles = 0;
    for (int axis = 0; axis < MOST_AXES; axis++) shape[axis] = 1;
    for (Operand *each = operands; each < operands + count; each++) {
        for (int axis = 0; axis < each->axes; axis++) {
            if (each->shape[axis] == 1) continue;
            if (shape[axis] != 1 && shape[axis] != each->shape[axis])
                return PyErr_Format(PyExc_ValueError, "operands could not be broadcast together");
            shape[axis] = each->shape[axis];
        }
        axes = each->axes > axes ? each->axes : axes, rows += each->width;
        singles += each->is_single, doubles += each->array && !each->is_single;
    }
    dims[0] = gives = gives == ANY_WIDTH ? rows : gives;
    for (int axis = 0; axis < axes; axis++) size *= dims[axes - axis] = shape[axis];
    int type = singles && !doubles ? NPY_FLOAT : NPY_DOUBLE;
    PyArrayObject *result = (PyArrayObject *)PyArray_SimpleNew(axes + (gives > 0), dims + !gives, type);
    Row in[MOST_ROWS], out[MOST_ROWS];
    for (npy_intp done = 0; result && done < size;) {
        int row = 0, run = (int)(shape[0] - index[0] < BLOCK ? shape[0] - index[0] : BLOCK);
        for (Operand *each = operands; each < operands + count; each++) {
            char *from = each->data;
            for (int axis = 0; axis < each->axes; axis++) from += index[axis] * each->steps[axis];
            for (int k = 0; k < each->width; k++)
                read_row(in[row++], from + k * each->across, each->axes ? each->steps[0] : 0, run, each->is_single);
        }
        block(in, out, run, rows);
        for (int k = 0; k < (gives ? gives : 1); k++) write_row(out[k], result, k * size + done, run);
        done += run, index[0] += run;
        for (int axis = 0; axis + 1 < axes && index[axis] == shape[axis]; axis++) index[axis] = 0, index[axis + 1]++;
    }
    return (PyObject *)result;
}

/* What does not fit the blocks here, or is wrong, is left to the numpy version. */
static PyObject *in_numpy(const char *name, PyObject *const *given, Py_ssize_t count) {
    PyErr_Clear();
    PyObject *function = PyMapping_GetItemString(numpy_versions, name);
    if (function) Py_SETREF(function, PyObject_Vectorcall(function, given, count, NULL));
    return function;
}

static PyObject *apply(const char *name, Block block, PyObject *const *given, Py_ssize_t count, const int *widths, int wanted, int gives) {
    Operand operands[MOST_OPERANDS];
    int taken = 0, is_good = count == wanted && count <= MOST_OPERANDS;
    for (; taken < count && is_good; taken++) is_good = take_operand(operands + taken, given[taken], widths[taken]);
    PyObject *result = is_good ? broadcast(block, operands, taken, gives) : NULL;
    while (taken--) Py_XDECREF(operands[taken].array);
    return is_good ? result : in_numpy(name, given, count);
}

#define FUNCTION(name) static PyObject *py_##name(PyObject *module, PyObject *const *given, Py_ssize_t count)
#define KERNEL(name, gives, ...) \
    FUNCTION(name) { \
        static const int widths[] = {__VA_ARGS__}; \
        return apply(#name, name##_block, given, count, widths, sizeof widths / sizeof *widths, gives); \
    }

/* Components given, and then taken by each argument. */
KERNEL(dot, 0, 3, 3) KERNEL(cross, 3, 3, 3) KERNEL(turn, 3, 3, 0) KERNEL(length, 0, ANY_WIDTH) KERNEL(unit, ANY_WIDTH, ANY_WIDTH)
KERNEL(inverse, 4, 4) KERNEL(rotate, 3, 4, 3) KERNEL(about, 4, 3, 0) KERNEL(from_rotvec, 4, 3) KERNEL(to_rotvec, 3, 4)
KERNEL(slerp, 4, 4, 4, 0) KERNEL(between, 4, 3, 3) KERNEL(from_axes, 4, 3, 3, 3) KERNEL(twist_angle, 0, 4, 3)
KERNEL(carry, 3, 3, 4, 3) KERNEL(smoothstep, 0, 0) KERNEL(ramp, 0, 0, 0, 0) KERNEL(minimum_jerk, 0, 0) KERNEL(decay, 0, 0, 0, 0, 0)

FUNCTION(stack) {
    static const int widths[MOST_OPERANDS] = {0};
    return apply("stack", stack_block, given, count, widths, (int)count, ANY_WIDTH);
}

FUNCTION(multiply) {
    static const int widths[] = {4, 4, 4};
    if (count == 1) return PyArray_FROM_O(given[0]);
    if (count <= 3) return apply("multiply", count == 3 ? three_block : two_block, given, count, widths, count == 3 ? 3 : 2, 4);
    PyObject *pair[] = {py_multiply(module, given, count - 1), given[count - 1]};
    if (pair[0]) Py_SETREF(pair[0], py_multiply(module, pair, 2));
    return pair[0];
}

/* ---- Functions that do not work value by value ---- */

static PyArrayObject *as_doubles(PyObject *given, int least_axes, int most_axes) {
    return (PyArrayObject *)PyArray_FROMANY(given, NPY_DOUBLE, least_axes, most_axes, NPY_ARRAY_IN_ARRAY);
}

/* The last key at or before the time, or else the first. Times mostly rise, so the last answer is a good guess. */
static inline npy_intp key_before(const double *keys, npy_intp count, double time, npy_intp guess) {
    for (npy_intp key = guess; key < guess + 5 && key + 1 < count && keys[key] <= time; key++)
        if (time < keys[key + 1]) return key;
    npy_intp low = 0;
    for (npy_intp high = count; high - low > 1;) {
        npy_intp middle = (low + high) / 2;
        if (keys[middle] <= time) low = middle; else high = middle;
    }
    return low;
}

#define BLEND(type) \
    for (npy_intp i = 0; i < wanted; i++) { \
        type a = *(type *)(row->dataptr + lefts[i] * step), b = *(type *)(row->dataptr + (lefts[i] + (lefts[i] < last)) * step); \
        ((type *)PyArray_DATA(result))[row->index * wanted + i] = a + (b - a) * shares[i]; \
    }

static PyObject *interpolated(PyArrayObject *key_times, PyArrayObject *values, PyArrayObject *times) {
    int axis = PyArray_NDIM(values) - 1;
    npy_intp wanted = PyArray_SIZE(times), last = PyArray_SIZE(key_times) - 1, dims[2 * MOST_AXES];
    if (axis < 0 || axis > MOST_AXES || last < 0 || PyArray_DIM(values, axis) <= last)
        return PyErr_Format(PyExc_IndexError, "there is not a value for every key");
    memcpy(dims, PyArray_DIMS(values), axis * sizeof(npy_intp));
    for (int k = 0; k < PyArray_NDIM(times); k++) dims[axis + k] = PyArray_DIM(times, k);
    PyArrayObject *result = (PyArrayObject *)PyArray_SimpleNew(axis + PyArray_NDIM(times), dims, PyArray_TYPE(values));
    if (!result || !PyArray_SIZE(result)) return (PyObject *)result;
    PyArrayIterObject *row = (PyArrayIterObject *)PyArray_IterAllButAxis((PyObject *)values, &axis);
    npy_intp *lefts = PyMem_Malloc(wanted * (sizeof(npy_intp) + sizeof(float))), step = PyArray_STRIDE(values, axis);
    if (row && lefts) {
        float *shares = (float *)(lefts + wanted);
        const double *keys = PyArray_DATA(key_times), *at = PyArray_DATA(times);
        for (npy_intp i = 0, left = 0; i < wanted; i++) {
            lefts[i] = left = key_before(keys, last + 1, at[i], left);
            shares[i] = (float)clipped((at[i] - keys[left]) / larger(keys[left + (left < last)] - keys[left], 1e-12));
        }
        while (row->index < row->size) {
            if (PyArray_TYPE(values) == NPY_FLOAT) { BLEND(float) } else { BLEND(double) }
            PyArray_ITER_NEXT(row);
        }
    } else
        Py_SETREF(result, (PyArrayObject *)PyErr_NoMemory());
    PyMem_Free(lefts);
    Py_XDECREF(row);
    return (PyObject *)result;
}

FUNCTION(interpolate) {
    if (count != 3) return PyErr_Format(PyExc_TypeError, "wrong number of arguments: %zd", count);
    PyArrayObject *keys = as_doubles(given[0], 1, 1), *values = keys ? as_floats(given[1]) : NULL;
    PyArrayObject *times = values ? as_doubles(given[2], 0, MOST_AXES) : NULL;
    PyObject *result = times ? interpolated(keys, values, times) : NULL;
    Py_XDECREF(keys); Py_XDECREF(values); Py_XDECREF(times);
    return result;
}

/* Of a block of points, whose rows are `across` apart. Points that follow one another are close, so few boxes are near. */
WIDE static void gaps_block(const double *at, npy_intp across, int count, const double *low, npy_intp parts, double reach, double *gaps) {
    const double *high = low + 3 * parts;
    double least[3], furthest[3];
    Row nearest; /* the gap inside a box, and its square outside */
    for (int axis = 0; axis < 3; axis++) {
        double from = INFINITY, to = -INFINITY;
        for (int i = 0; i < count; i++) from = smaller(from, at[axis * across + i]), to = larger(to, at[axis * across + i]);
        least[axis] = from - reach, furthest[axis] = to + reach;
    }
    for (int i = 0; i < count; i++) nearest[i] = INFINITY;
    for (npy_intp part = 0; part < parts; part++) {
        int is_near = 1;
        for (int axis = 0; axis < 3; axis++)
            is_near &= (low[axis * parts + part] < furthest[axis]) & (high[axis * parts + part] > least[axis]);
        if (!is_near) continue;
        for (int i = 0; i < count; i++) {
            double x = larger(low[part] - at[i], at[i] - high[part]);
            double y = larger(low[parts + part] - at[across + i], at[across + i] - high[parts + part]);
            double z = larger(low[2 * parts + part] - at[2 * across + i], at[2 * across + i] - high[2 * parts + part]);
            Vec outside = {larger(x, 0), larger(y, 0), larger(z, 0)};
            nearest[i] = smaller(nearest[i], dot(outside, outside) + smaller(larger(larger(x, y), z), 0));
        }
    }
    for (int i = 0; i < count; i++) gaps[i] = smaller(reach, smaller(nearest[i], 0) + sqrt(larger(nearest[i], 0)));
}

static PyObject *gaps_of(PyArrayObject *points, PyArrayObject *boxes, double reach) {
    npy_intp wanted = PyArray_DIM(points, 1);
    if (PyArray_DIM(points, 0) != 3 || PyArray_DIM(boxes, 0) != 2 || PyArray_DIM(boxes, 1) != 3)
        return PyErr_Format(PyExc_ValueError, "points are (3, N), and boxes (2, 3, parts)");
    PyArrayObject *result = (PyArrayObject *)PyArray_SimpleNew(1, &wanted, NPY_DOUBLE);
    for (npy_intp done = 0; result && done < wanted; done += BLOCK)
        gaps_block((double *)PyArray_DATA(points) + done, wanted, (int)(wanted - done < BLOCK ? wanted - done : BLOCK),
                   PyArray_DATA(boxes), PyArray_DIM(boxes, 2), reach, (double *)PyArray_DATA(result) + done);
    return (PyObject *)result;
}

FUNCTION(gaps_to_boxes) {
    if (count != 3) return PyErr_Format(PyExc_TypeError, "wrong number of arguments: %zd", count);
    double reach = PyFloat_AsDouble(given[2]);
    PyArrayObject *points = PyErr_Occurred() ? NULL : as_doubles(given[0], 2, 2), *boxes = points ? as_doubles(given[1], 3, 3) : NULL;
    PyObject *result = boxes ? gaps_of(points, boxes, reach) : NULL;
    Py_XDECREF(points); Py_XDECREF(boxes);
    return result;
}

#define ENTRY(name) {#name, (PyCFunction)(void (*)(void))py_##name, METH_FASTCALL, NULL}
static PyMethodDef functions[] = {
    ENTRY(stack), ENTRY(dot), ENTRY(cross), ENTRY(turn), ENTRY(length), ENTRY(unit), ENTRY(gaps_to_boxes),
    ENTRY(multiply), ENTRY(inverse), ENTRY(rotate), ENTRY(about), ENTRY(from_rotvec), ENTRY(to_rotvec), ENTRY(slerp),
    ENTRY(carry), ENTRY(between), ENTRY(from_axes), ENTRY(twist_angle),
    ENTRY(smoothstep), ENTRY(ramp), ENTRY(minimum_jerk), ENTRY(decay), ENTRY(interpolate), {NULL},
};
static struct PyModuleDef definition = {PyModuleDef_HEAD_INIT, "_kernels", NULL, -1, functions};

PyMODINIT_FUNC PyInit__kernels(void) {
    import_array();
    PyObject *module = PyModule_Create(&definition);
    if (module && PyModule_AddObjectRef(module, "in_numpy", numpy_versions = PyDict_New()) < 0) Py_CLEAR(module);
    return module;
}
