"""Writes captures from docs/capture-format.md alone, also ones that drawprof would never write."""
MS = 10**6
S = 10**9
DRAW = 1


def number(value):
    digits = []
    while value >= 0x80:
        digits.append(value & 0x7f | 0x80)
        value >>= 7
    return bytes([*digits, value])


def near(value, base):
    return 2 * (value - base) if value >= base else 2 * (base - value) - 1


def record(kind, *fields):
    payload = b"".join(field.encode() + b"\0" if isinstance(field, str) else number(field)
                       for field in fields)
    return number(kind) + number(len(payload)) + payload


def capture(records, window_ns=S):
    """Adds the header, a process, a command, a sampled thread with one stack, and the end."""
    return b"".join([
        b"DRAWPROF\1\0\0\0", record(1, "game", "0", "", 1, 0, 0, window_ns, 50 * MS),
        record(16, 1, 0, DRAW, "vkCmdDraw"), record(64, 1, MS), sampled_thread(1),
        record(65, 1, "game", ""), record(66, 1, 1, 0, "main"), record(67, 1, 1, 1, 0),
        *records, record(6, 0, 0)])


def thread(id, name="worker"):
    return record(17, id, id, name)


def thread_slice(id, wall_ns=1):
    return record(18, id, wall_ns, 1, 1, 0, 0)


def window(end_ns):
    return record(19, end_ns, 1)


def thread_frame(id, app_ns=1):
    return record(20, id, app_ns, 2, 1, 0, 2, 1, 0, app_ns, 0)


def frame(index, end_ns, length_ns):
    return record(21, index, end_ns, length_ns, 1, 1)


def frames(lengths_ns):
    end_ns = 0
    for index, length_ns in enumerate(lengths_ns):
        end_ns += length_ns
        yield frame(index, end_ns, length_ns)


def spans(count=1, queue=0, frame=0, start_ns=0, length_ns=1, label=1):
    rest = [label, 0, 0, length_ns] * (count - 1)
    return record(33, queue, frame, 0, count, label, 0, near(start_ns, 0), length_ns, *rest)


def sampled_thread(id, name="worker"):
    return record(69, id, id, name, 1)


def sample(thread=1, time_us=1000, weight_us=1000, caller=0, leaf=1, blocked=False):
    return record(70, 1, thread, near(time_us, 0), weight_us, 0, int(blocked), caller, leaf)


def function(id, symbol):
    """With a location of the same number."""
    return record(66, id, 1, id, symbol) + record(67, id, 1, id, 0)


def call_chain(depth):
    return b"".join(record(68, id, 1, 0, 1) for id in range(1, depth + 1))
