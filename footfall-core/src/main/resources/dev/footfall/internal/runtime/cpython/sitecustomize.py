"""CPython imports this before a program that footfall starts. See PythonOptions.java.

It sees that the perf trampolines are on, makes up for the C stack that they use, and removes its
own traces. Behind a version manager's shim it may meet any Python, so it keeps to 2.7's syntax.
"""
import os
import sys

HERE = os.path.dirname(__file__)
DUMPS = os.path.join(HERE, "dumps")

# Through trampolines each Python call is a C call, and CPython allows about 5,000 of those.
DEEPEST = 4000
STACK_FOR_DEEPEST = 4 << 20

# The first releases of 3.12 allow 750. They are given enough for the default limit.
IS_SHALLOW = sys.version_info < (3, 12, 4)
DEEPEST_IF_SHALLOW = 1000

UNBUFFERED = 2

ctypes = None


def restore_environment():
    os.environ.pop("PYTHON_PERF_JIT_SUPPORT", None)
    _, separator, rest = os.environ.pop("PYTHONPATH", "").partition(os.pathsep)
    if separator:
        os.environ["PYTHONPATH"] = "" if rest == HERE else rest
    sys.path[:] = [entry for entry in sys.path if entry != HERE]
    sys.path_importer_cache.pop(HERE, None)


def import_unseen(name):
    loaded = set(sys.modules)
    try:
        return __import__(name)
    finally:
        for each in set(sys.modules) - loaded:
            del sys.modules[each]


def stop_buffering(descriptor):
    """Or a signal or os._exit, by which pools end their workers, costs the last functions."""
    try:
        newest_stream = ctypes.c_void_p(ctypes.c_void_p.in_dll(ctypes.pythonapi, "_IO_list_all").value)
        if ctypes.pythonapi.fileno(newest_stream) == descriptor:
            ctypes.pythonapi.setvbuf(newest_stream, None, UNBUFFERED, ctypes.c_size_t(0))
    except (AttributeError, ValueError):
        pass  # Only glibc lists its streams, and not every CPython has ctypes.


def move(descriptor, old_path, new_path):
    """Calls no Python function before the swap, since a first call writes to the dump."""
    with open(old_path, "rb", 0) as old:
        os.unlink(old_path)
        flags = os.O_WRONLY | os.O_CREAT | os.O_EXCL | os.O_APPEND
        with open(os.open(new_path, flags, 0o600), "wb", 0) as new:
            new.write(old.read())
            os.dup2(new.fileno(), descriptor, inheritable=False)
    stop_buffering(descriptor)


def redirect_dump():
    """Puts a private file behind the descriptor that CPython writes its dump or map to."""
    names = ("jit-%d.dump" % os.getpid(), "perf-%d.map" % os.getpid())
    try:
        descriptors = os.listdir("/proc/self/fd")
    except OSError:
        return
    for descriptor in descriptors:
        try:
            path = os.readlink("/proc/self/fd/" + descriptor)
            name = os.path.basename(path)
            if name in names:
                move(int(descriptor), path, os.path.join(DUMPS, name))
        except OSError:
            pass  # It was the listing's own descriptor, or the recording is over.


def give_way_to_deep_recursion():
    original = sys.setrecursionlimit

    def setrecursionlimit(limit):
        original(limit)
        deepest = DEEPEST_IF_SHALLOW if IS_SHALLOW else DEEPEST
        if sys.getrecursionlimit() > deepest and sys.is_stack_trampoline_active():
            sys.deactivate_stack_trampoline()
            try:
                open(os.path.join(DUMPS, "gave-way"), "wb").close()
            except OSError:
                pass

    sys.setrecursionlimit = setrecursionlimit


def replace_in_thread_modules(name, alias, function):
    import _thread

    setattr(_thread, name, function)
    if "threading" in sys.modules:
        setattr(sys.modules["threading"], alias, function)


def enlarge_thread_stacks():
    from _thread import stack_size as original

    def stack_size(size=0):
        before = original(size)
        if size:
            original(size + STACK_FOR_DEEPEST)
        return before - STACK_FOR_DEEPEST if before > STACK_FOR_DEEPEST else before

    replace_in_thread_modules("stack_size", "stack_size", stack_size)


def allow_more_c_calls():
    from _thread import start_new_thread as original

    leave = ctypes.pythonapi.Py_LeaveRecursiveCall

    def allow():
        for _ in range(2 * DEEPEST_IF_SHALLOW):
            leave()

    def start_new_thread(function, *rest):
        def run(*args, **kwargs):
            allow()
            return function(*args, **kwargs)

        return original(run, *rest)

    allow()
    replace_in_thread_modules("start_new_thread", "_start_new_thread", start_new_thread)


def name_functions():
    global ctypes
    try:
        ctypes = import_unseen("ctypes")
    except ImportError:
        if IS_SHALLOW:
            return
    try:
        if IS_SHALLOW:
            allow_more_c_calls()
        if sys.version_info < (3, 13):  # Later ones have obeyed the variable.
            sys.activate_stack_trampoline("perf")
    except (ValueError, OSError):
        pass  # This build cannot.
    if not sys.is_stack_trampoline_active():
        return
    redirect_dump()
    os.register_at_fork(after_in_child=redirect_dump)
    give_way_to_deep_recursion()
    enlarge_thread_stacks()


restore_environment()
if hasattr(sys, "activate_stack_trampoline"):
    name_functions()

# The program's own module of this name comes next. If there is none, site ignores the error.
this = sys.modules.pop(__name__)
import sitecustomize
