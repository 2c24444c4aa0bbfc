"""A Jupyter server extension that sends each kernel message to the browser at once.

By default TCP holds a small message back until the one before it is acknowledged, 40 ms later.
A widget sends its next value only after one such message, so a drag would wait at every frame.
"""

from typing import Any

_SETTING = "kernel_websocket_connection_class"


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _load_jupyter_server_extension(server: Any) -> None:
    usual: Any = server.web_app.settings[_SETTING]

    class PromptConnection(usual):
        def connect(self) -> Any:
            self.websocket_handler.set_nodelay(True)
            return super().connect()

    server.web_app.settings[_SETTING] = PromptConnection
