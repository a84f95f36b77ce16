"""The nginx configuration of docs/hosting.md, in front of two replicas."""

import json
import re
import shutil
from contextlib import ExitStack
from pathlib import Path

from playwright.sync_api import expect
from websockets.sync.client import connect

from benchmarks.serving import free_port, serving

HOSTING = (Path(__file__).parents[2] / "docs" / "hosting.md").read_text("utf-8")
FRAME = """
daemon off; master_process off; pid nginx.pid; events {}
http {
    log_format replica '$genlab_viewer $upstream_addr $uri';
    access_log access.log replica;
    %s
}"""
TEMPORARY = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")


def test_viewers_spread_over_the_replicas_stick_to_one_and_outlive_it(
    board, browser, missing, tmp_path
):
    if not (nginx := shutil.which("nginx")):
        missing("nginx was not found")
    front, *ports = free_port(), free_port(), free_port()
    site = re.search(r"```nginx\n(.*?)```", HOSTING, re.DOTALL)[1]
    site = site.replace("listen 8080", f"listen 127.0.0.1:{front}")
    site = re.sub(r":850([12]);", lambda found: f":{ports[int(found[1]) - 1]};", site)
    site += "".join(f"{kind}_temp_path {kind};" for kind in TEMPORARY)
    (tmp_path / "nginx.conf").write_text(FRAME % site)
    prefix = dict(re.findall(r"export (\w+)=(\S+)", HOSTING))

    def served():
        return [line.split()[:2] for line in (tmp_path / "access.log").read_text().splitlines()]

    with ExitStack() as running:
        replicas = {port: running.enter_context(ExitStack()) for port in ports}
        for port, replica in replicas.items():
            replica.enter_context(serving(port=port, env=prefix))
        # `serving` appends the port, which the shell keeps from nginx.
        command = ["sh", "-c", f"exec '{nginx}' -e stderr -p '{tmp_path}' -c nginx.conf"]
        url = running.enter_context(serving(command, port=front)) + "/course/ml"

        page, rows = board.page, "".join(f"{x},{x * x % 17}\n" for x in range(40))
        board.open(f"{url}/your-data?view=table")
        file = {"name": "mine.csv", "mimeType": "text/csv", "buffer": f"x,y\n{rows}".encode()}
        page.get_by_label("Open your own file").set_input_files(file)
        expect(board.panel("summary")).to_contain_text("mine.csv")
        ((_, address),) = {tuple(line) for line in served()}

        for number in range(20):
            with browser.new_context() as other:
                headers = {"Cookie": f"genlab=viewer{number}"}
                assert other.request.get(f"{url}/_stcore/health", headers=headers).ok
        for name, status in ((prefix["GENLAB_PUBLIC_NAMES"], 200), ("other.example", 403)):
            assert page.request.get(f"{url}/", headers={"Host": f"{name}:8080"}).status == status
        assert len({replica for _, replica in served()}) == 2

        # A room's phones find it whichever replica their cookies lead to.
        def seen_by_phones(code):
            for number in range(20):
                room = f"ws{url.removeprefix('http')}/board/room?code={code}"
                cookie = {"Cookie": f"genlab=viewer{number}"}
                with connect(room, additional_headers=cookie, proxy=None) as phone:
                    phone.send(json.dumps({"voter": f"{number:016}"}))
                    yield json.loads(phone.recv(30))["slide"]["step"]

        with page.context.new_page() as lecturer:
            lecturer.goto(f"{url}/?degree=1&tour=3")
            lecturer.get_by_role("button", name="Room", exact=True).click()
            expect(lecturer.get_by_role("dialog")).to_contain_text("Joined: 0")
            assert set(seen_by_phones(lecturer.locator("dialog .code").inner_text())) == {2}

        replicas[int(address.partition(":")[2])].close()
        page.get_by_role("radio", name="Answer").check()
        expect(page.locator(".board .current").first).to_contain_text("mine.csv")
        expect(board.settle().page.locator(".board .rows")).to_contain_text("on 40 rows")
        assert page.locator(".board .error:visible").count() == 0
        board.open(f"{url}/regularization?alpha=0.01")
        expect(board.panel("weights_l1")).to_contain_text("15 of 20")
