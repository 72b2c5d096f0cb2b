"""How many bytes of memory this process holds, or at its peak held. Only Linux would enforce a limit by itself."""

import sys

if sys.platform == "win32":
    import ctypes

    class _Counters(ctypes.Structure):
        """PROCESS_MEMORY_COUNTERS."""

        _fields_ = (
            ("size", ctypes.c_uint32),
            ("page_faults", ctypes.c_uint32),
            ("peak_working_set", ctypes.c_size_t),
            ("others", ctypes.c_size_t * 7),
        )

    def memory_in_use() -> int:
        counters, this_process = _Counters(), ctypes.c_void_p(-1)
        ctypes.windll.kernel32.K32GetProcessMemoryInfo(this_process, ctypes.byref(counters), ctypes.sizeof(counters))
        return int(counters.peak_working_set)

else:
    import resource

    def memory_in_use() -> int:
        if sys.platform != "linux":
            return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
        # Linux's `ru_maxrss` starts at the parent's, however large that is.
        try:
            with open("/proc/self/statm", "rb") as pages:
                return int(pages.read().split()[1]) * resource.getpagesize()
        except OSError:
            return 0
