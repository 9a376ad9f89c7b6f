"""A Jupyter server extension that keeps the widgets quick, and lets them take a large photo.

By default TCP holds a small message back until the one before it is acknowledged, which adds 25 to 40 ms to every frame
of a drag, and an upload over 10 MB breaks the connection to the kernel. `server.json`, installed with the package, switches this extension on.
"""

from typing import Any


def _load_jupyter_server_extension(app: Any) -> None:
    usual: Any = app.web_app.settings["kernel_websocket_connection_class"]

    class PromptConnection(usual):
        def connect(self) -> Any:
            self.websocket_handler.set_nodelay(True)
            return super().connect()

    app.web_app.settings["kernel_websocket_connection_class"] = PromptConnection
    app.web_app.settings.setdefault("websocket_max_message_size", 256 * 2**20)


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]
