"""`ProcessGroup` for Windows."""

import ctypes
import subprocess
import sys
from collections.abc import Mapping, Sequence
from ctypes import wintypes
from typing import Any

import trio

assert sys.platform == "win32"

_CREATE_SUSPENDED = 0x4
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


class ProcessGroup:
    """One child and its descendants, in a job object that Windows ends when it is closed."""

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

    async def start(
        self, command: Sequence[str], env: Mapping[str, str], **options: Any
    ) -> trio.Process:
        flags = _CREATE_SUSPENDED | subprocess.CREATE_NEW_PROCESS_GROUP
        process = await trio.lowlevel.open_process(command, env=env, creationflags=flags, **options)
        try:
            self._adopt_and_resume(process.pid)
        except OSError:
            process.kill()
            raise
        return process

    def _adopt_and_resume(self, pid: int) -> None:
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

    def ask_to_stop(self) -> None:
        """Windows has no polite signal; the closed stdin was the request."""

    def kill(self) -> None:
        if self._handle:
            _kernel32.TerminateJobObject(self._handle, 1)
            _kernel32.CloseHandle(self._handle)
            self._handle = wintypes.HANDLE()
