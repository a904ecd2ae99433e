"""A Windows job object that takes its processes with it when it closes."""

import ctypes
import sys
from ctypes import wintypes

assert sys.platform == "win32"

CREATE_SUSPENDED = 0x4
_KILL_ON_JOB_CLOSE = 0x2000
_EXTENDED_LIMIT_INFORMATION = 9
_TERMINATE_SET_QUOTA_AND_RESUME = 0x0001 | 0x0100 | 0x0800

_kernel32 = ctypes.WinDLL("kernel32", use_last_error=True)
_kernel32.CreateJobObjectW.restype = wintypes.HANDLE
_kernel32.OpenProcess.restype = wintypes.HANDLE


class _Limits(ctypes.Structure):
    """JOBOBJECT_EXTENDED_LIMIT_INFORMATION, of which only the flags are set."""

    _fields_ = (
        ("time_limits", ctypes.c_int64 * 2),
        ("flags", wintypes.DWORD),
        ("working_set_sizes", ctypes.c_size_t * 2),
        ("active_process_limit", wintypes.DWORD),
        ("affinity", ctypes.c_size_t),
        ("priority_and_scheduling_class", wintypes.DWORD * 2),
        ("io_counters", ctypes.c_uint64 * 6),
        ("memory_limits_and_peaks", ctypes.c_size_t * 4),
    )


def _checked(result: int | None) -> int:
    if not result:
        raise ctypes.WinError(ctypes.get_last_error())
    return result


class Job:
    def __init__(self) -> None:
        self._handle = wintypes.HANDLE(_checked(_kernel32.CreateJobObjectW(None, None)))
        limits = _Limits(flags=_KILL_ON_JOB_CLOSE)
        _checked(
            _kernel32.SetInformationJobObject(
                self._handle,
                _EXTENDED_LIMIT_INFORMATION,
                ctypes.byref(limits),
                ctypes.sizeof(limits),
            )
        )

    def adopt_and_resume(self, pid: int) -> None:
        """The process was created suspended, so that it has started nothing outside the job."""
        process = wintypes.HANDLE(
            _checked(_kernel32.OpenProcess(_TERMINATE_SET_QUOTA_AND_RESUME, False, pid))
        )
        try:
            _checked(_kernel32.AssignProcessToJobObject(self._handle, process))
            if ctypes.WinDLL("ntdll").NtResumeProcess(process):
                raise OSError("Windows did not resume the process")
        finally:
            _kernel32.CloseHandle(process)

    def close(self) -> None:
        if self._handle:
            _kernel32.TerminateJobObject(self._handle, 1)
            _kernel32.CloseHandle(self._handle)
            self._handle = wintypes.HANDLE()
