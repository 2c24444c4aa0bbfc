from types import SimpleNamespace
from unittest.mock import Mock

from utils.course import no_delay


def test_the_servers_own_kind_of_connection_connects_with_no_delay():
    class Usual:
        websocket_handler = Mock()

        def connect(self):
            return "connected"

    settings = {"kernel_websocket_connection_class": Usual}
    server = SimpleNamespace(web_app=SimpleNamespace(settings=settings))
    no_delay._load_jupyter_server_extension(server)
    assert settings["kernel_websocket_connection_class"]().connect() == "connected"
    Usual.websocket_handler.set_nodelay.assert_called_once_with(True)
