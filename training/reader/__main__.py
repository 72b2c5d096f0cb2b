"""Trains both networks, writes them into the package, and scores them: python -m training.reader POOL."""

import argparse
from pathlib import Path

from mailday.reader.acts import base_model
from mailday.reader.acts.networks import SHIPPED
from training.reader import evaluation, fingerprint
from training.reader.corpus import Labelled, real_mail, written_mail
from training.reader.examples import all_examples


def train(mails: list[Labelled], base: Path, checkpoints: Path) -> None:
    import torch

    from training.reader import weights
    from training.reader.fitting import BUILT_IN, ENCODER, fit
    from training.reader.network import Convolutions, Encoder, Network

    checkpoints.mkdir(exist_ok=True)
    torch.set_flush_denormal(True)  # tiny numbers are slow
    torch.manual_seed(0)
    built_in, encoder = Network(Convolutions()), Network(Encoder(base / base_model.WEIGHTS))
    fit(built_in, all_examples(mails, None), BUILT_IN, checkpoints / "built-in.pt")
    fit(encoder, all_examples(mails, base), ENCODER, checkpoints / "encoder.pt")
    weights.save_built_in(built_in, SHIPPED)
    weights.save_encoder(encoder, base / base_model.WEIGHTS, SHIPPED)
    fingerprint.save(SHIPPED)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pool", type=Path, help="the Enron messages, as MAILBOX/inbox and MAILBOX/sent")
    parser.add_argument("--checkpoints", type=Path, default=Path(".checkpoints"), help="delete it to begin anew")
    parser.add_argument(
        "--score", choices=("left-out", "held-out"), help="only score the shipped weights, on this part"
    )
    arguments = parser.parse_args()
    base_model.download()
    base, mails = base_model.cached_folder(), [*real_mail(arguments.pool), *written_mail()]
    if not arguments.score:
        train([mail for mail in mails if mail.part == "train"], base, arguments.checkpoints)
    for name, folder in (("The encoder", base), ("The built-in model", None)):
        print(f"\n{name}")
        evaluation.report((mail for mail in mails if mail.part == (arguments.score or "left-out")), folder)


main()
