import json
from uuid import uuid4

from jupyter_client.manager import KernelManager
from websockets.sync.client import connect

CELL = """
import genlab
from sklearn.linear_model import Ridge

class Halved(Ridge):
    def predict(self, X):
        return super().predict(X) / 2

data, grid = genlab.data.generate("line"), {"alpha": [0.1, 1, 10]}
result = genlab.sweep(Halved(), data.X, data.y, grid)
dashboard = genlab.explore(Halved(), data.X, data.y, grid, browser=False)
"""


def test_a_real_kernel_displays_results_and_explores_its_own_class(tmp_path):
    kernel = KernelManager(connection_file=str(tmp_path / "kernel.json"), ip="127.0.0.1")
    kernel.start_kernel()
    client = kernel.client()

    def run(code):
        shown = {}
        reply = client.execute_interactive(
            code, timeout=120, output_hook=lambda out: shown.update(out["content"].get("data", {}))
        )
        assert reply["content"]["status"] == "ok", reply["content"]
        return shown

    try:
        client.start_channels()
        client.wait_for_ready(120)
        run(CELL)
        for result in (
            "result",
            "genlab.learning_curve(Halved(), data.X, data.y)",
            "genlab.bias_variance(Halved(), 'line', grid, draws=5)",
        ):
            assert "<table" in run(result)["text/html"]
            assert run(f"genlab.plot({result})")["application/vnd.plotly.v1+json"]["data"]
        url = run("dashboard.url")["text/plain"].strip("'")
        assert url in run("dashboard")["text/html"]
        scores = json.loads(run("result.validation.tolist()")["text/plain"])
        kernel.interrupt_kernel()
        with connect(f"ws{url[4:]}board/live", proxy=None) as socket:
            socket.send(uuid4().hex)
            curve = {"progress": 0}
            while "progress" in curve:
                socket.send(json.dumps({"page": "your_model", "values": {}}))
                while (reply := json.loads(socket.recv(60))) == "ready":
                    pass
                curve = reply["panels"]["curve"]
        traces = json.loads(curve["json"])["figure"]["data"]
        assert next(each["y"] for each in traces if each["name"] == "validation") == scores
        run("dashboard.close()")
    finally:
        client.stop_channels()
        kernel.shutdown_kernel()
