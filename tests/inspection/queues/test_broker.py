from concurrent.futures import ThreadPoolExecutor
from queue import Empty

from kombu import Connection

from inspection.queues.broker import Transport


def test_each_message_is_taken_once_and_a_damaged_one_is_passed_over(tmp_path):
    options = dict.fromkeys(("data_folder_in", "data_folder_out", "control_folder"), str(tmp_path))

    def channel():
        return Connection("filesystem://localhost", transport=Transport, transport_options=options).channel()

    def drain(_):
        reader, taken = channel(), []
        try:
            while True:
                taken.append(reader._get("cpu")["number"])
        except Empty:
            return taken

    (tmp_path / "0.cpu.msg").touch()
    sender = channel()
    for number in range(100):
        sender._put("cpu", {"number": number})
    with ThreadPoolExecutor(4) as pool:
        assert sorted(number for taken in pool.map(drain, range(4)) for number in taken) == list(range(100))
