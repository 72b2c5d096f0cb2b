"""Tables for `bytes.translate`, which finds words several times as fast as a regular expression."""

ONLY_LETTERS = bytes(code if chr(code).isalpha() else ord(" ") for code in range(256))
LOWER_WORDS = bytes(ord(char.lower() if char.isalnum() else " ") for char in map(chr, range(128))).ljust(256)
LOWER_LETTERS_AND_ZEROS = bytes(
    ord("0") if "0" <= char <= "9" else ord(char.lower()) if char.isalpha() else ord(" ")
    for char in map(chr, range(256))
)
