"""A loopback proxy that can hold every byte back, as a distant server would."""

import asyncio
import threading
import time


class Proxy:
    def __init__(self, server_port):
        self.round_trip = 0.0  # seconds; half is added in each direction
        self._server_port = server_port
        loop = asyncio.new_event_loop()
        threading.Thread(target=loop.run_forever, daemon=True).start()
        listening = asyncio.start_server(self._join, "127.0.0.1", 0)
        listener = asyncio.run_coroutine_threadsafe(listening, loop).result()
        self.address = f"http://127.0.0.1:{listener.sockets[0].getsockname()[1]}"

    async def _join(self, from_browser, to_browser):
        from_server, to_server = await asyncio.open_connection("127.0.0.1", self._server_port)
        ways = self._carry(from_browser, to_server), self._carry(from_server, to_browser)
        await asyncio.gather(*ways, return_exceptions=True)

    async def _carry(self, reader, writer):
        under_way = asyncio.Queue()

        async def deliver():
            while (parcel := await under_way.get())[1]:
                await asyncio.sleep(parcel[0] - time.monotonic())
                writer.write(parcel[1])
            writer.close()

        delivering = asyncio.create_task(deliver())
        try:
            while data := await reader.read(1 << 20):
                under_way.put_nowait((time.monotonic() + self.round_trip / 2, data))
        finally:
            under_way.put_nowait((0, b""))
            await delivering
