"""Timing a child process so that the load of the machine does not count against it."""

import time

START_DELAY_SECONDS = 0.1  # Most waits end sooner, and then need no sample.
# A limit on wall-clock time for systems that report a sleeping process as running.
MAX_SLOWDOWN = 100


class ProcessStopwatch:
    """Counts the time in which a process computes or sleeps, and not the time in which it waits for a processor."""

    def __init__(self, pid: int) -> None:
        self.pid = pid
        self.restart()

    def restart(self) -> None:
        self._start_time, self._seconds = time.monotonic(), 0.0
        self._previous_sample: tuple[float, float] | None = None

    def read_seconds(self) -> float:
        """Sleep is measured by sampling, so call this at short intervals."""
        now = time.monotonic()
        if now - self._start_time < START_DELAY_SECONDS:
            return 0.0
        import psutil

        try:
            process = psutil.Process(self.pid)
            cpu_seconds, status = sum(process.cpu_times()[:2]), process.status()
        except psutil.NoSuchProcess:
            return self._seconds
        if self._previous_sample:
            interval, cpu_interval = now - self._previous_sample[0], cpu_seconds - self._previous_sample[1]
            is_waiting_for_machine = status in (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP)
            self._seconds += min(interval, cpu_interval) if is_waiting_for_machine else interval
        self._previous_sample = now, cpu_seconds
        return max(self._seconds, (now - self._start_time) / MAX_SLOWDOWN)
