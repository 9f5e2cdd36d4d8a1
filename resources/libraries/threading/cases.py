import queue
import sys
import threading


def show(compute):
    try:
        print(repr(compute()))
    except Exception as error:
        print(type(error).__name__, error)


lock, nested, condition, local = threading.Lock(), threading.RLock(), threading.Condition(), threading.local()
local.a = 1
with lock, nested, nested, condition:
    show(
        lambda: (
            lock.locked(),
            lock.acquire(blocking=False),
            condition.wait_for(lambda: 5),
            condition.wait(0),
            condition.notify_all(),
            vars(local),
        )
    )
show(lambda: lock.release())
show(lambda: condition.notify())
show(lambda: (threading.Event().wait(0), threading.current_thread().name))
waiting = queue.PriorityQueue(2)
waiting.put(2)
waiting.put(1)
show(lambda: waiting.put_nowait(3))
show(lambda: (waiting.get(), waiting.qsize()))
show(lambda: queue.Queue().get(timeout=0))
if sys.version_info >= (3, 15):
    reentrant = threading.RLock()
    with reentrant:
        print(reentrant.locked(), threading.Condition(reentrant).locked(), threading.Condition().locked())

    @threading.synchronized_iterator
    def echo(value):
        while True:
            value = yield value

    echoes = echo(1)
    show(lambda: (next(echoes), echoes.send(2), echoes.close(), list(echoes), list(threading.serialize_iterator("ab"))))
    show(lambda: ([list(branch) for branch in threading.concurrent_tee("ab", 3)]))
    show(lambda: threading.concurrent_tee("ab", -1))
