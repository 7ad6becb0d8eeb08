"""A real server on a socket, and a client of stock pyzmq and msgpack."""

import subprocess
import tempfile

import msgpack
import zmq


class Client:
    def __init__(self, endpoint):
        self.socket = zmq.Context.instance().socket(zmq.REQ)
        self.socket.linger = 0
        self.socket.reconnect_ivl = 5
        self.socket.rcvtimeo = 60_000
        self.socket.connect(endpoint)

    def send(self, frame):
        self.socket.send(frame)
        return msgpack.unpackb(self.socket.recv())

    def request(self, op, **fields):
        return self.send(msgpack.packb({"op": op, **fields}))

    def call(self, op, **fields):
        """The reply, which must be ok."""
        reply = self.request(op, **fields)
        assert reply["ok"], reply
        return reply


class Server(Client):
    """Running and answering by the time it is made. It is also a client of itself."""

    def __init__(self, riffle, *options):
        self.sockets = tempfile.TemporaryDirectory()
        self.endpoint = f"ipc://{self.sockets.name}/requests"
        self.events = f"ipc://{self.sockets.name}/events"
        self.process = riffle.start(
            *("serve", "--bind", self.endpoint, "--publish", self.events, *options),
            stdout=subprocess.DEVNULL,
        )
        super().__init__(self.endpoint)
        self.call("status")

    def stop(self):
        self.socket.close()
        if self.process.poll() is None:
            self.process.terminate()
            assert self.process.wait(30) == 0

    def kill(self):
        self.process.kill()
        self.process.wait()
