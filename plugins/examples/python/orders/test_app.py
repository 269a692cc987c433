import threading
import unittest
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from backlot import Error
from backlot.testing import Host

LOGIN = b"<form method=post><label>Password <input type=password></label><button>Sign in</button></form>"
ORDERS = b"<table><tr><th>Order<th>Status<tr><td>1001<td>Open<tr><td>1002<td>Shipped</table>"


class Shop(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        self.send_response(200)
        self.send_header("content-type", "text/html")
        if self.path == "/login?token=test":
            self.send_header("set-cookie", "session=ada")
        self.end_headers()
        self.wfile.write(ORDERS if self.headers["cookie"] == "session=ada" else LOGIN)


class Orders(unittest.TestCase):
    def test_it_lists_them_once_signed_in(self) -> None:
        shop = self.enterContext(ThreadingHTTPServer(("127.0.0.1", 0), Shop))
        threading.Thread(target=shop.serve_forever).start()
        self.addCleanup(shop.shutdown)
        site = f"http://127.0.0.1:{shop.server_port}"

        with Host(policy=Path("policy.toml").read_text(), settings={"site": site}) as host:
            self.assertRaisesRegex(Error, "asks for a login", host.call, "list_orders")
            host.sign_in(f"{site}/login?token=test")
            self.assertEqual(host.call("list_orders", status="Open"), [{"Order": "1001", "Status": "Open"}])
