"""Rooms and lectures' files, as a lecturer and as students reach them on a real server."""

import json
from contextlib import ExitStack
from pathlib import Path
from urllib.error import HTTPError

import pytest
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from benchmarks.room import fetch
from genlab.lectures.rooms import MAX_ROOMS, MAX_VOTERS, Room
from genlab.ui.board.deck import deck, read_lecture

LECTURE = read_lecture(Path(__file__).with_name("version1.md"))
SLIDES = json.loads(json.dumps(deck(LECTURE, notes=True)["slides"]))
QUESTION, REVEAL = SLIDES[5:7]
ID = QUESTION["question"]


def test_a_voter_has_one_vote_and_can_change_it_until_reveal():
    room = Room()
    assert not room.vote("a", ID, 0)
    room.show(QUESTION)
    assert [room.vote("a", ID, choice) for choice in (0, 1)] == [True, True]
    assert not any(room.vote("b", ID, choice) for choice in (-1, 2, "0", True, None))
    assert not room.vote("b", "another", 0)
    for slide in (REVEAL, QUESTION):
        room.show(slide)
        assert not room.vote("a", ID, 0)
    assert room.ballots == {ID: {"a": 1}}


def test_a_question_that_was_passed_over_can_still_be_asked():
    room = Room()
    for slide in (REVEAL, QUESTION):
        room.show(slide)
    assert room.vote("a", ID, 0)


def test_restoring_keeps_newer_votes_and_the_limit():
    room = Room()
    room.show(QUESTION)
    room.vote("0", ID, 1)
    room.restore({ID: {str(voter): 0 for voter in range(MAX_VOTERS + 5)}}, [ID])
    assert (len(room.ballots[ID]), room.ballots[ID]["0"], room.voting) == (MAX_VOTERS, 1, False)


class Socket:
    def __init__(self, socket):
        self.socket = socket

    def send(self, message):
        self.socket.send(json.dumps(message))

    def until(self, wanted):
        while not wanted(message := json.loads(self.socket.recv(30))):
            pass
        return message


@pytest.fixture
def dial(server):
    with ExitStack() as stack:

        def dial(path, greeting):
            address = f"ws{server.removeprefix('http')}/board/{path}"
            socket = Socket(stack.enter_context(connect(address, proxy=None)))
            socket.send(greeting)
            return socket

        yield dial


@pytest.fixture
def room(server, dial):
    """The lecturer's socket, and the path to the room."""
    made = json.loads(fetch(f"{server}/board/rooms", b""))
    lecturer = dial(path := f"room?code={made['code']}", {"key": made["key"]})
    lecturer.until(lambda news: "phones" in news)
    return lecturer, path


def test_a_phone_gets_no_note_and_no_early_answer(room, dial):
    lecturer, path = room
    phone = dial(path, {"voter": "a" * 16})
    lecturer.send({"slide": QUESTION | {"correct": [1]}})
    told = phone.until(lambda news: news["slide"])
    assert (told["slide"]["correct"], told["voting"]) == ([], True)
    assert QUESTION["notes"] not in json.dumps(told)
    phone.send({"question": ID, "choice": 0})
    assert lecturer.until(lambda news: news["ballots"])["ballots"] == {ID: {"a" * 16: 0}}
    lecturer.send({"slide": REVEAL})
    told = phone.until(lambda news: not news["voting"])
    assert (told["slide"]["correct"], told["vote"]) == ([1], 0)
    lecturer.send({"end": True})
    assert phone.until(lambda news: "problem" in news) == {"problem": "roomEnded"}
    assert dial(path, {"voter": "b" * 16}).until(bool) == {"problem": "noRoom"}


@pytest.mark.parametrize("order", [{"slide": REVEAL}, {"end": True}, "nonsense"])
def test_only_the_lecturer_can_move_the_room(room, dial, order):
    lecturer, path = room
    lecturer.send({"slide": QUESTION})
    phone = dial(path, {"voter": "a" * 16})
    phone.until(lambda news: news["slide"])
    phone.send(order)
    for refused in (phone, dial(path, {"key": "a guess"})):
        with pytest.raises(ConnectionClosed, match="1008"):
            refused.until(lambda news: False)
    assert dial(path, {"voter": "b" * 16}).until(bool)["slide"]["asking"]


def test_a_full_server_makes_way_only_from_rooms_without_a_lecturer(server, dial):
    def another():
        made = json.loads(fetch(f"{server}/board/rooms", b""))
        lecturer = dial(f"room?code={made['code']}", {"key": made["key"]})
        return lecturer, lecturer.until(bool).get("problem")

    opened = [another() for _ in range(MAX_ROOMS + 1)]
    assert [problem for _, problem in opened] == [None] * MAX_ROOMS + ["tooManyRooms"]
    opened[0][0].socket.close()
    assert another()[1] is None


def test_a_served_file_needs_the_key_and_follows_edits(server, served_file):
    address = f"{server}/board/lectures"
    assert json.loads(fetch(address)) == {"names": [], "locked": True}
    assert json.loads(fetch(address, key="sesame")) == {"names": ["week5.md"], "locked": False}
    for key in ("", "guess"):
        with pytest.raises(HTTPError) as refusal:
            fetch(f"{address}/week5.md", key=key)
        with refusal.value as response:
            assert b"lecturer" in response.read()
    served_file.write_text(served_file.read_text().replace("Week 5", "Week 6"))
    assert json.loads(fetch(f"{address}/week5.md", key="sesame"))["deck"]["title"] == "Week 6"


def test_a_link_into_a_served_lecture_gets_nothing_of_it(dial):
    board = dial("live", "t" * 32)
    board.send({"page": "overfitting", "values": {"lecture": "week5.md", "tour": "4"}})
    told = json.dumps(board.until(lambda news: news != "ready"))
    assert not [text for text in (REVEAL["words"], REVEAL["notes"], "degree 15?") if text in told]


def test_the_tour_comes_without_its_notes(server):
    plain, full = (json.loads(fetch(f"{server}/board/{path}")) for path in ("tour", "tour?notes"))
    assert not any([plain["text"], *(slide["notes"] for slide in plain["deck"]["slides"])])
    assert full["deck"]["slides"][0]["notes"] in full["text"] != ""


def test_phones_that_share_an_answer_each_get_what_they_lack(dial):
    def ask(values, has):
        board = dial("live", "t" * 32)
        board.send({"page": "priors", "values": values, "has": has})
        return board.until(lambda news: news != "ready")["panels"]

    alone = ask({}, {})
    has = {"verdict": alone["verdict"]["stamp"]}
    assert ask({"room": "A"}, has) == alone | {"verdict": {"stamp": has["verdict"]}}
    assert ask({"room": "A"}, {}) == alone
