from mailday.reader.reader import Reader
from tests.world import ASK


def test_a_message_that_breaks_the_reader_costs_no_other(world, monkeypatch):
    read_all = Reader.read_all

    def failing(self, batch):
        if any(unread.message.subject == "Strange" for unread in batch):
            raise IndexError("out of range")
        return read_all(self, batch)

    monkeypatch.setattr(Reader, "read_all", failing)
    paths = [world.write(world.message(ASK, subject), f"{subject}.eml") for subject in ("One", "Strange", "Two")]
    said = world.text("import", *paths, status=3)
    assert "Read 2 new messages" in said and "Strange.eml" in said and "IndexError" in said
