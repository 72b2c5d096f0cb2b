"""Bounds on the work that one message can cause. They lie far above what real mail needs."""

# Past these a message is refused.
MESSAGE_BYTES = 100 * 2**20
HEADER_BYTES = 2**20
MIME_DEPTH = 50
MIME_PARTS = 2_000
TOO_LARGE = f"it is larger than the limit of {MESSAGE_BYTES // 2**20} MB"

# Past these the rest is left unread.
TEXT_CHARS = 200_000
HTML_CHARS = 5_000_000
HTML_TAGS = 20_000
HISTORY_CHARS = 2_000
SUBJECT_CHARS = 1_000
FORWARD_DEPTH = 8
WRAPPER_DEPTH = 3  # signed mail or `winmail.dat`, one inside another
WRAPPER_BYTES = 50 * 2**20
ARCHIVE_GROWTH = 200  # times its own size. An archive inside an archive is not opened
