"""The script that runs listings, one after another in one namespace. It imports nothing that they might replace.

It reads the cells from its input. Its argument is a folder, where for each cell it leaves the length of the output.
"""

import marshal
import os
import sys


def _take_children_along() -> None:
    """Windows has no process groups, but it ends all that is in a job once the job's one holder has ended."""
    if sys.platform == "win32":
        import ctypes

        kernel = ctypes.WinDLL("kernel32")
        kernel.CreateJobObjectW.restype = ctypes.c_void_p
        job, this_process = ctypes.c_void_p(kernel.CreateJobObjectW(None, None)), ctypes.c_void_p(-1)
        limits = (ctypes.c_uint32 * (36 if sys.maxsize > 2**32 else 28))()  # JOBOBJECT_EXTENDED_LIMIT_INFORMATION
        limits[4] = 0x2000  # its LimitFlags: JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
        kernel.SetInformationJobObject(job, 9, limits, ctypes.sizeof(limits))  # 9 names that structure
        kernel.AssignProcessToJobObject(job, this_process)


def main(notes: str) -> None:
    _take_children_along()
    cells = marshal.loads(sys.stdin.buffer.read())
    script = sys.modules["__main__"] = type(sys)("__main__")
    for index, (name, code, is_file) in enumerate(cells):
        os.environ["MLESITE_PLOTS"] = prefix = os.path.join(notes, str(index))  # noqa: PTH118
        sys.argv[:] = [name]
        sys.path.insert(0, os.path.dirname(name) if is_file else "")  # noqa: PTH120
        script.__file__ = name
        try:
            exec(compile(code, name, "exec", dont_inherit=True), vars(script))
        except SystemExit as ending:
            if ending.code:
                raise
        if "matplotlib.pyplot" in sys.modules:
            from mlesite.figures.listing_backend import show

            show()
        sys.stdout.flush()
        with open(f"{prefix}.end", "w", encoding="utf-8") as file:  # noqa: PTH123
            file.write(str(os.fstat(1).st_size))


if __name__ == "__main__":
    _driver = sys.modules["__main__"]  # it must outlive its place in that table
    main(sys.argv[1])
