from mailday.reader.acts.networks import SHIPPED
from training.reader import fingerprint


def test_the_weights_were_trained_on_the_input_that_the_code_now_gives():
    assert (SHIPPED / fingerprint.FILE).read_text().strip() == fingerprint.fingerprint(), "Run training.reader again"


def test_they_are_small_enough_to_ship():
    assert sum(path.stat().st_size for path in SHIPPED.iterdir()) < 25_000_000
