"""The embedded broker: kombu's filesystem transport, with publishing and claiming made atomic."""

import time
import uuid
from pathlib import Path
from queue import Empty
from typing import Any

from kombu.transport import filesystem, virtual
from kombu.utils import json


class Channel(filesystem.Channel):
    # Bindings stay in memory. The stock transport keeps them in a file, which a kill can leave empty for good.
    supports_fanout = False
    get_table = virtual.Channel.get_table

    def _put(self, queue: str, payload: dict[str, Any], **kwargs: Any) -> None:  # type: ignore[override]
        draft = Path(self.data_folder_out) / f"{time.time_ns()}_{uuid.uuid4().hex}.draft"
        draft.write_text(json.dumps(payload))
        draft.rename(draft.with_suffix(f".{queue}.msg"))

    def _get(self, queue: str, timeout: float | None = None) -> Any:
        for path in sorted(Path(self.data_folder_in).glob(f"*.{queue}.msg")):
            try:
                text = path.read_text()
                path.unlink()  # only one reader's unlink succeeds
                return json.loads(text)
            except (FileNotFoundError, ValueError):  # another worker's, or cut short by a power failure
                continue
        raise Empty


class Transport(filesystem.Transport):
    Channel = Channel
    polling_interval = 0.05
